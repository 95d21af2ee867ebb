#include "core/base/utf8.h"

uint32_t join_surrogates(uint32_t high, uint32_t low) {
    if ((high & ~0x3ffU) != 0xd800 || (low & ~0x3ffU) != 0xdc00) return 0;
    return 0x10000 + ((high - 0xd800) << 10 | (low - 0xdc00));
}

size_t decode_utf8(const char *bytes, size_t available, uint32_t *point) {
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    uint32_t first = (uint8_t)bytes[0];
    *point = first;
    if (first < 0x80) return 1;
    size_t more = (size_t)(first >= 0xc0) + (first >= 0xe0) + (first >= 0xf0);
    if (more == 0 || first >= 0xf8 || more >= available) return 0;
    *point &= 0x3fU >> more;
    for (size_t i = 1; i <= more; i++) {
        if (((uint8_t)bytes[i] & 0xc0) != 0x80) return 0;
        *point = *point << 6 | ((uint8_t)bytes[i] & 0x3f);
    }
    return *point >= least[more] && is_character(*point) ? more + 1 : 0;
}

size_t utf8_sequence_length(const char *bytes, size_t available) {
    uint32_t point;
    return decode_utf8(bytes, available, &point);
}

int utf8_control_code(const char *sequence) {
    unsigned char first = (unsigned char)sequence[0];
    if (first < ' ' || first == 0x7f) return first;
    return first == 0xc2 && (unsigned char)sequence[1] < 0xa0 ? (unsigned char)sequence[1] : -1;
}

void utf8_append(Buffer *text, uint32_t point) {
    static const uint8_t lead[] = {0, 0xc0, 0xe0, 0xf0};
    size_t more = (size_t)(point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    char *bytes = buffer_room(text, 4);
    for (size_t i = more; i > 0; i--, point >>= 6) bytes[i] = (char)(0x80 | (point & 0x3f));
    bytes[0] = (char)(lead[more] | point);
    text->length += more + 1;
}
