/* Describes JSON values once, for validation, defaults, error messages and the OpenRPC document. */
#pragma once

#include <float.h>

#include "core/base/error.h"
#include "protocol/json/parse.h"

typedef enum {
    TYPE_BOOLEAN,
    TYPE_NUMBER,
    TYPE_INTEGER,
    TYPE_STRING,
    TYPE_ID,
    TYPE_WORD,   /* one of `words` */
    TYPE_ARRAY,  /* of `item` */
    TYPE_OBJECT, /* with `fields`, and no others */
    TYPE_MAP,    /* from ids to `item` */
    TYPE_TUPLE,  /* an array of `fields`, in order */
    TYPE_EITHER, /* one of `options` */
    TYPE_META,
    TYPE_ANY_OBJECT,
    TYPE_PATCH, /* null, or a merge patch of `item`; never a parameter */
} SchemaType;

typedef struct Schema Schema;

typedef struct {
    const char *name;
    const Schema *schema;
    const char *summary;
    bool required;
    bool nullable;        /* null clears it */
    const char *fallback; /* the default: a number, true, false or an unquoted string */
} Field;

struct Schema {
    SchemaType type;
    const char *name; /* makes it a component of the OpenRPC document */
    const char *summary;
    double min, max; /* of a number, or of the count of bytes, items or members */
    const Schema *item;
    const Field *fields;                    /* ends with a NULL name */
    const Schema *base;                     /* an object whose fields this one also has */
    const char *const *words;               /* ends with NULL */
    const char *(*word_at)(uint32_t index); /* in place of `words`, for a list kept elsewhere */
    const Schema *const *options;           /* ends with NULL */
};

#define FIELDS(...) ((const Field[]){__VA_ARGS__, {0}})
#define REQUIRED(key, type, text) \
    { .name = (key), .schema = (type), .summary = (text), .required = true }
#define OPTIONAL(key, type, text) \
    { .name = (key), .schema = (type), .summary = (text) }
#define NULLABLE(key, type, text) \
    { .name = (key), .schema = (type), .summary = (text), .nullable = true }
#define DEFAULTED(key, type, value, text) \
    { .name = (key), .schema = (type), .summary = (text), .fallback = (value) }

#define NUMBER(low, high) (&(const Schema){.type = TYPE_NUMBER, .min = (low), .max = (high)})
#define INTEGER(low, high) (&(const Schema){.type = TYPE_INTEGER, .min = (low), .max = (high)})
#define STRING(most) (&(const Schema){.type = TYPE_STRING, .max = (most)})
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define WORD(...) (&(const Schema){.type = TYPE_WORD, .words = WORDS(__VA_ARGS__)})
#define LIST(of, least, most) \
    (&(const Schema){.type = TYPE_ARRAY, .item = (of), .min = (least), .max = (most)})
#define MAP(of, most) (&(const Schema){.type = TYPE_MAP, .item = (of), .max = (most)})
#define OBJECT(...) (&(const Schema){.type = TYPE_OBJECT, .fields = FIELDS(__VA_ARGS__)})
#define TUPLE(...) (&(const Schema){.type = TYPE_TUPLE, .fields = FIELDS(__VA_ARGS__)})
#define OPTIONS(...) ((const Schema *const[]){__VA_ARGS__, NULL})

/* As a bound: there is none. */
#define UNBOUNDED DBL_MAX

extern const Schema boolean_schema, id_schema, text_schema, number_schema, count_schema,
    empty_schema, any_object_schema;

/* 1 to 64 bytes of UTF-8 with no control characters, and not "__proto__". */
bool is_valid_id(const char *text);

/* The position of `word`, or of the NULL that ends the list. */
uint32_t word_index(const char *const *words, const char *word);

/* The words of a TYPE_WORD; NULL past the last. */
static inline const char *schema_word(const Schema *schema, uint32_t index) {
    return schema->word_at ? schema->word_at(index) : schema->words[index];
}

/* The fields of an object, those of its base first; NULL past the last. */
const Field *schema_field_at(const Schema *object, uint32_t index);
/* Sets `index` to its position. NULL if there is none. */
const Field *schema_find_field(const Schema *object, const char *name, uint32_t *index);

/* A value with its description, and the text that it was parsed from. */
typedef struct {
    const cJSON *json; /* NULL if it was left out */
    const Schema *schema;
    const JsonSlice *text;
} Arg;

/* Fills the error with the path of the first fault and what is allowed there. */
bool arg_validate(Arg arg, RailError *error);

/* Puts a member's name, or an item's index, before the error's path. Both are false. */
bool fault_in_field(RailError *error, const char *name);
bool fault_in_item(RailError *error, uint32_t index);

/* The rest read an object that has been validated. `name` must be one of its fields. One that is
 * left out or null gives its default, else 0, false or NULL. */

Arg arg_field(Arg object, const char *name);
/* True for null too. */
bool arg_has(Arg object, const char *name);
double arg_number(Arg object, const char *name);
bool arg_bool(Arg object, const char *name);
const char *arg_string(Arg object, const char *name);
/* The position of a word among its schema's. */
uint32_t arg_word(Arg object, const char *name);

static inline uint32_t arg_count(Arg list) {
    return (uint32_t)cJSON_GetArraySize(list.json);
}

/* The first item of an array or member of a map. */
static inline Arg arg_first(Arg list) {
    return (Arg){list.json ? list.json->child : NULL, list.schema->item, list.text};
}

#define ARG_EACH(item, list) /* NOLINTNEXTLINE(bugprone-macro-parentheses) */ \
    for (Arg item = arg_first(list); (item).json; (item).json = (item).json->next)
