#include "server/store/world_header.h"

#include <stdio.h>

#define MAX_TICK (UINT64_C(1) << 53)

static void code_chars(Codec *codec, const char *field, char *chars, uint32_t size) {
    Text *text = codec_reading(codec) ? NULL : text_new(chars);
    codec_text(codec, field, &text, size - 1);
    if (codec_reading(codec)) snprintf(chars, size, "%s", text ? text->chars : "");
    text_release(text);
}

void world_header_code(WorldHeader *header, Codec *codec) {
    Handover *handover = &header->handover;
    codec_u64(codec, "tick", &header->tick, MAX_TICK);
    stored_clock_code(&header->clock, codec);
    CODEC_ENUM(codec, "handover", &handover->state, HANDOVER_GONE);
    code_chars(codec, "ticket", handover->ticket, sizeof handover->ticket);
    codec_bool(codec, "received", &handover->received);
    code_chars(codec, "url", handover->url, sizeof handover->url);
    code_chars(codec, "world", handover->world, sizeof handover->world);
}
