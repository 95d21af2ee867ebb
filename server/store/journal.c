#include "server/store/journal.h"

#include <inttypes.h>

#include "protocol/service.h"

/* No command starts with it, since those are JSON. */
enum { HASH_MARK = '#', HASH_ENTRY_BYTES = 1 + sizeof(uint64_t) };

void journal_append(Buffer *journal, uint64_t tick, const char *record, size_t length) {
    Codec codec = {.output = journal};
    codec_u64(&codec, "tick", &tick, UINT64_MAX);
    codec_count(&codec, "length", (uint32_t)length, UINT32_MAX);
    buffer_append(journal, record, length);
}

void journal_append_hash(Buffer *journal, const World *world) {
    char entry[HASH_ENTRY_BYTES] = {HASH_MARK};
    uint64_t hash = world_quick_hash(world);
    memcpy(entry + 1, &hash, sizeof hash);
    journal_append(journal, world_tick(world), entry, sizeof entry);
}

void journal_run_to(World *world, uint64_t tick) {
    while (world_tick(world) < tick && !world_is_still(world)) {
        world_step(world);
        world_clear_changes(world);
    }
    if (world_tick(world) < tick) world_skip(world, tick - world_tick(world));
    world_clear_changes(world);
}

static bool is_hash(JsonSlice entry) {
    return entry.length == HASH_ENTRY_BYTES && entry.bytes[0] == HASH_MARK;
}

#define fail_at(world, problem, what, cause)                                                \
    rail_fail(problem, RAIL_INVALID_PARAMS, "", "at tick %" PRIu64 " of its journal, %s%s", \
              world_tick(world), what, cause)

static bool apply_exactly(World *world, JsonSlice entry, RailError *problem) {
    if (is_hash(entry)) {
        uint64_t hash = world_quick_hash(world);
        return memcmp(entry.bytes + 1, &hash, sizeof hash) == 0 ||
               fail_at(world, problem, "its hash is not the one that was stored", "");
    }
    RailError refusal;
    return journal_replay(world, entry.bytes, entry.length, &refusal) ||
           fail_at(world, problem, "a command that was accepted is refused: ", refusal.message);
}

static bool force(World *world, JsonSlice entry, RailError *problem) {
    RailError refusal;
    return is_hash(entry) || journal_force(world, entry.bytes, entry.length, &refusal) ||
           fail_at(world, problem, "a command cannot be applied: ", refusal.message);
}

JournalOutcome journal_apply(World *world, const Buffer *journal, uint64_t last_tick, bool exact,
                             RailError *problem) {
    JournalOutcome outcome = JOURNAL_APPLIED;
    Codec codec = {.input = (const uint8_t *)journal->bytes, .remaining = journal->length};
    codec_require(&codec, world_tick(world) <= last_tick, "tick");
    while (codec.remaining > 0) {
        uint64_t tick = 0;
        codec_u64(&codec, "tick", &tick, last_tick);
        uint32_t length = codec_count(&codec, "length", 0, UINT32_MAX);
        if (!codec_require(&codec, tick >= world_tick(world), "tick")) break;
        JsonSlice entry = {(const char *)codec.input, length};
        codec_skip(&codec, "length", length);
        journal_run_to(world, tick);
        if (exact && apply_exactly(world, entry, problem)) continue;
        if (exact) outcome = JOURNAL_FAULTY;
        exact = false;
        if (!force(world, entry, problem)) return JOURNAL_FAILED;
    }
    if (codec.fault) {
        rail_describe(problem, RAIL_INVALID_PARAMS, "", "its journal has a wrong %s", codec.fault);
        return JOURNAL_FAILED;
    }
    journal_run_to(world, last_tick);
    return outcome;
}
