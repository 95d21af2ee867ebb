#include "clients/sbctl/run/expect.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_SHOWN_BYTES = 200 };

/* The way down from the root, kept on the stack. */
typedef struct Trail {
    const struct Trail *parent;
    const char *key; /* NULL for an item of an array */
    int index;
} Trail;

typedef struct {
    double tolerance;
    Buffer *difference;
} Matcher;

static void append_trail(Buffer *text, const Trail *trail) {
    if (trail->parent) append_trail(text, trail->parent);
    if (trail->key) {
        buffer_printf(text, "%s%s", trail->parent ? "." : "", trail->key);
    } else {
        buffer_printf(text, "[%d]", trail->index);
    }
}

static void append_value(Buffer *text, const cJSON *value) {
    if (value == NULL || cJSON_IsNull(value)) {
        buffer_printf(text, "absent");
    } else if (cJSON_IsNumber(value)) {
        buffer_printf(text, "%.15g", value->valuedouble);
    } else if (cJSON_IsArray(value)) {
        buffer_printf(text, "a list of %d", cJSON_GetArraySize(value));
    } else if (cJSON_IsObject(value)) {
        buffer_printf(text, "an object");
    } else if (cJSON_IsString(value)) {
        buffer_printf(text, "\"%.*s\"", MAX_SHOWN_BYTES, value->valuestring);
    } else {
        buffer_printf(text, "%s", cJSON_IsTrue(value) ? "true" : "false");
    }
}

static bool differ(const Matcher *matcher, const cJSON *expected, const cJSON *actual,
                   const Trail *trail) {
    Buffer *text = matcher->difference;
    if (text == NULL) return false;
    append_trail(text, trail ? trail : &(Trail){.key = "the result"});
    buffer_append_text(text, " is ");
    append_value(text, actual);
    buffer_append_text(text, ", expected ");
    append_value(text, expected);
    return false;
}

static bool same_scalar(const cJSON *expected, const cJSON *actual, double tolerance) {
    if (cJSON_IsNull(expected)) return actual == NULL || cJSON_IsNull(actual);
    if (!cJSON_IsNumber(expected) || !cJSON_IsNumber(actual)) {
        return cJSON_Compare(expected, actual, true);
    }
    /* The slack lets 1.001 be within 0.001 of 1.002, as it is in decimals. */
    return fabs(expected->valuedouble - actual->valuedouble) <= tolerance * (1 + 1e-6);
}

static bool match(const Matcher *matcher, const cJSON *expected, const cJSON *actual,
                  const Trail *parent) {
    bool objects = cJSON_IsObject(expected) && cJSON_IsObject(actual);
    bool arrays = cJSON_IsArray(expected) && cJSON_IsArray(actual) &&
                  cJSON_GetArraySize(expected) == cJSON_GetArraySize(actual);
    if (!objects && !arrays) {
        return same_scalar(expected, actual, matcher->tolerance) ||
               differ(matcher, expected, actual, parent);
    }
    Trail trail = {.parent = parent};
    const cJSON *item = arrays ? actual->child : NULL;
    for (const cJSON *wanted = expected->child; wanted; wanted = wanted->next, trail.index++) {
        trail.key = wanted->string;
        if (!match(matcher, wanted, objects ? json_member(actual, trail.key) : item, &trail)) {
            return false;
        }
        if (item) item = item->next;
    }
    return true;
}

bool expect_match(const cJSON *expected, const cJSON *actual, double tolerance,
                  Buffer *difference) {
    return match(&(Matcher){tolerance, difference}, expected, actual, NULL);
}
