#include "core/edit/repair.h"

#include "core/edit/log.h"
#include "core/state/route.h"
#include "core/traffic/bookings.h"
#include "core/traffic/waiting.h"
#include "core/train/motion.h"

static double closed_from_s(const Span *span, const Closure *closure) {
    if (closure == NULL || span->track != closure->track) return INFINITY;
    if (closure->backward_only && span->direction == FORWARD) return INFINITY;
    Interval own = span_interval(span);
    if (own.to <= closure->part.from + LEAST_OVERLAP ||
        own.from >= closure->part.to - LEAST_OVERLAP)
        return INFINITY;
    return greater(span->start_s,
                   lesser(span_s(span, closure->part.from), span_s(span, closure->part.to)));
}

static double first_break_s(const Railway *railway, const Train *train, const Closure *closure) {
    double from_s = closure && closure->backward_only ? train_tail_s(train) : train->motion.head_s;
    Way path = WAY(&train->route.path);
    Rules rules = train_rules(railway, train, NULL);
    for (uint32_t i = way_index(path, from_s - SAME_PLACE); i < path.count; i++) {
        Span span = span_clip(&path.items[i], from_s, INFINITY);
        if (network_track(&railway->network, span.track)->lifted ||
            (rules_close_track(&rules, span.track) &&
             span_end_s(&span) > train_braking_s(train) + SAME_PLACE))
            return span.start_s;
        /* A train that faces the wrong way may still reverse where it stands. */
        bool reverses_first = train->route.cues.count > 0 &&
                              train->route.cues.items[0].kind == CUE_REVERSE &&
                              train->route.cues.items[0].s < train->motion.head_s + SAME_PLACE;
        if (reverses_first && span.start_s < train->motion.head_s - SAME_PLACE) continue;
        double s = closed_from_s(&span, closure);
        if (s < INFINITY) return s;
    }
    return INFINITY;
}

static uint32_t first_lost_cue(const Railway *railway, const Train *train) {
    for (uint32_t i = 0; i < train->route.cues.count; i++) {
        const Cue *cue = &train->route.cues.items[i];
        if (cue->stop != NO_ID && stops_get(&railway->stops, cue->stop)->lifted) return i;
    }
    return UINT32_MAX;
}

void repair_trim_path(World *world, Train *train, double s, uint32_t first_cue) {
    if (train_is_stored(train)) {
        route_drop_exit(train);
        return;
    }
    if (path_trim(&world->railway, train, s, first_cue))
        ARRAY_PUSH(&world->edits->unsettled, train->id);
    ARRAY_PUSH(&world->edits->to_review, train->id);
}

void repair_replan(World *world, Train *train) {
    planner_request(world->planner, train);
    train_refresh_status(&world->railway, world->planner, train);
}

static bool has_left_a_span(const Train *train) {
    return way_index(WAY(&train->route.path), train_tail_s(train) + SAME_PLACE) > 0;
}

/* A tick does this only now and then, so such a span may be on track that has gone. */
static void drop_spans_left(World *world, Train *train) {
    while (has_left_a_span(train)) route_drop_passed(train, 1);
    reservations_renew(&world->railway, train);
    ARRAY_PUSH(&world->edits->to_review, train->id);
}

void repair_path(World *world, TrainId id, const Closure *closure) {
    const Train *found = railway_train(&world->railway, id);
    effort_spend(world_effort(world), 1 + found->route.path.count / 8);
    if (train_is_stored(found)) return;
    if (has_left_a_span(found)) drop_spans_left(world, edit_train(world, id));
    double s = first_break_s(&world->railway, found, closure);
    uint32_t lost = first_lost_cue(&world->railway, found);
    bool ends_at_head = way_end_s(WAY(&found->route.path)) <= found->motion.head_s + SAME_PLACE;
    bool only_faces_it = closure && closure->backward_only && ends_at_head;
    if (lost == UINT32_MAX && (s == INFINITY || only_faces_it)) return;

    Train *train = edit_train(world, id);
    if (lost != UINT32_MAX) s = lesser(s, train->route.cues.items[lost].s - 2 * SAME_PLACE);
    bool before_halt = s < train->ahead.book_to_s + SAME_PLACE;
    repair_trim_path(world, train, s, lost);
    if (before_halt && !train_is_driven(train)) route_mark_broken(train);
    /* Its next route may lead back down the hill. */
    if (train->route.broken) motion_set_stalled(&train->motion, false);
    edit_on_commit(world, id, repair_replan);
}

void repair_paths(World *world, const IdList *keys, const Closure *closure) {
    IdList trains = {0};
    railway_find_paths(&world->railway, keys, &trains);
    effort_spend(world_effort(world), (int64_t)keys->count * world->railway.paths.count / 8);
    ARRAY_EACH (const TrainId, id, &trains) repair_path(world, *id, closure);
    ARRAY_FREE(&trains);
}

void repair_forget_removed_trains(World *world) {
    Railway *railway = &world->railway;
    IdList waiters = {0};
    ARRAY_EACH (const RemovedTrain, removed, &world->edits->removed_trains) {
        waiters_release(railway, removed->id, &waiters);
        ARRAY_EACH (const TrainId, id, &waiters)
            train_refresh_status(railway, world->planner, railway_train(railway, *id));
        if (removed->was_parked) planner_reconsider(world->planner, railway, false);
    }
    ARRAY_FREE(&waiters);
}

void repair_finish(World *world) {
    Railway *railway = &world->railway;
    ARRAY_EACH (const TrainId, id, &world->edits->unsettled) {
        if (world_thing(world, KIND_TRAIN, *id))
            bookings_settle(railway, railway_train(railway, *id));
    }
    IdList *to_review = &world->edits->to_review;
    id_list_sort_unique(to_review);
    ARRAY_EACH (const TrainId, id, to_review) {
        Train *train = railway_train(railway, *id);
        if (train->thing.id == NULL || train_is_stored(train)) continue;
        bool had_turnouts = train->motion.turnouts.count > 0;
        train_review(railway, train);
        /* A review notices only a new first turnout or a new count, and an edit can change any. */
        if (had_turnouts) train->changed.placement = railway_stamp(railway, train);
    }
}

void repair_review_track(World *world, TrackId id, Interval part) {
    reservations_on(&world->railway, LAYER_BOOKED, id, part, &world->edits->to_review);
}

static void find_trains_at(const Railway *railway, Layer layer, JunctionId id, IdList *trains) {
    for (int side = 0; side < 2; side++) {
        ARRAY_EACH (const Leg, leg, &network_junction(&railway->network, id)->sides[side])
            reservations_on(railway, layer, leg->track, (Interval){leg->at - 1, leg->at + 1},
                            trains);
    }
}

static void review_junction(World *world, JunctionId id) {
    find_trains_at(&world->railway, LAYER_BOOKED, id, &world->edits->to_review);
}

void repair_find_trains_at_junctions(const World *world, TrackId id, IdList *trains) {
    ARRAY_EACH (const Mark, mark, &network_track(&world->railway.network, id)->marks)
        find_trains_at(&world->railway, LAYER_BOOKED, mark->junction, trains);
}

void repair_review_changes(World *world, uint32_t first) {
    for (uint32_t i = first; i < world->changes.count; i++) {
        const Change *change = &world->changes.items[i];
        if (change->kind == KIND_JUNCTION && !change->removed) review_junction(world, change->id);
    }
}

void railway_discard_train(Railway *railway, Train *train) {
    reservations_drop_behind(railway, train, INFINITY);
    railway_count_train(railway, train, -1);
    railway->parked_count -= !train->active;
    railway->cruising.items[train->id] = false;
    registry_unlist(&railway->train_registry, &train->thing);
    train_free(train);
    thing_free(&train->thing);
}

void railway_restore_train(Railway *railway, const Train *copy) {
    Train *train = railway_train(railway, copy->id);
    *train = *copy;
    train->traffic.first_reservation = NO_ID;
    registry_relist(&railway->train_registry, &train->thing, train->id);
    railway->parked_count += !train->active;
    railway_count_train(railway, train, 1);
    railway_wake(railway, train);
    path_index_put(&railway->paths, train);
    if (!train_is_stored(train)) reservations_renew(railway, train);
}

static bool is_committed_to(const Train *train, TrackId id, Interval part) {
    double from_s = train_tail_s(train), to_s = train_braking_s(train);
    ARRAY_EACH (const Span, span, &train->route.path) {
        if (span->start_s > to_s) break;
        if (span->track != id || span_end_s(span) < from_s) continue;
        Span used = span_clip(span, from_s, to_s);
        Interval own = span_interval(&used);
        if (lesser(own.to, part.to) - greater(own.from, part.from) > LEAST_OVERLAP) return true;
    }
    return false;
}

/* Reservations leave out slivers, so they only say which paths to look at. */
const Train *train_committed_to(const World *world, TrackId id, Interval part) {
    const Railway *railway = &world->railway;
    Interval around = {part.from - 1, part.to + 1};
    IdList trains = {0};
    reservations_on(railway, LAYER_COMMITTED, id, around, &trains);
    ARRAY_EACH (const Mark, mark, &network_track(&railway->network, id)->marks) {
        if (mark->at >= around.from && mark->at <= around.to)
            find_trains_at(railway, LAYER_COMMITTED, mark->junction, &trains);
    }
    id_list_sort_unique(&trains);
    const Train *first = NULL;
    for (uint32_t i = 0; i < trains.count && first == NULL; i++) {
        const Train *train = railway_train(railway, trains.items[i]);
        if (is_committed_to(train, id, part)) first = train;
    }
    ARRAY_FREE(&trains);
    return first;
}

bool check_depot_is_empty(const World *world, StopId id, const char *path, RailError *error) {
    if (railway_stop_use(&world->railway, id).stored == 0) return true;
    const Train *train = world->railway.trains.items;
    while (train->thing.id == NULL || train->orders.depot != id) train++;
    return fail_occupied(error, train, path, "is stored in the depot there");
}
