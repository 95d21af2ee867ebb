#include "server/store/journal.h"

#include "protocol/service.h"
#include "server/store/make_way.h"

void journal_append(Buffer *journal, uint64_t tick, const char *record, size_t length) {
    Codec codec = {.output = journal};
    codec_u64(&codec, "tick", &tick, UINT64_MAX);
    codec_count(&codec, "length", (uint32_t)length, UINT32_MAX);
    buffer_append(journal, record, length);
}

void journal_run_to(World *world, uint64_t tick) {
    while (world_tick(world) < tick && !world_is_still(world)) world_step(world);
    if (world_tick(world) < tick) world_skip(world, tick - world_tick(world));
    world_clear_changes(world);
}

bool journal_apply(World *world, const Buffer *journal, uint64_t last_tick, bool *strayed,
                   RailError *error) {
    Codec codec = {.input = (const uint8_t *)journal->bytes, .remaining = journal->length};
    codec_require(&codec, world_tick(world) <= last_tick, "tick");
    while (codec.remaining > 0) {
        uint64_t tick = 0;
        codec_u64(&codec, "tick", &tick, last_tick);
        uint32_t length = codec_count(&codec, "length", 0, UINT32_MAX);
        if (!codec_require(&codec, tick >= world_tick(world), "tick")) break;
        JsonSlice record = {(const char *)codec.input, length};
        codec.input += length;
        codec.remaining -= length;
        journal_run_to(world, tick);
        /* Once it has strayed, the world would not make up the ids that it first did. */
        if ((*strayed ? journal_replay_named : journal_replay)(world, record.bytes, length, error))
            continue;
        *strayed = true;
        if (!make_way_for(world, record, error)) return false;
    }
    if (codec.fault) {
        return rail_fail(error, RAIL_INVALID_PARAMS, "", "its journal has a wrong %s", codec.fault);
    }
    journal_run_to(world, last_tick);
    return true;
}
