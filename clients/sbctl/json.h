/* Short ways to read the JSON that a server speaks. Any object may be NULL. */
#pragma once

#include "protocol/json/parse.h"
#include "protocol/json/write.h"

/* "" unless it is a string. */
static inline const char *member_text(const cJSON *object, const char *name) {
    const char *text = cJSON_GetStringValue(json_member(object, name));
    return text ? text : "";
}

/* 0 unless it is a number. */
static inline double member_number(const cJSON *object, const char *name) {
    const cJSON *number = json_member(object, name);
    return cJSON_IsNumber(number) ? number->valuedouble : 0;
}

/* What has been written so far, as a C string. */
static inline const char *json_text(Buffer *json) {
    *buffer_room(json, 1) = '\0';
    return json->bytes;
}
