#include "core/dispatch/gridlock.h"

#include "core/dispatch/berths.h"
#include "core/dispatch/passing_places.h"
#include "core/traffic/sighting.h"

/* A ring keeps one free place, and one more for each so many trains on it. */
enum { TRAINS_A_FREE_PLACE = 8, MOST_TRAINS = 64, MOST_PIECES = 512 };

/* The walk follows a train's path until it comes to another, and then follows that one's. */
typedef struct {
    const Train *leader;
    double s;
    BerthWalk berth;
    uint32_t trains, free_places;
    uint32_t blocks; /* that it has left, and that hold a train */
    double block_s;  /* where the present one began */
    bool block_has_berth;
} Progress;

static const Overlap *nearest_rest(RingWalk *walk, const Railway *railway, const Progress *at,
                                   const Span *span) {
    reservations_overlaps(railway, at->leader->id, LAYER_RESTING, span, &walk->overlaps);
    walk->work += 1 + walk->overlaps.count;
    const Overlap *nearest = NULL;
    ARRAY_EACH (const Overlap, rest, &walk->overlaps) {
        if (rest->heading != HEADING_ACROSS && (nearest == NULL || rest->from_s < nearest->from_s))
            nearest = rest;
    }
    return nearest;
}

static void note_berth(Progress *at, double s) {
    at->block_has_berth |= s - greater(at->berth.free_s, at->block_s) >= at->berth.fit;
}

static void count_blocks(const Railway *railway, Progress *at, const Span *span, double to_s) {
    SignalRun run = signals_on_span(&railway->signals, span, at->s + 2 * SAME_PLACE, to_s);
    ARRAY_EACH (const SignalId, id, &run) {
        double s = span_s(span, signals_get(&railway->signals, *id)->place.at);
        note_berth(at, s);
        at->blocks += at->block_has_berth;
        at->block_has_berth = false;
        at->block_s = s;
    }
    note_berth(at, to_s);
}

/* Where there are signals, a block holds one train however long it is. */
static uint32_t within_blocks(const Progress *at, uint32_t places) {
    if (at->blocks == 0) return places;
    uint32_t spare = at->blocks > at->trains ? at->blocks - at->trains - 1 : 0;
    return spare < places ? spare : places;
}

TrainId ring_crowded_by(RingWalk *walk, const Railway *railway, const Train *train, double end_s) {
    const Network *network = &railway->network;
    double length = train->stock.consist.length, place = length + 2 * network->clearance;
    Place end = way_place(WAY(&train->route.path), end_s);
    Progress at = {
        .leader = train, .s = end_s, .berth = {length, -INFINITY, INFINITY}, .block_s = -INFINITY};
    TrainId first = NO_ID;
    double room = 0;
    for (int i = 0; i < MOST_PIECES && at.trains < MOST_TRAINS; i++) {
        if (at.s > way_end_s(WAY(&at.leader->route.path)) - SAME_PLACE) break;
        double free_s = at.berth.free_s;
        Span span = way_span_from(WAY(&at.leader->route.path), at.s);
        span = berth_walk_on(&at.berth, network, &span, at.s + 4 * place).span;
        const Overlap *rest = nearest_rest(walk, railway, &at, &span);
        double offset = at.trains > 0 ? span_offset_of(&span, end) : -1;
        bool closes = offset >= 0 && (rest == NULL || rest->from_s > span.start_s + offset);
        double to_s = closes ? span.start_s + offset : rest ? rest->from_s : span_end_s(&span);
        if (at.berth.free_s > free_s && at.berth.free_s < to_s + SAME_PLACE) {
            at.free_places += (uint32_t)(room / place);
            room = 0;
        }
        room += greater(0, to_s - greater(at.s, at.berth.free_s)) - (closes ? place : 0);
        if (railway_has_signals(railway) && to_s > at.s) count_blocks(railway, &at, &span, to_s);
        uint32_t free_places =
            within_blocks(&at, at.free_places + (uint32_t)(greater(0, room) / place));
        if (closes) return free_places <= at.trains / TRAINS_A_FREE_PLACE ? first : NO_ID;
        if (free_places > 2 + at.trains / 2) break;
        at.s = greater(to_s, at.s + SAME_PLACE);
        if (rest == NULL) continue;
        if (rest->train == train->id || rests_opposed(railway, rest)) break;
        at.leader = railway_train(railway, rest->train);
        at.s = at.leader->traffic.booked_s;
        at.berth.free_s = at.s - length;
        at.block_s = -INFINITY;
        at.block_has_berth = true;
        if (at.trains++ == 0) first = rest->train;
    }
    return NO_ID;
}

void ring_walk_free(RingWalk *walk) {
    ARRAY_FREE(&walk->overlaps);
}
