#include "protocol/json/base64.h"

#include <mbedtls/base64.h>

void base64_append_quoted(Buffer *json, const char *bytes, size_t length) {
    size_t room = length / 3 * 4 + 5, written = 0;
    buffer_append_text(json, "\"");
    mbedtls_base64_encode((unsigned char *)buffer_room(json, room), room, &written,
                          (const unsigned char *)bytes, length);
    json->length += written;
    buffer_append_text(json, "\"");
}

bool base64_append_decoded(Buffer *bytes, const char *text) {
    size_t length = strlen(text), written = 0;
    if (length % 4 != 0) return false;
    int code = mbedtls_base64_decode((unsigned char *)buffer_room(bytes, length), length, &written,
                                     (const unsigned char *)text, length);
    if (code == 0) bytes->length += written;
    return code == 0;
}
