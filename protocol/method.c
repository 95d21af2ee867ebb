#include "protocol/method.h"

#include <string.h>

#include "core/base/array.h"
#include "protocol/methods/methods.h"
#include "protocol/suggest.h"

static const Method *const groups[] = {
    lay_methods,   tile_methods,        track_methods, train_methods, order_methods,  query_methods,
    world_methods, transaction_methods, watch_methods, host_methods,  storage_methods};

const Method *method_at(uint32_t index) {
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        for (const Method *method = groups[i]; method->name; method++) {
            if (index-- == 0) return method;
        }
    }
    return NULL;
}

const Method *method_edit_at(uint32_t index) {
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        if (groups[i] == transaction_methods) continue;
        for (const Method *method = groups[i]; method->name; method++) {
            if (method->edits && method->run && index-- == 0) return method;
        }
    }
    return NULL;
}

const Method *method_find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        for (const Method *method = groups[i]; method->name; method++) {
            if (strcmp(method->name, name) == 0) return method;
        }
    }
    return NULL;
}

const char *method_nearest(const char *name) {
    Suggestion suggestion = {.wrong = name};
    const Method *method;
    for (uint32_t i = 0; (method = method_at(i)); i++)
        suggestion_consider(&suggestion, method->name);
    return suggestion.best;
}

bool method_validate(const Method *method, const cJSON *params, const JsonSlice *text,
                     RailError *error) {
    Arg arg = {params, method->params, text};
    return arg_validate(arg, error) && (method->check == NULL || method->check(arg, error));
}
