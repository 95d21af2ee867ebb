/* An immutable, counted string, so that events and orders can name a thing that is gone. The count
 * is not atomic: a Text stays on its world's thread. NULL stands for no text throughout. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint32_t references, length;
    char chars[];
} Text;

Text *text_new(const char *chars);
Text *text_from_bytes(const char *bytes, size_t length);
/* Returns `text`, with one more reference. */
Text *text_share(Text *text);
void text_release(Text *text);
bool text_equal(const Text *a, const Text *b);
/* Releases what `slot` held and gives it `text`, whose reference passes to the slot. */
void text_replace(Text **slot, Text *text);
