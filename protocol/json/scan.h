/* A strict check of JSON text (RFC 8259, in UTF-8), since cJSON alone accepts much that is not. */
#pragma once

#include "core/base/utf8.h"

typedef struct {
    const char *bytes;
    size_t length;
} JsonSlice;

typedef struct {
    size_t max_depth;  /* building and freeing a tree recurse this deep */
    size_t max_values; /* each costs about 100 bytes once parsed */
    /* Lets through repeated keys, numbers beyond a double (as infinities), and \u0000 and halves of
     * surrogate pairs (as \u0001), for a caller that trusts the text or reports them itself. */
    bool lenient;
} JsonRules;

enum { JSON_MAX_DEPTH = 32, JSON_MAX_VALUES = 2000000 };

/* For text from users, and for what a client reads from its server. */
#define JSON_STRICT ((JsonRules){JSON_MAX_DEPTH, JSON_MAX_VALUES, false})
#define JSON_TRUSTED ((JsonRules){200, (size_t)-1, true})

typedef struct {
    const char *problem; /* static text, such as "expected a comma" */
    size_t offset;       /* in bytes */
    bool over_limit;     /* it is well formed, but too deep or has too many values */
} JsonFault;

/* Checks syntax, encoding and the limits. */
bool json_scan(const char *bytes, size_t length, JsonRules rules, JsonFault *fault);

/* These take text that passed the scan. Each returns the offset just past what it skips. */
size_t json_skip_space(JsonSlice text, size_t offset);
size_t json_skip_value(JsonSlice text, size_t offset);

enum { JSON_ESCAPE_BYTES = 6 };

/* The length of the \u escape or pair of them at that offset in such text, or 0 if there is none.
 * `point` may be half of a surrogate pair. */
size_t json_read_escape(JsonSlice text, size_t offset, uint32_t *point);

/* A member of the outermost object, found without parsing, or an empty slice. The text must be
 * well formed, but may be over the limits. */
JsonSlice json_skim_member(JsonSlice text, const char *quoted_key);
