/* Text to a cJSON tree, through the strict scan. Any number of threads may parse at once. */
#pragma once

#include <cjson/cJSON.h>

#include "protocol/json/scan.h"

/* NULL with a fault; else release it with cJSON_Delete. The text needs no NUL and must be under
 * 2 GiB. Read numbers from `valuedouble`: `valueint` holds each value's offset in the text. */
cJSON *json_parse(const char *bytes, size_t length, JsonRules rules, JsonFault *fault);

/* A value exactly as it was written in the text that it was parsed from. */
JsonSlice json_source(JsonSlice text, const cJSON *value);

/* Whether a value's source has an escape that stands for no character. */
bool json_has_lone_surrogate(JsonSlice text);

/* A member of `object` whose key an earlier one has, or NULL. */
const cJSON *json_repeated_member(const cJSON *object);

/* Case-sensitive. NULL if it is absent, or if `object` is NULL or no object. */
static inline const cJSON *json_member(const cJSON *object, const char *key) {
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}
