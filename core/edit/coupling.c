/* Commands that make one train of two, and two of one. */
#include "core/base/assert.h"
#include "core/base/limits.h"
#include "core/dispatch/on_sight.h"
#include "core/edit/repair.h"
#include "core/edit/trains.h"
#include "core/route/placement.h"
#include "core/state/orders.h"
#include "core/state/route.h"
#include "core/track/continuity.h"
#include "core/traffic/waiting.h"
#include "core/train/motion.h"

/* It keeps its orders, and finds its way afresh. */
static void start_again(World *world, Train *train) {
    route_forget_troubles(&world->railway, train);
    motion_set_stalled(&train->motion, false);
    train_end_refusal(&world->railway, train);
    train_stop_waiting(train);
    repair_trim_path(world, train, INFINITY, UINT32_MAX);
    edit_on_commit(world, train->id, repair_replan);
    edit_note(world, KIND_TRAIN, train->id);
}

/* Uncoupling */

/* Where the first `count` cars from the head end. */
static double coupler_s(const Train *train, uint32_t count) {
    const Car *car = consist_car(&train->stock.consist, train->motion.reversed, count - 1);
    const Bogie *bogie = &train->motion.bogies[2 * count - 1];
    return train->motion.head_s - bogie_behind(bogie) - (car->length - car->bogie_spacing) / 2;
}

static bool check_uncoupling(const Railway *railway, const Train *train, Uncoupling how,
                             RailError *error) {
    uint32_t count = train->stock.consist.cars.count;
    if (how.front_cars >= count)
        return rail_fail(error, RAIL_INVALID_PARAMS, "after_car",
                         "train \"%s\" has no car after car %u: its last is car %u",
                         train->thing.id->chars, how.front_cars - 1, count - 1);
    if (train->motion.speed > 0)
        return fail_occupied(error, train, "train",
                             "is moving; it can be uncoupled only while it stands");
    return registry_check_name(&railway->train_registry, how.name, error) &&
           trains_have_room(railway, error);
}

/* Both trains have their cars already. `leading` has the old head. */
static void stand_apart(World *world, Train *leading, Train *trailing, const Spans bodies[2],
                        const double heads_s[2]) {
    motion_move_head(&leading->motion, heads_s[0]);
    motion_move_head(&trailing->motion, heads_s[1]);
    edit_stand_train(world, leading, bodies[0]);
    edit_stand_train(world, trailing, bodies[1]);
}

bool world_uncouple(World *world, TrainId id, Uncoupling how, TrainId *added, RailError *error) {
    Railway *railway = &world->railway;
    const Train *whole = railway_train(railway, id);
    Stock parts[2];
    if (!check_uncoupling(railway, whole, how, error) ||
        !stock_split(&whole->stock, how.front_cars, parts, error))
        return false;
    edit_begin(world);
    edit_train(world, id);
    bool reversed = whole->motion.reversed, stored = train_is_stored(whole);
    Spans bodies[2] = {0};
    double heads_s[2] = {whole->motion.head_s, 0};
    if (!stored) {
        heads_s[1] = coupler_s(whole, parts[reversed].consist.cars.count);
        bodies[0] = train_rails_between(whole, heads_s[1], heads_s[0]);
        bodies[1] = train_rails_between(whole, train_tail_s(whole), heads_s[1]);
    }

    Train made = train_blank(NO_ID);
    made.stock = parts[!how.keeps_rear];
    made.motion.reversed = reversed;
    Label label = {how.name, whole->thing.owner ? whole->thing.owner->chars : NULL, NULL};
    Train *rest = edit_add_train(world, label, made), *train = railway_train(railway, id);
    *added = rest->id;
    edit_restock_train(world, train, parts[how.keeps_rear]);
    if (stored) {
        edit_store_train(world, rest, train->orders.depot, train->orders.exit_direction);
    } else {
        bool leads = reversed == how.keeps_rear;
        stand_apart(world, leads ? train : rest, leads ? rest : train, bodies, heads_s);
    }
    if (train->stock.unpowered) world_set_powered(world, id, false, error);
    start_again(world, train);
    edit_report(world, EVENT_UNCOUPLED, train, rest->thing.id);
    return edit_finish(world);
}

/* Coupling */

static bool check_stands(const Train *train, const char *path, RailError *error) {
    if (train->motion.speed == 0 && !train_is_stored(train)) return true;
    return rail_fail(error, RAIL_DOES_NOT_FIT, path, "train \"%s\" is %s", train->thing.id->chars,
                     train_is_stored(train) ? "stored in a depot" : "moving");
}

/* Cars will move into the gap, so only the trains in line with these two may be near it. */
static const Train *train_in_gap(const Railway *railway, const Train *train, const Train *other,
                                 const Approach *approach) {
    Way gap = WAY(&approach->way);
    double from_s = LENGTH_ROUNDING, to_s = approach->gap - LENGTH_ROUNDING;
    TrainId found = train_on_rails(railway, LAYER_COMMITTED, train->id, gap, from_s, to_s);
    if (found == other->id) found = NO_ID;
    Contacts near = {0};
    ReservationQuery committed = {.layer = LAYER_COMMITTED, .self = train->id, .body = true};
    reservations_near(railway, committed, gap, from_s, to_s, &near);
    for (uint32_t i = 0; i < near.count && found == NO_ID; i++) {
        const Train *third = railway_train(railway, near.items[i].train);
        if (third != other &&
            (third->motion.speed > 0 || !(trains_are_in_line(&railway->network, train, third) ||
                                          trains_are_in_line(&railway->network, other, third))))
            found = third->id;
    }
    ARRAY_FREE(&near);
    return found == NO_ID ? NULL : railway_train(railway, found);
}

static bool find_gap(const Railway *railway, const Train *train, const Train *other,
                     Approach *approach, RailError *error) {
    if (train == other)
        return rail_fail(error, RAIL_INVALID_PARAMS, "other", "a train cannot couple to itself");
    if (!check_stands(train, "train", error) || !check_stands(other, "other", error)) return false;
    if (!approach_from_either_end(&railway->network, train, other, MAX_COUPLING_GAP, approach))
        return rail_fail(
            error, RAIL_DOES_NOT_FIT, "other",
            "no ends of \"%s\" and \"%s\" are within %g m of each other along the track",
            train->thing.id->chars, other->thing.id->chars, MAX_COUPLING_GAP);
    const Train *between = train_in_gap(railway, train, other, approach);
    if (between == NULL) return true;
    ARRAY_FREE(&approach->way);
    return fail_occupied(error, between, "other",
                         "is between them, or cannot stop short of the gap");
}

static void append_turned(Spans *spans, Way way) {
    for (uint32_t i = way.count; i-- > 0;) spans_append(spans, span_reversed(&way.items[i]));
}

/* Ends that were measured from different heads may overlap, or fall a sliver short. */
static void append_overlapping(Spans *spans, Way way) {
    ASSERT(spans->count > 0 && way.count > 0);
    const Span *first = way.items;
    double end_s = way_end_s(WAY(spans));
    for (uint32_t i = spans->count;
         i-- > 0 && span_end_s(&spans->items[i]) > end_s - 2 * JOIN_SLACK;) {
        Span *span = &spans->items[i];
        double s = span_s(span, first->from);
        bool is_last = i + 1 == spans->count;
        if (span->track != first->track || span->direction != first->direction ||
            s < greater(span->start_s, end_s - 2 * JOIN_SLACK) - SAME_PLACE ||
            s > span_end_s(span) + (is_last ? JOIN_SLACK : SAME_PLACE))
            continue;
        span->to = first->from;
        spans->count = i + 1;
        break;
    }
    ARRAY_EACH (const Span, span, &way) spans_append(spans, *span);
}

/* The rails under a train, in the order that leads to that end. */
static Spans rails_towards(const Train *train, TrainEnd end) {
    Spans body = train_rails_between(train, train_tail_s(train), train->motion.head_s),
          turned = {0};
    if (end == END_HEAD) return body;
    append_turned(&turned, WAY(&body));
    ARRAY_FREE(&body);
    return turned;
}

/* The rails under both trains and between them, the way that the first one faces. */
static Spans rails_of_both(const Train *train, const Train *other, const Approach *approach) {
    Spans outwards = rails_towards(train, approach->own);
    Spans beyond = rails_towards(other, approach->other == END_HEAD ? END_TAIL : END_HEAD);
    if (approach->way.count > 0) append_overlapping(&outwards, WAY(&approach->way));
    append_overlapping(&outwards, WAY(&beyond));
    ARRAY_FREE(&beyond);
    if (approach->own == END_HEAD) return outwards;
    Spans inwards = {0};
    append_turned(&inwards, WAY(&outwards));
    ARRAY_FREE(&outwards);
    return inwards;
}

/* The cars that lead stay where they are, and the others close the gap. */
static bool join(World *world, TrainId id, const Train *other, const Approach *approach,
                 RailError *error) {
    Railway *railway = &world->railway;
    const Train *own = railway_train(railway, id);
    bool before = (approach->own == END_HEAD) != own->motion.reversed;
    bool by_its_first = (approach->other == END_HEAD) != other->motion.reversed;
    Stock stock;
    if (!stock_join(&own->stock, &other->stock, before, before == by_its_first, &stock, error))
        return false;
    double head_s = own->motion.head_s;
    if (approach->own == END_HEAD) head_s += approach->gap + other->motion.body_length;
    Spans rails = rails_of_both(own, other, approach), body = {0};
    bool placed = (way_is_unbroken(&railway->network, WAY(&rails)) ||
                   rail_fail(error, RAIL_DOES_NOT_FIT, "other",
                             "their ends lie on different legs of a turnout")) &&
                  place_body(&railway->network, &stock.consist, own->motion.reversed, WAY(&rails),
                             head_s, world_effort(world), &body, error);
    ARRAY_FREE(&rails);
    if (!placed) {
        stock_free(&stock);
        return false;
    }
    Train *train = edit_train(world, id);
    edit_restock_train(world, train, stock);
    if (!stock.performance.can_reverse) orders_set_reversing(&train->orders, false);
    motion_move_head(&train->motion, head_s);
    orders_note_coupling(railway, train, other->thing.id);
    edit_stand_train(world, train, body);
    edit_report(world, EVENT_COUPLED, train, other->thing.id);
    edit_remove_train(world, other->id, false);
    start_again(world, train);
    return true;
}

bool world_couple(World *world, TrainId id, TrainId other, RailError *error) {
    const Railway *railway = &world->railway;
    Approach approach;
    if (!find_gap(railway, railway_train(railway, id), railway_train(railway, other), &approach,
                  error))
        return false;
    edit_begin(world);
    bool joined = join(world, id, railway_train(railway, other), &approach, error);
    ARRAY_FREE(&approach.way);
    return joined ? edit_finish(world) : edit_abandon(world);
}
