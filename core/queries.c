/* Questions about a world that change nothing in it. */
#include "core/dispatch/planner.h"
#include "core/traffic/contacts.h"
#include "core/train/ahead.h"
#include "core/world_state.h"

/* Limits that change and change back are skipped, up to this many. */
#define MAX_LIMITS_READ 64

static void add_spans(RouteReport *route, Way way, double from_s, double to_s) {
    spans_append_way(&route->spans, way, from_s, to_s);
    route->length += greater(0, to_s - from_s);
}

/* Adds what the head runs over from `from_s`, as far as the first halt or `to_s`. */
static void add_run(RouteReport *route, Way way, const Cues *cues, double from_s, double to_s) {
    ARRAY_EACH (const Cue, cue, cues) {
        if (cue->kind == CUE_HALT) {
            route->stop = cue->stop;
            to_s = cue->s;
            break;
        }
        if (cue->kind != CUE_REVERSE) continue;
        add_spans(route, way, from_s, cue->s);
        from_s = cue->s + cue->retrace;
        route->reversals++;
    }
    add_spans(route, way, from_s, to_s);
}

bool world_find_route(World *world, TrainId id, OrderKind kind, const char *target,
                      RouteReport *route, RailError *error) {
    const Railway *railway = &world->railway;
    const Train *train = railway_train(railway, id);
    Drafts *drafts = &world->planner->drafts;
    Rules rules = train_rules(railway, train, NULL);
    Order order = {.kind = kind, .target = text_new(target)};
    targets_clear(&drafts->search.targets);
    targets_add(&drafts->search.targets, &railway->stops, &rules, &order, 0);
    text_release(order.target);

    double start_s = train_braking_s(train);
    train_course_at(train, &railway->network, start_s, &drafts->start);
    search_begin(&drafts->search, &rules, &drafts->start, train->motion.speed == 0);
    drafts->searches++;
    *route = (RouteReport){.stop = NO_ID};
    const Course *course = &drafts->best;
    if (!search_next(&drafts->search, &drafts->best)) {
        return rail_fail(error, RAIL_NO_ROUTE, kind == ORDER_STATION ? "station" : "stop",
                         "train \"%s\" has no route to \"%s\"", train->thing.id->chars, target);
    }
    add_spans(route, WAY(&train->route.path), train->motion.head_s, start_s);
    add_run(route, WAY(&course->spans), &course->cues, start_s, course_end_s(course));
    return true;
}

void world_get_route(const World *world, TrainId id, RouteReport *route) {
    const Train *train = railway_train(&world->railway, id);
    *route = (RouteReport){.stop = NO_ID};
    add_run(route, WAY(&train->route.path), &train->route.cues, train->motion.head_s,
            way_end_s(WAY(&train->route.path)));
}

Outlook world_outlook(const World *world, TrainId id) {
    const Railway *railway = &world->railway;
    const Train *train = railway_train(railway, id);
    double lateral = railway->settings.lateral_acceleration;
    double end_s = lesser(train->ahead.halt_s, way_end_s(WAY(&train->route.path)));
    Outlook outlook = {.limit = train->stock.performance.max_speed};
    outlook.authority = greater(0, lesser(train->traffic.claim_s, end_s) - train->motion.head_s);
    ReservationQuery others = {.layer = LAYER_BOOKED, .self = id};
    Contact ahead = reservations_nearest(railway, others, WAY(&train->route.path),
                                         train->traffic.claim_s, end_s);
    outlook.authority = greater(outlook.authority, lesser(ahead.s, end_s) - train->motion.head_s);

    double s = train_tail_s(train), head_limit = 0;
    for (int i = 0; i < MAX_LIMITS_READ && s < end_s; i++) {
        LimitAhead found = train_limit_at(train, &railway->network, lateral, s + SAME_PLACE, end_s);
        if (s <= train->motion.head_s) {
            outlook.limit = lesser(outlook.limit, head_limit = found.limit);
        } else if (found.limit != head_limit) {
            outlook.next_limit = found.limit;
            outlook.next_limit_distance = s - train->motion.head_s;
            break;
        }
        s = found.change_s + (found.change_s > end_s - SAME_PLACE ? SAME_PLACE : 0);
    }
    return outlook;
}

/* A long straight may run far beyond the box. */
static Interval part_near(const Piece *piece, Box box) {
    Interval part = {0, piece->shape.length};
    if (piece->shape.radius == 0) {
        bool east = piece->start_cos >= 0, north = piece->start_sin >= 0;
        part.from =
            piece_nearest(piece, east ? box.min_x : box.max_x, north ? box.min_y : box.max_y);
        part.to = piece_nearest(piece, east ? box.max_x : box.min_x, north ? box.max_y : box.min_y);
    }
    return (Interval){piece->start_at + part.from - SAME_PLACE,
                      piece->start_at + part.to + SAME_PLACE};
}

void world_trains_in(const World *world, Box box, PieceRefs *pieces, IdList *found) {
    const Railway *railway = &world->railway;
    network_pieces_in(&railway->network, box, pieces);
    found->count = 0;
    ARRAY_EACH (const PieceRef, ref, pieces) {
        const Piece *piece =
            &network_track(&railway->network, ref->track)->pieces.items[ref->piece];
        reservations_on(railway, LAYER_COMMITTED, ref->track, part_near(piece, box), found);
    }
    id_list_sort_unique(found);
    uint32_t kept = 0;
    ARRAY_EACH (const TrainId, id, found) {
        if (train_reaches(railway_train(railway, *id), &railway->network, box))
            found->items[kept++] = *id;
    }
    found->count = kept;
}
