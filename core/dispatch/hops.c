#include "core/dispatch/hops.h"

#include "core/track/walk.h"

/* How far a train books at a time on long plain line. */
#define LEAST_STRIDE 1000.0
#define DRIVEN_STRIDE 50.0
#define QUEUE_GAP 2.0
#define MAX_PLAIN_JOINS 256

BerthWalk hop_walk_from(const Board *board, const Stand *stand) {
    const Train *train = board_actor(board, stand->actor)->train;
    double speed = train->stock.performance.max_speed;
    double stride = train_is_driven(train) ? greater(DRIVEN_STRIDE, 2 * train->motion.speed)
                                           : greater(LEAST_STRIDE, 4 * speed);
    BerthWalk walk =
        berth_walk_begin(&board->railway->network, stand->head_s, stand->length,
                         train->stock.consist.length, board->railway->longest_train, stride);
    walk.any_line = train_is_driven(train);
    return walk;
}

HopId hop_add(Board *board, StandId from, Course *course, Hop hop, double plan_s) {
    const Stand *stand = board_stand(board, from);
    ActorId actor = stand->actor;
    uint32_t errand = stand->errand;
    hop.from = from;
    hop.start_s = stand->head_s;
    hop.end_s = course_end_s(course);
    hop.gate_s = lesser(hop.gate_s, hop.end_s);
    hop.gated = hop.gate_s < hop.end_s;
    hop.clear_s = hop.gated ? lesser(hop.clear_s, hop.end_s) : hop.end_s;
    hop.passing = -1;
    hop.plan_end_s = plan_s;
    hop.way = board_keep_way(board, WAY(&course->spans), -INFINITY, INFINITY);
    hop.cues = (Range){board->cues.count, course->cues.count};
    ARRAY_EACH (const Cue, cue, &course->cues) {
        ARRAY_PUSH(&board->cues, *cue);
        errand += cue->kind != CUE_REVERSE;
        hop.halts |= cue->kind == CUE_HALT;
        hop.reverses |= cue->kind == CUE_REVERSE;
    }
    hop.to = board_stand_at(board, actor, course, errand, plan_s);
    ARRAY_PUSH(&board->hops, hop);
    board->nodes += 8 + 2 * course->spans.count;
    return board->hops.count - 1;
}

Hop hop_of_walk(const BerthWalk *walk, double end_s) {
    return (Hop){.gate_s = walk->gate_s,
                 .clear_s = walk->free_s + walk->fit,
                 .roomy_s =
                     greater(walk->free_s, walk->one_way_s) + walk->fit + walk->spare - SAME_PLACE,
                 .one_way = walk->one_way_s < end_s - walk->fit + 1 && berth_holds(walk, end_s + 1),
                 .turnouts = walk->turnouts};
}

static void copy_cue(Course *course, Cue cue, double shift) {
    cue.s += shift;
    ARRAY_PUSH(&course->cues, cue);
    if (cue.kind != CUE_REVERSE) return;
    course->reversed = !course->reversed;
    course->measured_s = cue.s + cue.retrace;
    course->measured_length = cue.retrace;
}

HopId hop_planned(Board *board, StandId from) {
    Stand stand = *board_stand(board, from);
    const Train *train = board_actor(board, stand.actor)->train;
    Way path = WAY(&train->route.path);
    if (stand.plan_s > way_end_s(path) - SAME_PLACE) return NO_ID;
    const Cue *first = train->route.cues.items, *end = ARRAY_END(&train->route.cues), *cue;
    while (first < end && first->s + first->retrace < stand.plan_s + SAME_PLACE) first++;
    for (cue = first; cue < end && cue->kind != CUE_HALT;) cue++;
    double limit_s = cue < end ? cue->s : way_end_s(path), shift = stand.head_s - stand.plan_s;

    Stand on_path = stand;
    on_path.head_s = stand.plan_s;
    BerthWalk walk = hop_walk_from(board, &on_path);
    double end_s = lesser(berth_walk(&walk, path, limit_s), limit_s);
    Course *course = &board->course;
    board_course_from(board, from, course);
    spans_append_way(&course->spans, path, stand.plan_s, end_s);
    for (cue = first; cue < end && cue->s + cue->retrace < end_s + SAME_PLACE; cue++)
        copy_cue(course, *cue, shift);

    Hop hop = hop_of_walk(&walk, end_s);
    hop.gate_s += shift;
    hop.clear_s += shift;
    hop.roomy_s += shift;
    hop.planned = hop.on_route = true;
    return hop_add(board, from, course, hop, end_s);
}

HopId hop_to_turnout(Board *board, StandId from) {
    const Network *network = &board->railway->network;
    Course *course = &board->course;
    board_course_from(board, from, course);
    if (network_track(network, course_end(course).track)->one_way) return NO_ID;
    Stride stride = stride_from(network, course_end(course));
    JunctionId first = stride.junction;
    spans_append(&course->spans, stride.span);
    for (int i = 0; i < MAX_PLAIN_JOINS && stride_carry_on(network, &stride); i++) {
        spans_append(&course->spans, stride.span);
        if (stride.junction == first) break;
    }
    return hop_add(board, from, course, (Hop){.gate_s = INFINITY}, INFINITY);
}

double hop_queue_s(const Hop *hop, Obstacle obstacle) {
    double end_s = obstacle.s - QUEUE_GAP;
    return end_s < hop->start_s + 1 || (hop->gated && end_s < hop->clear_s) ? -INFINITY : end_s;
}

HopId hop_behind(Board *board, HopId id, Obstacle obstacle) {
    Hop whole = *board_hop(board, id);
    double end_s = hop_queue_s(&whole, obstacle);
    if (end_s == -INFINITY) return NO_ID;
    Course *course = &board->course;
    board_course_from(board, whole.from, course);
    spans_append_way(&course->spans, board_way(board, whole.way), whole.start_s, end_s);
    for (uint32_t i = 0; i < whole.cues.count; i++) {
        Cue cue = board->cues.items[whole.cues.first + i];
        if (cue.s > end_s) break;
        if (cue.s + cue.retrace > end_s) return NO_ID;
        copy_cue(course, cue, 0);
    }
    double plan_s = board_stand(board, whole.from)->plan_s + (end_s - whole.start_s);
    Hop part = {.gate_s = whole.gate_s,
                .clear_s = whole.clear_s,
                .roomy_s = whole.roomy_s,
                .planned = whole.planned,
                .on_route = whole.on_route,
                .one_way = whole.one_way,
                .turnouts = whole.turnouts,
                .rank = whole.rank};
    HopId cut = hop_add(board, whole.from, course, part, whole.planned ? plan_s : INFINITY);
    board_hop(board, cut)->passing = board_hop(board, id)->passing;
    return cut;
}
