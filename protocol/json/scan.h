/* A strict check of JSON text (RFC 8259, in UTF-8), since cJSON alone accepts much that is not. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *bytes;
    size_t length;
} JsonSlice;

typedef struct {
    size_t max_depth;  /* cJSON stops at 1,000 */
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

/* The length of the well-formed UTF-8 sequence that starts `bytes`, or 0. */
size_t utf8_sequence_length(const char *bytes, size_t available);
/* The control character (C0, DEL or C1) that a well-formed sequence holds, or -1. */
int utf8_control_code(const char *sequence);

/* These take text that passed the scan. Each returns the offset just past what it skips. */
size_t json_skip_space(JsonSlice text, size_t offset);
size_t json_skip_value(JsonSlice text, size_t offset);

/* A member of the outermost object, found without parsing, or an empty slice. The text must be
 * well formed, but may be over the limits. */
JsonSlice json_skim_member(JsonSlice text, const char *quoted_key);
