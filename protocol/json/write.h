/* Writes compact JSON to a Buffer. It keeps no state: json_key and json_item look at the last byte
 * to see whether a comma is due, so finished fragments can be copied in anywhere.
 *
 *     json_raw(out, "{"), json_put_number(out, "x", 1.5), json_raw(out, "}");
 */
#pragma once

#include <stdint.h>

#include "core/base/buffer.h"
#include "protocol/json/scan.h"

enum { JSON_NUMBER_BYTES = 32, JSON_MAX_DECIMALS = 9 };

static inline void json_raw(Buffer *out, const char *text) {
    buffer_append_text(out, text);
}

/* Starts an element of an array, or a member whose key the caller writes. */
static inline void json_item(Buffer *out) {
    if (out->length == 0) return;
    char last = out->bytes[out->length - 1];
    if (last != '{' && last != '[') buffer_append(out, ",", 1);
}

/* Starts a member. The key is the program's own, and is not escaped. */
static inline void json_key(Buffer *out, const char *key) {
    json_item(out);
    buffer_append(out, "\"", 1);
    buffer_append_text(out, key);
    buffer_append(out, "\":", 2);
}

/* Starts a member whose key is any text. */
void json_name(Buffer *out, const char *name);

/* Escapes every control character, and writes U+FFFD for each byte that is not UTF-8. */
void json_string(Buffer *out, const char *text);
void json_string_bytes(Buffer *out, const char *bytes, size_t length);
void json_bool(Buffer *out, bool value);
void json_integer(Buffer *out, uint64_t value);
/* Rounded to that many decimals, without trailing zeros or "-0". What is not finite becomes 0. */
void json_fixed(Buffer *out, double value, int decimals);
/* The same, into JSON_NUMBER_BYTES of room. Returns the end. */
char *json_format_fixed(char *cursor, double value, int decimals);
/* The same with three decimals, several times faster. */
char *json_format_thousandths(char *cursor, double value);
/* Enough digits to read back as the same double. Slow. */
void json_exact(Buffer *out, double value);
/* Copies text that passed the scan, on one line, with every number's digits as they were.
 * Escaped letters beyond ASCII become UTF-8, so that its size does not depend on who encoded it. */
void json_compact(Buffer *out, JsonSlice text);

/* Whole members. */

static inline void json_put_fixed(Buffer *out, const char *key, double value, int decimals) {
    json_key(out, key);
    json_fixed(out, value, decimals);
}

/* Three decimals. */
static inline void json_put_number(Buffer *out, const char *key, double value) {
    json_put_fixed(out, key, value, 3);
}

static inline void json_put_integer(Buffer *out, const char *key, uint64_t value) {
    json_key(out, key);
    json_integer(out, value);
}

static inline void json_put_bool(Buffer *out, const char *key, bool value) {
    json_key(out, key);
    json_bool(out, value);
}

static inline void json_put_string(Buffer *out, const char *key, const char *text) {
    json_key(out, key);
    json_string(out, text);
}

/* The key and then `text` as it is: a finished value, or an opening bracket. */
static inline void json_put_raw(Buffer *out, const char *key, const char *text) {
    json_key(out, key);
    json_raw(out, text);
}
