/* Short ways to read and write the JSON that a server speaks. Any object may be NULL. */
#pragma once

#include <cjson/cJSON.h>

#include "core/base/buffer.h"

static inline cJSON *member(const cJSON *object, const char *name) {
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

/* "" unless it is a string. */
const char *member_text(const cJSON *object, const char *name);
/* 0 unless it is a number. */
double member_number(const cJSON *object, const char *name);
/* Appends `text` as a JSON string. Leaves a NUL outside `length`. */
void append_quoted(Buffer *output, const char *text);
