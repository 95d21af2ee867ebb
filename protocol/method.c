#include "protocol/method.h"

#include <string.h>

#include "core/base/array.h"
#include "core/base/assert.h"
#include "protocol/json/write.h"
#include "protocol/methods/methods.h"
#include "protocol/suggest.h"

static const Method *const groups[] = {
    lay_methods,   tile_methods,  track_methods,  lineside_methods, train_methods,
    order_methods, query_methods, world_methods,  access_methods,   transaction_methods,
    watch_methods, host_methods,  storage_methods};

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

bool method_list_add(MethodList *list, const char *name) {
    uint32_t index = 0;
    while (method_at(index) && strcmp(method_at(index)->name, name) != 0) index++;
    if (method_at(index) == NULL) return false;
    ASSERT(index < MAX_METHODS);
    if (memchr(list->indexes, (int)index, list->count) == NULL)
        list->indexes[list->count++] = (uint8_t)index;
    return true;
}

bool method_list_allows(const MethodList *list, const Method *method) {
    if (list == NULL || !list->claimed) return true;
    for (uint32_t i = 0; i < list->count; i++) {
        if (method_at(list->indexes[i]) == method) return true;
    }
    return false;
}

void method_list_write(Buffer *out, const MethodList *list) {
    if (!list->claimed) return;
    json_put_raw(out, "methods", "[");
    for (uint32_t i = 0; i < list->count; i++)
        json_item(out), json_string(out, method_at(list->indexes[i])->name);
    json_raw(out, "]");
}
