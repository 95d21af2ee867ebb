#include <criterion/criterion.h>
#include <stdio.h>

#include "protocol/json/write.h"

/* Longer strings are checked a word at a time, and one of a single byte is not. */
Test(strings, a_byte_is_written_the_same_wherever_it_stands) {
    for (int byte = 0; byte < 256; byte++) {
        Buffer alone = {0}, out = {0};
        json_string_bytes(&alone, &(char){(char)byte}, 1);
        for (size_t length = 1; length < 20; length++) {
            for (size_t at = 0; at < length; at++) {
                char text[] = "abcdefghijklmnopqrst", wanted[40];
                int size = snprintf(wanted, sizeof wanted, "\"%.*s%.*s%.*s\"", (int)at, text,
                                    (int)alone.length - 2, alone.bytes + 1, (int)(length - at - 1),
                                    text + at + 1);
                text[at] = (char)byte;
                out.length = 0;
                json_string_bytes(&out, text, length);
                if (out.length != (size_t)size || memcmp(out.bytes, wanted, out.length) != 0)
                    cr_assert_fail("byte %d at %zu of %zu", byte, at, length);
            }
        }
        buffer_free(&alone);
        buffer_free(&out);
    }
}
