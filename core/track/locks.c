#include "core/track/locks.h"

#include "core/track/marks.h"
#include "core/track/undo.h"

const Leg *side_lock(const Legs *side) {
    ARRAY_EACH (const Leg, leg, side) {
        if (leg->locked) return leg;
    }
    return NULL;
}

static bool closes(const Network *network, const Mark *mark, Direction leg) {
    const Junction *junction = network_junction(network, mark->junction);
    return !(mark->locks & lock_bit(leg)) && side_lock(&junction->sides[mark_exit_side(mark, leg)]);
}

double span_locked_after(const Network *network, const Span *span) {
    const Track *track = network_track(network, span->track);
    Interval own = span_interval(span);
    double nearest = INFINITY;
    for (uint32_t i = track_first_mark(track, own.from - CLOSED_LENGTH);
         i < track->marks.count && track->marks.items[i].at < own.to + CLOSED_LENGTH; i++) {
        const Mark *mark = &track->marks.items[i];
        for (Direction way = BACKWARD; way <= FORWARD; way += 2) {
            Interval mouth = leg_mouth(&(Leg){.direction = way, .at = mark->at});
            if (lesser(own.to, mouth.to) - greater(own.from, mouth.from) < 2 * SAME_PLACE ||
                !closes(network, mark, way))
                continue;
            double s = lesser(span_s(span, mouth.from), span_s(span, mouth.to));
            nearest = lesser(nearest, greater(0, s - span->start_s));
        }
    }
    return nearest;
}

/* A lock is kept on the mark, so it follows its leg through cuts, and goes with it. */
static void lock_leg(Network *network, Leg leg, bool locked) {
    Mark mark = undo_detach_mark(network, leg.track, leg.at);
    uint8_t bit = lock_bit(leg.direction);
    mark.locks = (uint8_t)(locked ? mark.locks | bit : mark.locks & ~bit);
    undo_attach_mark(network, leg.track, mark);
}

void network_lock(Network *network, JunctionId id, const Leg *const legs[2]) {
    for (int side = 0; side < 2; side++) {
        const Legs *all = &network_junction(network, id)->sides[side];
        for (uint32_t i = 0; i < all->count; i++) {
            bool wanted = &all->items[i] == legs[side];
            if (all->items[i].locked != wanted) lock_leg(network, all->items[i], wanted);
        }
    }
}

static void lock_code(Network *network, JunctionId id, uint32_t side, uint32_t index,
                      Codec *codec) {
    codec_u32(codec, "locked junction", &id, MAX_JUNCTIONS);
    codec_u32(codec, "locked side", &side, 1);
    codec_u32(codec, "locked leg", &index, MAX_LEGS);
    if (!codec_reading(codec)) return;
    const Legs *legs =
        id < network->junctions.count ? &network_junction(network, id)->sides[side] : NULL;
    if (!codec_require(codec, legs && index < legs->count, "locked leg")) return;
    Leg leg = legs->items[index];
    Mark mark = marks_detach(network, leg.track, leg.at);
    mark.locks |= lock_bit(leg.direction);
    marks_attach(network, leg.track, mark);
}

void locks_code(Network *network, Codec *codec) {
    uint32_t count = codec_count(codec, "locks", network->locked_legs, 2 * MAX_JUNCTIONS);
    for (uint32_t i = 0; codec_reading(codec) && i < count && !codec->fault; i++)
        lock_code(network, 0, 0, 0, codec);
    for (JunctionId id = 0; !codec_reading(codec) && id < network->junctions.count; id++) {
        for (uint32_t side = 0; side < 2; side++) {
            const Legs *legs = &network_junction(network, id)->sides[side];
            for (uint32_t i = 0; i < legs->count; i++) {
                if (legs->items[i].locked) lock_code(network, id, side, i, codec);
            }
        }
    }
}
