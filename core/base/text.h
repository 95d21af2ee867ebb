/* An immutable, counted string, so that events and orders can name a thing that is gone. The count
 * is not atomic: a Text stays on its world's thread. NULL stands for no text throughout. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* This many of a text's chars can be read, however short it is. */
enum { TEXT_BLOCK = 16 };

typedef struct {
    uint32_t references;
    uint32_t length : 31;
    uint32_t plain : 1; /* byte_is_plain holds for all of it */
    char chars[];
} Text;

/* Whether it can stand between quotes as it is. */
static inline bool byte_is_plain(char byte) {
    return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
}

Text *text_new(const char *chars);
Text *text_from_bytes(const char *bytes, size_t length);
/* Returns `text`, with one more reference. */
Text *text_share(Text *text);
void text_release(Text *text);
bool text_equal(const Text *a, const Text *b);
/* Releases what `slot` held and gives it `text`, whose reference passes to the slot. */
void text_replace(Text **slot, Text *text);
