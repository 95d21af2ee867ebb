#include "core/track/marks.h"

static Legs *legs_of(const Network *network, const Mark *mark, Direction direction) {
    return &network_junction(network, mark->junction)->sides[mark_exit_side(mark, direction)];
}

static bool has_leg(const Track *track, const Mark *mark, Direction direction) {
    return direction == FORWARD ? mark->at < track->length : mark->at > 0;
}

/* Where the leg from that mark is among the legs of its side, or where it belongs. */
static uint32_t leg_position(const Network *network, const Legs *legs, const Track *track,
                             double at) {
    uint32_t position = 0;
    for (; position < legs->count; position++) {
        const Leg *leg = &legs->items[position];
        uint64_t serial = network_track(network, leg->track)->thing.serial;
        if (serial > track->thing.serial || (serial == track->thing.serial && leg->at >= at)) break;
    }
    return position;
}

static void aim_leg(const Network *network, const Track *track, const Mark *from, const Mark *to) {
    Direction direction = from->at < to->at ? FORWARD : BACKWARD;
    const Legs *legs = legs_of(network, from, direction);
    Leg *leg = &legs->items[leg_position(network, legs, track, from->at)];
    leg->end_at = to->at;
    leg->end_junction = to->junction;
    leg->end_side = mark_exit_side(to, direction);
}

/* Points the legs between a mark and the one before it at each other. */
static void connect_back(const Network *network, const Track *track, uint32_t index) {
    if (index == 0 || index >= track->marks.count) return;
    const Mark *mark = &track->marks.items[index];
    aim_leg(network, track, mark - 1, mark);
    aim_leg(network, track, mark, mark - 1);
}

static const Direction both_ways[] = {BACKWARD, FORWARD};

void marks_attach(Network *network, TrackId id, Mark mark) {
    Track *track = network_track(network, id);
    uint32_t index = track_first_mark(track, mark.at);
    effort_spend_moving(&network->effort, (track->marks.count - index) * sizeof mark);
    ARRAY_INSERT(&track->marks, index, mark);
    for (size_t i = 0; i < COUNT_OF(both_ways); i++) {
        if (!has_leg(track, &mark, both_ways[i])) continue;
        Legs *legs = legs_of(network, &mark, both_ways[i]);
        uint32_t position = leg_position(network, legs, track, mark.at);
        Leg leg = {id, both_ways[i], mark.at, .locked = mark.locks & lock_bit(both_ways[i])};
        ARRAY_INSERT(legs, position, leg);
        network->locked_legs += leg.locked;
    }
    connect_back(network, track, index);
    connect_back(network, track, index + 1);
}

Mark marks_detach(Network *network, TrackId id, double at) {
    Track *track = network_track(network, id);
    uint32_t index = track_first_mark(track, at);
    Mark mark = track->marks.items[index];
    effort_spend_moving(&network->effort, (track->marks.count - index) * sizeof mark);
    ARRAY_REMOVE(&track->marks, index);
    for (size_t i = 0; i < COUNT_OF(both_ways); i++) {
        if (!has_leg(track, &mark, both_ways[i])) continue;
        Legs *legs = legs_of(network, &mark, both_ways[i]);
        uint32_t position = leg_position(network, legs, track, at);
        network->locked_legs -= legs->items[position].locked;
        ARRAY_REMOVE(legs, position);
    }
    connect_back(network, track, index);
    return mark;
}

bool junction_is_spare(const Junction *junction) {
    const Legs *sides = junction->sides;
    if (junction_leg_count(junction) == 0) return true;
    return sides[0].count == 1 && sides[1].count == 1 &&
           sides[0].items->track == sides[1].items->track &&
           sides[0].items->at == sides[1].items->at;
}
