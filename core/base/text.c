#include "core/base/text.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/memory.h"

Text *text_from_bytes(const char *bytes, size_t length) {
    Text *text = memory_new(1, sizeof(Text) + (length < TEXT_BLOCK ? TEXT_BLOCK : length + 1));
    text->references = 1;
    text->length = (uint32_t)length;
    memcpy(text->chars, bytes, length);
    size_t plain = 0;
    while (plain < length && byte_is_plain(bytes[plain])) plain++;
    text->plain = plain == length;
    return text;
}

Text *text_new(const char *chars) {
    return chars ? text_from_bytes(chars, strlen(chars)) : NULL;
}

Text *text_share(Text *text) {
    if (text) text->references++;
    return text;
}

void text_release(Text *text) {
    if (text && --text->references == 0) free(text);
}

void text_replace(Text **slot, Text *text) {
    text_release(*slot);
    *slot = text;
}

bool text_equal(const Text *a, const Text *b) {
    return a == b ||
           (a && b && a->length == b->length && memcmp(a->chars, b->chars, a->length) == 0);
}
