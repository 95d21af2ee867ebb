#include "server/store/standing.h"

#include <stdio.h>

#define MAX_TICK (UINT64_C(1) << 53)

static void code_chars(Codec *codec, const char *field, char *chars, uint32_t size) {
    Text *text = codec_reading(codec) ? NULL : text_new(chars);
    codec_text(codec, field, &text, size - 1);
    if (codec_reading(codec)) snprintf(chars, size, "%s", text ? text->chars : "");
    text_release(text);
}

void standing_code(Standing *standing, Codec *codec) {
    Custody *custody = &standing->custody;
    codec_u64(codec, "tick", &standing->tick, MAX_TICK);
    stored_clock_code(&standing->clock, codec);
    CODEC_ENUM(codec, "custody", &custody->state, CUSTODY_GONE);
    code_chars(codec, "ticket", custody->ticket, sizeof custody->ticket);
    codec_bool(codec, "received", &custody->received);
    code_chars(codec, "url", custody->url, sizeof custody->url);
    code_chars(codec, "world", custody->world, sizeof custody->world);
}
