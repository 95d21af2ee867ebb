#include "protocol/schema.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/assert.h"
#include "core/base/limits.h"

const Schema boolean_schema = {.type = TYPE_BOOLEAN};
const Schema id_schema = {.type = TYPE_ID, .min = 1, .max = MAX_ID_BYTES};
const Schema text_schema = {.type = TYPE_STRING, .max = UNBOUNDED};
const Schema number_schema = {.type = TYPE_NUMBER, .min = -UNBOUNDED, .max = UNBOUNDED};
const Schema count_schema = {.type = TYPE_INTEGER, .max = 0x1p53};
const Schema empty_schema = {.type = TYPE_OBJECT};
const Schema any_object_schema = {.type = TYPE_ANY_OBJECT};

bool is_valid_id(const char *text) {
    size_t length = strlen(text);
    if (length == 0 || length > MAX_ID_BYTES || strcmp(text, "__proto__") == 0) return false;
    for (size_t at = 0, step; at < length; at += step) {
        step = utf8_sequence_length(text + at, length - at);
        if (step == 0 || utf8_control_code(text + at) >= 0) return false;
    }
    return true;
}

/* Counts `index` down past each field that it skips. */
static const Field *skip_fields(const Schema *object, uint32_t *index) {
    const Field *field = object->base ? skip_fields(object->base, index) : NULL;
    if (field) return field;
    for (field = object->fields; field && field->name; field++) {
        if ((*index)-- == 0) return field;
    }
    return NULL;
}

const Field *schema_field_at(const Schema *object, uint32_t index) {
    return skip_fields(object, &index);
}

const Field *schema_find_field(const Schema *object, const char *name, uint32_t *index) {
    *index = 0;
    const Field *field = object->base ? schema_find_field(object->base, name, index) : NULL;
    if (field) return field;
    for (field = object->fields; field && field->name; field++, ++*index) {
        if (field->name[0] == name[0] && strcmp(field->name, name) == 0) return field;
    }
    return NULL;
}

static const Field *described(Arg object, const char *name) {
    uint32_t index;
    const Field *field = schema_find_field(object.schema, name, &index);
    ASSERT(field);
    return field;
}

static const cJSON *given(Arg object, const char *name) {
    const cJSON *value = json_member(object.json, name);
    return cJSON_IsNull(value) ? NULL : value;
}

Arg arg_field(Arg object, const char *name) {
    return (Arg){given(object, name), described(object, name)->schema, object.text};
}

bool arg_has(Arg object, const char *name) {
    return json_member(object.json, name) != NULL;
}

double arg_number(Arg object, const char *name) {
    const cJSON *value = given(object, name);
    /* Adding 0 turns -0 into 0, so that the two never give different hashes. */
    if (value) return value->valuedouble + 0.0;
    const char *fallback = described(object, name)->fallback;
    return fallback ? strtod(fallback, NULL) : 0;
}

bool arg_bool(Arg object, const char *name) {
    const cJSON *value = given(object, name);
    if (value) return cJSON_IsTrue(value);
    const char *fallback = described(object, name)->fallback;
    return fallback && strcmp(fallback, "true") == 0;
}

const char *arg_string(Arg object, const char *name) {
    const cJSON *value = given(object, name);
    return value ? value->valuestring : described(object, name)->fallback;
}

uint32_t arg_word(Arg object, const char *name) {
    const char *word = arg_string(object, name);
    return word ? word_index(described(object, name)->schema->words, word) : 0;
}

uint32_t word_index(const char *const *words, const char *word) {
    uint32_t index = 0;
    while (words[index] && strcmp(words[index], word) != 0) index++;
    return index;
}
