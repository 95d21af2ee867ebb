/* Holds a command to the size of a world, and to its caller's quota. */
#include "core/base/limits.h"
#include "protocol/command.h"
#include "protocol/state/things.h"

/* 0 for no limit. */
static int64_t allowed_count(const Command *command, Kind kind) {
    const Quota *quota = &command->caller->quota;
    if (kind == KIND_TRACK) return quota->tracks;
    if (kind == KIND_SIGNAL) return quota->signals;
    return kind == KIND_STOP ? quota->stops : kind == KIND_TRAIN ? quota->trains : 0;
}

static bool fail_count(const Command *command, Kind kind) {
    return rail_fail(command->error, RAIL_LIMIT, "", "your quota of %s is %u", kind_table(kind),
                     (unsigned)allowed_count(command, kind));
}

static bool has_quota(const Command *command) {
    const Caller *caller = command->caller;
    return command->ledger && caller->role != ROLE_ADMIN && caller_owner(caller);
}

bool command_has_room(Command *command, Kind kind, uint32_t count) {
    static const uint32_t most[KIND_COUNT] = {[KIND_TRACK] = MAX_TRACKS,
                                              [KIND_STOP] = MAX_STOPS,
                                              [KIND_SIGNAL] = MAX_SIGNALS,
                                              [KIND_TRAIN] = MAX_TRAINS};
    if (command->replaying) return true;
    if (world_count(command->world, kind) + (uint64_t)count > most[kind]) {
        return rail_fail(command->error, RAIL_LIMIT, "", "a world may have at most %u %s",
                         most[kind], kind_table(kind));
    }
    if (!has_quota(command) || allowed_count(command, kind) == 0) return true;
    Usage usage = ledger_usage(command->ledger, command->world, caller_owner(command->caller));
    return usage.things[kind] + count <= allowed_count(command, kind) || fail_count(command, kind);
}

void command_note_usage(Command *command) {
    if (has_quota(command))
        command->usage =
            ledger_usage(command->ledger, command->world, caller_owner(command->caller));
}

/* An owner who is over a quota that was lowered may still do whatever does not add to that. */
static bool grew_past(int64_t before, int64_t now, double allowed) {
    return allowed > 0 && now > before && (double)now > allowed;
}

bool command_check_quota(Command *command) {
    if (!has_quota(command)) return true;
    const Quota *quota = &command->caller->quota;
    Usage before = command->usage;
    command_note_usage(command);
    const Usage *now = &command->usage;
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        if (grew_past(before.things[kind], now->things[kind], (double)allowed_count(command, kind)))
            return fail_count(command, kind);
    }
    if (grew_past(before.track_mm, now->track_mm, round(1000 * quota->track_length))) {
        return rail_fail(command->error, RAIL_LIMIT, "",
                         "your quota of track is %.10g m, and this would make %.10g m",
                         quota->track_length, (double)now->track_mm / 1000);
    }
    return !grew_past(before.bytes, now->bytes, (double)quota->bytes) ||
           rail_fail(command->error, RAIL_LIMIT, "",
                     "your quota of memory is %.0f bytes, and this would make %.0f",
                     (double)quota->bytes, (double)now->bytes);
}
