/* mbedtls has this too, but the library must need nothing but libc and cJSON. */
#include "protocol/json/base64.h"

#include <stdint.h>

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void base64_append_quoted(Buffer *json, const char *bytes, size_t length) {
    char *start = buffer_room(json, length / 3 * 4 + 6), *out = start;
    *out++ = '"';
    for (size_t at = 0; at < length; at += 3) {
        size_t count = length - at < 3 ? length - at : 3;
        uint32_t group = 0;
        for (size_t i = 0; i < count; i++)
            group |= (uint32_t)(uint8_t)bytes[at + i] << (16 - 8 * i);
        memset(out, '=', 4);
        for (size_t i = 0; i <= count; i++) out[i] = digits[group >> (18 - 6 * i) & 63];
        out += 4;
    }
    *out++ = '"';
    json->length += (size_t)(out - start);
}

/* Negative if it is no digit. */
static int value_of(char digit) {
    if (digit >= 'A' && digit <= 'Z') return digit - 'A';
    if (digit >= 'a' && digit <= 'z') return digit - 'a' + 26;
    if (digit >= '0' && digit <= '9') return digit - '0' + 52;
    return digit == '+' ? 62 : digit == '/' ? 63 : -1;
}

bool base64_append_decoded(Buffer *bytes, const char *text) {
    size_t length = strlen(text), written = 0, count = 0, padding = 0;
    if (length % 4 != 0) return false;
    char *out = buffer_room(bytes, length);
    uint32_t group = 0;
    for (; *text != '\0'; text++) {
        if (*text == '\r' || *text == '\n') continue;
        if (*text == '=') {
            padding++;
            continue;
        }
        if (value_of(*text) < 0 || padding > 0) return false;
        group = group << 6 | (uint32_t)value_of(*text);
        if (count++ % 4 != 0) out[written++] = (char)(group >> (2 * ((4 - count % 4) % 4)));
    }
    if (padding > 2 || (count + padding) % 4 != 0) return false;
    bytes->length += written;
    return true;
}
