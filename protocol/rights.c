#include "protocol/rights.h"

#include "protocol/state/things.h"

/* A train that only passes over a crossing is gone well within this. */
#define OBSTRUCTION_SECONDS 120.0

static bool is_bound(const Command *command) {
    return world_settings(command->world)->access == ACCESS_OWNER &&
           command->caller->role != ROLE_ADMIN;
}

static const Track *track_of(const Command *command, TrackId id) {
    return network_track(world_network(command->world), id);
}

static bool is_open(const Command *command, TrackId id) {
    return world_track_is_open_to(command->world, id, caller_owner(command->caller));
}

/* `deed` is what the caller may not do with that track. */
static bool check_open(Command *command, TrackId id, const char *path, const char *deed) {
    const Thing *track = &track_of(command, id)->thing;
    return is_open(command, id) || rail_fail(command->error, RAIL_FORBIDDEN, path,
                                             "you may not %s track \"%s\", which belongs to \"%s\"",
                                             deed, track->id->chars, track->owner->chars);
}

bool rights_check_use(Command *command, TrackId id, const char *path) {
    return !is_bound(command) || check_open(command, id, path, "use");
}

static bool check_joins(Command *command, const Mark *mark) {
    const Junction *junction = network_junction(world_network(command->world), mark->junction);
    for (int side = 0; side < 2; side++) {
        ARRAY_EACH (const Leg, leg, &junction->sides[side]) {
            if (!check_open(command, leg->track, "", "join")) return false;
        }
    }
    return true;
}

bool rights_check_track(Command *command, TrackId id) {
    if (!is_bound(command)) return true;
    ARRAY_EACH (const Mark, mark, &track_of(command, id)->marks) {
        if (!check_joins(command, mark)) return false;
    }
    ARRAY_EACH (const Zone, zone, &track_of(command, id)->zones) {
        if (!check_open(command, zone->other, "", "build within the clearance of")) return false;
    }
    return true;
}

bool rights_check_end(Command *command, TrackId id, Direction outwards, uint64_t serial) {
    if (id == NO_ID || !is_bound(command)) return true;
    const Marks *marks = &track_of(command, id)->marks;
    const Mark *end = &marks->items[outwards == FORWARD ? marks->count - 1 : 0];
    return world_thing(command->world, KIND_JUNCTION, end->junction)->serial <= serial ||
           check_joins(command, end);
}

bool rights_check_stop(Command *command, StopId id) {
    ARRAY_EACH (const Span, span, &stops_get(world_stops(command->world), id)->spans) {
        if (!rights_check_use(command, span->track, "length")) return false;
    }
    return true;
}

/* Whether to take `other`, a track that the train is on or in conflict with while on `under`. */
typedef bool TrackTest(const Command *command, TrainId train, TrackId under, TrackId other);

/* The first track that passes the test, from the train's tail to `to_s`, or NO_ID. */
static TrackId find_near_path(const Command *command, TrainId id, double to_s, TrackTest *test) {
    TrainMovement train = world_train_movement(command->world, id);
    Way stretch = way_between(train.path, train.tail_s, to_s);
    ARRAY_EACH (const Span, whole, &stretch) {
        Span span = span_clip(whole, train.tail_s, to_s);
        if (test(command, id, span.track, span.track)) return span.track;
        const Track *track = track_of(command, span.track);
        Interval part = span_interval(&span), fouled;
        for (uint32_t i = track_first_zone(track, part.from); i < track->zones.count; i++) {
            const Zone *zone = &track->zones.items[i];
            if (zone->from > part.to) break;
            if (zone_fouls(zone, part, &fouled) && test(command, id, span.track, zone->other))
                return zone->other;
        }
    }
    return NO_ID;
}

static TrackId find_near_train(const Command *command, TrainId id, TrackTest *test) {
    return find_near_path(command, id, world_train_movement(command->world, id).head_s, test);
}

/* Where two owners' tracks are in conflict, the one that was there first has the right of way. */
static bool has_right_of_way(const Command *command, TrackId first, TrackId second) {
    return track_seniority(track_of(command, first)) <= track_seniority(track_of(command, second));
}

static bool is_trespassed_on(const Command *command, TrainId train, TrackId under, TrackId other) {
    const Text *owner = world_thing(command->world, KIND_TRAIN, train)->owner;
    return has_right_of_way(command, other, under) &&
           !world_track_is_open_to(command->world, other, owner ? owner->chars : NULL);
}

bool rights_check_train(Command *command, TrainId id) {
    TrackId closed = is_bound(command) ? find_near_train(command, id, is_trespassed_on) : NO_ID;
    return closed == NO_ID ||
           check_open(command, closed, "cars", "put a train on, or in the way of,");
}

static bool is_callers(const Command *command, TrackId id) {
    const Text *owner = track_of(command, id)->thing.owner;
    const char *caller = caller_owner(command->caller);
    return owner && caller && strcmp(owner->chars, caller) == 0;
}

static bool lies_on_callers(const Command *command, TrainId train, TrackId under, TrackId other) {
    (void)train;
    return under == other && is_callers(command, under);
}

static bool fouls_callers(const Command *command, TrainId train, TrackId under, TrackId other) {
    return is_callers(command, other) && is_trespassed_on(command, train, under, other);
}

/* A train need not stand to block a line. It can crawl over it, or book it and never come. */
static bool is_in_callers_way(const Command *command, TrainId id) {
    TrainMovement train = world_train_movement(command->world, id);
    return find_near_train(command, id, lies_on_callers) != NO_ID ||
           (train.speed == 0 && find_near_train(command, id, fouls_callers) != NO_ID) ||
           (find_near_path(command, id, train.booked_s, fouls_callers) != NO_ID &&
            world_longest_wait_for(command->world, id) >= OBSTRUCTION_SECONDS);
}

static bool is_on_callers_track(const Command *command, Kind kind, uint32_t slot) {
    if (kind == KIND_SIGNAL)
        return is_callers(command, signals_get(world_signals(command->world), slot)->place.track);
    if (kind == KIND_TRAIN) {
        const Text *depot = world_train_activity(command->world, slot).depot;
        if (depot == NULL) return is_in_callers_way(command, slot);
        slot = world_find(command->world, KIND_STOP, depot->chars);
    }
    ARRAY_EACH (const Span, span, &stops_get(world_stops(command->world), slot)->spans) {
        if (is_callers(command, span->track)) return true;
    }
    return false;
}

bool rights_find_removable(Command *command, Kind kind, uint32_t *slot) {
    if (!command_find(command, command->params, kind, slot)) return false;
    bool is_guest = is_bound(command) && thing_owner(command->world, kind, *slot) &&
                    is_on_callers_track(command, kind, *slot);
    return is_guest || command_find_own(command, kind, slot);
}
