/* Writes compact JSON to a Buffer. It keeps no state: json_key and json_item look at the last byte
 * to see whether a comma is due, so finished fragments can be copied in anywhere.
 *
 *     json_raw(out, "{"), json_put_number(out, "x", 1.5), json_raw(out, "}");
 */
#pragma once

#include <stdint.h>

#include "core/base/buffer.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "protocol/json/scan.h"

/* The longest number leaves room in that for a few bytes of punctuation. */
enum { JSON_NUMBER_BYTES = 32, JSON_MAX_DECIMALS = 9 };

/* An id between quotes, with every byte escaped. */
enum { JSON_ID_BYTES = JSON_ESCAPE_BYTES * MAX_ID_BYTES + 2 };

/* Only inlined do these know the lengths of their texts, which makes each a few stores. */
#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* Each json_format function writes into room that has been made, and returns where it ended. */
ALWAYS_INLINE char *json_format_raw(char *cursor, const char *text) {
    size_t length = strlen(text);
    /* NOLINTNEXTLINE(bugprone-not-null-terminated-result) */
    return (char *)memcpy(cursor, text, length) + length;
}

ALWAYS_INLINE void json_end_at(Buffer *out, const char *cursor) {
    out->length = (size_t)(cursor - out->bytes);
}

ALWAYS_INLINE void json_raw(Buffer *out, const char *text) {
    size_t length = out->length + strlen(text);
    json_format_raw(buffer_room(out, strlen(text)), text);
    out->length = length;
}

ALWAYS_INLINE bool json_needs_comma(const Buffer *out) {
    if (out->length == 0) return false;
    char last = out->bytes[out->length - 1];
    return last != '{' && last != '[';
}

/* Starts an element of an array, or a member whose key the caller writes. */
ALWAYS_INLINE void json_item(Buffer *out) {
    if (json_needs_comma(out)) json_raw(out, ",");
}

/* Starts a member. The key is the program's own, and is not escaped. */
ALWAYS_INLINE void json_key(Buffer *out, const char *key) {
    char *cursor = buffer_room(out, strlen(key) + 4);
    if (json_needs_comma(out)) *cursor++ = ',';
    *cursor++ = '"';
    json_end_at(out, json_format_raw(json_format_raw(cursor, key), "\":"));
}

/* Starts a member whose key is any text. */
void json_name(Buffer *out, const char *name);

/* Escapes every control character, and writes U+FFFD for each byte that is not UTF-8. */
void json_string(Buffer *out, const char *text);
void json_string_bytes(Buffer *out, const char *bytes, size_t length);
/* The same, into room for its escapes and quotes. */
char *json_format_string(char *cursor, const char *bytes, size_t length);
void json_bool(Buffer *out, bool value);
void json_integer(Buffer *out, uint64_t value);
/* Rounded to that many decimals, without trailing zeros or "-0". What is not finite becomes 0. */
void json_fixed(Buffer *out, double value, int decimals);
/* The same, into JSON_NUMBER_BYTES of room. Returns the end. */
char *json_format_fixed(char *cursor, double value, int decimals);
/* Three decimals. */
void json_number(Buffer *out, double value);
/* Enough digits to read back as the same double. Slow. */
void json_exact(Buffer *out, double value);
/* Copies text that passed the scan, on one line, with every number's digits as they were.
 * Escaped letters beyond ASCII become UTF-8, so that its size does not depend on who encoded it. */
void json_compact(Buffer *out, JsonSlice text);

/* A thing's id, into JSON_ID_BYTES of room. Nearly all are plain, and one block long. */
ALWAYS_INLINE char *json_format_id(char *cursor, const Text *id) {
    size_t length = id->length;
    if (!id->plain) return json_format_string(cursor, id->chars, length);
    *cursor++ = '"';
    memcpy(cursor, id->chars, TEXT_BLOCK);
    if (length > TEXT_BLOCK) memcpy(cursor, id->chars, length);
    return json_format_raw(cursor + length, "\"");
}

/* Whole members. */

ALWAYS_INLINE void json_put_fixed(Buffer *out, const char *key, double value, int decimals) {
    json_key(out, key);
    json_fixed(out, value, decimals);
}

/* Three decimals. */
ALWAYS_INLINE void json_put_number(Buffer *out, const char *key, double value) {
    json_key(out, key);
    json_number(out, value);
}

ALWAYS_INLINE void json_put_integer(Buffer *out, const char *key, uint64_t value) {
    json_key(out, key);
    json_integer(out, value);
}

ALWAYS_INLINE void json_put_bool(Buffer *out, const char *key, bool value) {
    json_key(out, key);
    json_bool(out, value);
}

ALWAYS_INLINE void json_put_string(Buffer *out, const char *key, const char *text) {
    json_key(out, key);
    json_string(out, text);
}

/* The key and then `text` as it is: a finished value, or an opening bracket. */
ALWAYS_INLINE void json_put_raw(Buffer *out, const char *key, const char *text) {
    json_key(out, key);
    json_raw(out, text);
}
