#include <criterion/criterion.h>
#include <iconv.h>

#include "clients/sbctl/report.h"
#include "core/base/array.h"
#include "core/base/hash.h"
#include "protocol/script/decode.h"

static Buffer encoded(const char *utf8, const char *encoding) {
    Buffer text = {0};
    size_t left = strlen(utf8), room = 4 * left + 4;
    char *in = (char *)utf8, *out = buffer_room(&text, room);
    iconv_t converter = iconv_open(encoding, "UTF-8");
    cr_assert_eq(iconv(converter, &in, &left, &out, &room), 0);
    iconv_close(converter);
    text.length = (size_t)(out - text.bytes);
    return text;
}

Test(text, every_encoding_and_line_end_gives_the_same_text) {
    const char *encodings[] = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"};
    const char *forms[] = {"# Töölö\n\n東京 🚂\n", "\uFEFF# Töölö\r\n\r\n東京 🚂\r\n",
                           "# Töölö\r\r\uFEFF東京 🚂\r"};
    for (size_t e = 0; e < COUNT_OF(encodings); e++) {
        for (size_t f = 0; f < COUNT_OF(forms); f++) {
            Buffer text = encoded(forms[f], encodings[e]);
            uint32_t line;
            RailError error;
            cr_assert(decode_text(&text, &line, &error), "%s: %s", encodings[e], error.message);
            cr_assert_str_eq(text.bytes, forms[0], "%s, form %zu", encodings[e], f);
            buffer_free(&text);
        }
    }
}

Test(text, another_encoding_is_refused_with_its_line) {
    Buffer text = encoded("a\r\nb\r\nKöln\r\n", "ISO-8859-1");
    uint32_t line;
    RailError error;
    cr_assert_not(decode_text(&text, &line, &error));
    cr_assert_eq(line, 3);
    cr_assert(strstr(error.message, "UTF-8"));
    buffer_free(&text);
}

Test(text, random_bytes_are_refused_or_become_text_that_decodes_to_itself) {
    const uint8_t alphabet[] = {0, 0, 'a', '\r', '\n', 0xff, 0xfe, 0xd8, 0xdc, 0xc3, 0xa9, 0xf0};
    uint64_t seed = 1;
    uint32_t accepted = 0, line;
    for (int round = 0; round < 20000; round++) {
        Buffer text = {0}, again = {0};
        for (uint32_t count = random_below(&seed, 9); count > 0; count--) {
            buffer_append(&text, &alphabet[random_below(&seed, sizeof alphabet)], 1);
        }
        RailError error;
        if (decode_text(&text, &line, &error)) {
            accepted++;
            buffer_append(&again, text.bytes, text.length);
            if (!decode_text(&again, &line, &error) || strcmp(again.bytes, text.bytes) != 0) {
                cr_assert_fail("round %d", round);
            }
        }
        buffer_free(&text);
        buffer_free(&again);
    }
    cr_assert_gt(accepted, 1000);
}

Test(text, nothing_printed_can_drive_a_terminal) {
    const char reverser[] = {(char)0xe2, (char)0x80, (char)0xae, 0};
    Buffer shown = {0};
    append_printable(&shown, "ä\033[2J\xc2\x9b\n\xff");
    append_printable(&shown, reverser);
    cr_assert_str_eq(shown.bytes, "ä\\u001b[2J\\u009b\\u000a\uFFFD\\u202e");
    buffer_free(&shown);
}
