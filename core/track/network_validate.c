/* Checks a network against what its tracks and marks alone imply. */
#include "core/base/limits.h"
#include "core/track/joins.h"
#include "core/track/marks.h"
#include "core/track/zones.h"

static bool has_leg_between(const Network *network, TrackId id, const Mark *from, const Mark *to) {
    Direction direction = from->at < to->at ? FORWARD : BACKWARD;
    const Junction *junction = network_junction(network, from->junction);
    ARRAY_EACH (const Leg, leg, &junction->sides[mark_exit_side(from, direction)]) {
        if (leg->track != id || leg->at != from->at) continue;
        return leg->direction == direction && leg->end_at == to->at &&
               leg->end_junction == to->junction && leg->end_side == mark_exit_side(to, direction);
    }
    return false;
}

static const char *check_marks(const Network *network, TrackId id) {
    const Track *track = network_track(network, id);
    const Mark *marks = track->marks.items;
    if (track->marks.count < 2 || marks[0].at != 0 ||
        ARRAY_LAST(&track->marks).at != track->length) {
        return "both ends of a track have marks";
    }
    for (uint32_t i = 0; i < track->marks.count; i++) {
        if (marks[i].junction >= network->junctions.count ||
            network_junction(network, marks[i].junction)->thing.id == NULL) {
            return "a mark's junction exists";
        }
        if (!joins_mark_fits(network, track, &marks[i])) return "a mark lies at its junction";
        if (i == 0) continue;
        if (marks[i - 1].at >= marks[i].at) return "marks ascend";
        if (!has_leg_between(network, id, &marks[i - 1], &marks[i]) ||
            !has_leg_between(network, id, &marks[i], &marks[i - 1])) {
            return "legs lead from each mark to the next";
        }
    }
    return NULL;
}

static const char *check_junction(const Network *network, const Junction *junction) {
    if (junction_is_spare(junction)) return "a junction is an end or a join";
    if (junction_leg_count(junction) > MAX_LEGS) return "a junction has few enough legs";
    for (int side = 0; side < 2; side++) {
        const Leg *legs = junction->sides[side].items;
        for (uint32_t i = 1; i < junction->sides[side].count; i++) {
            uint64_t earlier = network_track(network, legs[i - 1].track)->thing.serial;
            uint64_t later = network_track(network, legs[i].track)->thing.serial;
            if (earlier > later || (earlier == later && legs[i - 1].at >= legs[i].at)) {
                return "legs are in order";
            }
        }
    }
    return NULL;
}

static bool is_indexed(const Network *network, TrackId id) {
    const Track *track = network_track(network, id);
    const BoxNode *nodes = network->index->tree.nodes.items;
    if (track->leaves.count != track->pieces.count) return false;
    for (uint32_t i = 0; i < track->pieces.count; i++) {
        const Piece *piece = &track->pieces.items[i];
        Box box = piece_box(piece, 0, piece->shape.length);
        uint32_t node = track->leaves.items[i];
        if (nodes[node].piece.track != id || nodes[node].piece.piece != i) return false;
        for (; node != 0; node = nodes[node].parent) {
            Box around = nodes[node].box;
            if (box.min_x < around.min_x || box.min_y < around.min_y || box.max_x > around.max_x ||
                box.max_y > around.max_y) {
                return false;
            }
        }
    }
    return true;
}

static bool same_zones(const Zones *kept, const Zones *fresh) {
    if (kept->count != fresh->count) return false;
    for (uint32_t i = 0; i < kept->count; i++) {
        if (zones_compare(&kept->items[i], &fresh->items[i]) != 0) return false;
        if (kept->items[i].furthest_to != fresh->items[i].furthest_to) return false;
    }
    return true;
}

static const char *check_zones(const Network *network) {
    NetworkIndex index;
    Network fresh = zones_blank_copy(network, &index);
    Effort total = ENDLESS_EFFORT;
    RailError error;
    bool same = zones_find_all(&fresh, INT64_MAX / 2, &total, &error) &&
                index.band_count == network->index->band_count;
    for (TrackId id = 0; same && id < network->tracks.count; id++) {
        const Track *kept = network_track(network, id), *again = network_track(&fresh, id);
        same = kept->lifted ||
               (kept->reach == again->reach && same_zones(&kept->zones, &again->zones));
    }
    zones_free_copy(&fresh);
    return same ? NULL : "zones follow from the tracks";
}

const char *network_validate(const Network *network) {
    uint64_t tracks = 0, pieces = 0, junctions = 0, legs_of_marks = 0, legs = 0;
    const char *broken = NULL;
    for (TrackId id = 0; !broken && id < network->tracks.count; id++) {
        const Track *track = network_track(network, id);
        if (track->thing.id == NULL || track->lifted) continue;
        if (registry_find(&network->track_registry, track->thing.id->chars) != id) {
            return "a track is found by its name";
        }
        broken = is_indexed(network, id) ? check_marks(network, id) : "every piece is indexed";
        tracks++;
        pieces += track->pieces.count;
        legs_of_marks += 2 * (uint64_t)(track->marks.count - 1);
    }
    for (JunctionId id = 0; !broken && id < network->junctions.count; id++) {
        const Junction *junction = network_junction(network, id);
        const Text *name = junction->thing.id;
        if (name == NULL || registry_find(&network->junction_registry, name->chars) != id) continue;
        broken = check_junction(network, junction);
        junctions++;
        legs += junction_leg_count(junction);
    }
    if (broken) return broken;
    if (legs != legs_of_marks) return "every leg has a mark";
    if (pieces != network->index->tree.leaf_count) return "only living pieces are indexed";
    if (tracks != registry_count(&network->track_registry) ||
        junctions != registry_count(&network->junction_registry)) {
        return "only living things have names";
    }
    return check_zones(network);
}
