#include "core/track/network.h"

#include "core/base/memory.h"
#include "core/track/build.h"
#include "core/track/joins.h"
#include "core/track/overlay.h"
#include "core/track/undo.h"
#include "core/track/zones.h"

void network_init(Network *network) {
    *network = (Network){.track_registry = {.noun = "track", .prefix = "track"},
                         .junction_registry = {.noun = "junction", .prefix = "j"},
                         .clearance = 3,
                         .headroom = 5,
                         .index = memory_new(1, sizeof(NetworkIndex)),
                         .undo = undo_create(),
                         .effort = ENDLESS_EFFORT};
}

void network_free(Network *network) {
    record_cache_free(&network->saved_tracks);
    record_cache_free(&network->saved_junctions);
    network_roll_back(network, (NetworkSavepoint){0});
    ARRAY_EACH (Track, track, &network->tracks) {
        track_free_parts(track);
        thing_free(&track->thing);
    }
    ARRAY_EACH (Junction, junction, &network->junctions) {
        ARRAY_FREE(&junction->sides[0]);
        ARRAY_FREE(&junction->sides[1]);
        thing_free(&junction->thing);
    }
    ARRAY_FREE(&network->tracks);
    ARRAY_FREE(&network->junctions);
    registry_free(&network->track_registry);
    registry_free(&network->junction_registry);
    ARRAY_FREE(&network->index->tree.nodes);
    free(network->index);
    undo_destroy(network->undo);
    *network = (Network){0};
}

static bool is_new_ground(const Network *network, TrackId id, const Neighbours *neighbours,
                          TrackEffort *work, RailError *error) {
    TrackId beneath = overlay_find_beneath(network, id, neighbours, &work->effort);
    if (beneath == NO_ID) return track_effort_check(work, error);
    return rail_fail(error, RAIL_ALREADY_EXISTS, NULL,
                     "there is track all along there already, such as \"%s\"",
                     network_track(network, beneath)->thing.id->chars);
}

/* Joins a track that has just been added, and finds its zones. */
static bool settle(Network *network, TrackId id, RailError *error) {
    TrackEffort work = track_effort_begin(&network->effort, STEPS_PER_TRACK);
    Neighbours neighbours = {0};
    index_neighbours(network, id, UINT64_MAX, &work.effort, &neighbours);
    bool settled = track_effort_check(&work, error) &&
                   is_new_ground(network, id, &neighbours, &work, error) &&
                   joins_attach_ends(network, id, &neighbours, error) &&
                   joins_gather_ends(network, id, &neighbours, error) &&
                   undo_find_zones(network, id, &neighbours, &work, error);
    ARRAY_FREE(&neighbours);
    return settled;
}

bool network_lay(Network *network, const TrackDef *def, TrackId *laid, RailError *error) {
    if (def->speed_limit != 0 &&
        !(def->speed_limit >= MIN_SPEED && def->speed_limit <= MAX_SPEED)) {
        return rail_fail(error, RAIL_INVALID_PARAMS, "speed_limit",
                         "a speed limit must be from %g to %g", MIN_SPEED, MAX_SPEED);
    }
    Track track = {
        .speed_limit = def->speed_limit, .one_way = def->one_way, .preferred = def->preferred};
    if (!track_build(&track, def->start, def->pieces, def->piece_count, error)) return false;
    NetworkSavepoint before = network_savepoint(network);
    TrackId id = undo_add_track(network, def->label, &track, error);
    if (id == NO_ID || !settle(network, id, error)) {
        network_roll_back(network, before);
        return false;
    }
    *laid = id;
    return true;
}

void network_remove(Network *network, TrackId id) {
    const Track *track = network_track(network, id);
    IdList junctions = {0};
    while (track->marks.count > 0) {
        ARRAY_PUSH(&junctions,
                   undo_detach_mark(network, id, ARRAY_LAST(&track->marks).at).junction);
    }
    ARRAY_EACH (JunctionId, junction, &junctions) undo_prune_junction(network, *junction);
    undo_unlink_zones(network, id);
    undo_lift_track(network, id);
    ARRAY_EACH (JunctionId, junction, &junctions) joins_rejoin(network, *junction);
    ARRAY_FREE(&junctions);
}

bool network_set_spacing(Network *network, double clearance, double headroom, RailError *error) {
    clearance = greater(clearance, MIN_SPACING);
    headroom = greater(headroom, MIN_SPACING);
    if (clearance == network->clearance && headroom == network->headroom) return true;

    /* A narrower spacing gets more room, so that going back to it is not refused. */
    bool wider = clearance > network->clearance || headroom > network->headroom;

    NetworkSavepoint before = network_savepoint(network);
    Spacing spacing = {.clearance = clearance, .headroom = headroom};
    spacing_swap(network, &spacing);
    undo_keep_spacing(network, &spacing);
    if (zones_find_all(network, (wider ? 2 : 3) * STEPS_PER_TRACK, &network->effort, error))
        return true;
    network_roll_back(network, before);
    return false;
}

int64_t network_steps_to_respace(const Network *network) {
    return 200 * (int64_t)network->index->tree.leaf_count +
           100 * (int64_t)network->index->band_count;
}

static void append_range(SpeedRanges *ranges, SpeedRange range) {
    if (range.limit == 0 || range.from >= range.to) return;
    SpeedRange *last = ranges->count > 0 ? &ARRAY_LAST(ranges) : NULL;
    if (last && last->to == range.from && last->limit == range.limit) {
        last->to = range.to;
    } else {
        ARRAY_PUSH(ranges, range);
    }
}

bool network_set_speed_range(Network *network, TrackId id, SpeedRange range, RailError *error) {
    Track *track = network_track(network, id);
    if (!track_check_part(track, (Interval){range.from, range.to}, error)) return false;
    range.to = lesser(range.to, track->length);
    SpeedRanges ranges = {0};
    ARRAY_EACH (SpeedRange, old, &track->speed_ranges) {
        append_range(&ranges, (SpeedRange){old->from, lesser(old->to, range.from), old->limit});
    }
    append_range(&ranges, range);
    ARRAY_EACH (SpeedRange, old, &track->speed_ranges) {
        append_range(&ranges, (SpeedRange){greater(old->from, range.to), old->to, old->limit});
    }
    if (ranges.count > MAX_SPEED_RANGES) {
        ARRAY_FREE(&ranges);
        return rail_fail(error, RAIL_LIMIT, NULL,
                         "a track has at most %d speed limits of its parts", MAX_SPEED_RANGES);
    }
    network_change_rules(network, id);
    ARRAY_FREE(&track->speed_ranges);
    track->speed_ranges = ranges;
    return true;
}

Pose network_pose(const Network *network, Place place) {
    Pose pose = track_pose(network_track(network, place.track), place.at);
    if (place.direction == BACKWARD) pose.heading = trig_wrap(pose.heading + PI);
    return pose;
}
