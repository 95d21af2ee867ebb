#include "core/state/route.h"

#include "core/base/assert.h"

void route_start(Railway *railway, Train *train, Spans body) {
    ARRAY_FREE(&train->route.path);
    train->route.path = body;
    train->route.cues.count = 0;
    railway_path_changed(railway, train);
}

void route_truncate(Railway *railway, Train *train, double s, uint32_t first_cue) {
    ASSERT(first_cue <= train->route.cues.count);
    train->route.cues.count = first_cue;
    spans_truncate(&train->route.path, s);
    railway_path_changed(railway, train);
}

void route_drop_passed(Train *train, uint32_t spans) {
    Spans *path = &train->route.path;
    ASSERT(spans < path->count);
    path->count -= spans;
    if (spans > 0) memmove(path->items, path->items + spans, path->count * sizeof(Span));
}

void route_add_reversal(Railway *railway, Train *train) {
    const Motion *motion = &train->motion;
    ASSERT(motion->speed == 0 && train->route.cues.count == 0);
    Cue cue = {motion->head_s, CUE_REVERSE, 0, NO_ID, motion->body_length};
    /* The path doubles back at its end, which the head may overhang. */
    double overhang = motion->head_s - way_end_s(WAY(&train->route.path));
    if (overhang > 4 * SAME_PLACE && overhang < motion->body_length) {
        cue.s -= overhang;
        cue.retrace -= overhang;
    }
    ARRAY_PUSH(&train->route.cues, cue);
    spans_append_retrace(&train->route.path, cue.retrace);
    railway_path_changed(railway, train);
}

void route_continue(Railway *railway, Train *train, double from_s, uint32_t first_cue, Way way,
                    double to_s, const Cue *cues, uint32_t cue_count) {
    Route *route = &train->route;
    ASSERT(route->path.count > 0 && first_cue <= route->cues.count);
    spans_truncate(&route->path, from_s);
    /* Cutting drops a last sliver, which a reversal there needs to double back over. */
    double end_s = greater(way_end_s(WAY(&route->path)), from_s - 2 * SAME_PLACE);
    spans_append_way(&route->path, way, lesser(end_s, from_s), to_s);
    route->cues.count = first_cue;
    for (uint32_t i = 0; i < cue_count; i++) ARRAY_PUSH(&route->cues, cues[i]);
    railway_path_changed(railway, train);
}

void route_extend(Railway *railway, Train *train, Way way) {
    ARRAY_EACH (const Span, span, &way) spans_append(&train->route.path, *span);
    railway_path_changed(railway, train);
}

void route_restore(Railway *railway, Train *train, Way path, const Cue *cues, uint32_t cue_count) {
    Route *route = &train->route;
    ASSERT(path.count > 0);
    route->path.count = route->cues.count = 0;
    for (uint32_t i = 0; i < path.count; i++) ARRAY_PUSH(&route->path, path.items[i]);
    for (uint32_t i = 0; i < cue_count; i++) ARRAY_PUSH(&route->cues, cues[i]);
    railway_path_changed(railway, train);
}

void route_insert_waypoint(Train *train, uint32_t index, Cue cue) {
    ASSERT(cue.kind == CUE_VIA && index <= train->route.cues.count);
    ARRAY_INSERT(&train->route.cues, index, cue);
}

Cue route_take_cue(Train *train) {
    ASSERT(train->route.cues.count > 0);
    Cue cue = train->route.cues.items[0];
    ARRAY_REMOVE(&train->route.cues, 0);
    return cue;
}

void route_set_exit(Railway *railway, Train *train, Way way, double to_s, const Cue *cues,
                    uint32_t cue_count) {
    ASSERT(train_is_stored(train));
    Exit *exit = &train->route.exit;
    route_drop_exit(train);
    spans_append_way(&exit->path, way, -INFINITY, to_s);
    StopId destination = NO_ID;
    for (uint32_t i = 0; i < cue_count; i++) {
        ARRAY_PUSH(&exit->cues, cues[i]);
        if (cues[i].kind == CUE_HALT && destination == NO_ID) destination = cues[i].stop;
    }
    if (destination != NO_ID) railway_set_destination(railway, train, destination);
}

void route_drop_exit(Train *train) {
    train->route.exit.path.count = train->route.exit.cues.count = 0;
}

void route_lay_exit(Train *train) {
    Route *route = &train->route;
    ASSERT(train_is_stored(train) && route->path.count == 0 && route->exit.path.count > 0);
    ARRAY_EACH (const Span, span, &route->exit.path) ARRAY_PUSH(&route->path, *span);
    ARRAY_EACH (const Cue, cue, &route->exit.cues) ARRAY_PUSH(&route->cues, *cue);
}

void route_clear(Train *train) {
    train->route.path.count = train->route.cues.count = 0;
}

void route_mark_broken(Train *train) {
    train->route.broken = true;
}

void route_mark_cut(Train *train, bool is_cut) {
    train->route.is_cut = is_cut;
}

static void free_spare_spans(Spans *spans, uint32_t least) {
    uint32_t wanted = spans->count > least ? spans->count : least;
    if (spans->capacity / 2 <= wanted) return;
    spans->items = memory_resize(spans->items, wanted, sizeof *spans->items);
    spans->capacity = wanted;
}

void route_free_spare_room(Train *train, uint32_t least) {
    free_spare_spans(&train->route.path, least);
    free_spare_spans(&train->route.exit.path, least);
}

void route_set_obstacle(Railway *railway, Train *train, Why why) {
    if (why_set(&train->route.obstacle, why)) train->changed.status = railway_stamp(railway, train);
}

void route_mark_unreachable(Railway *railway, Train *train, Why why) {
    railway_set_destination(railway, train, NO_ID);
    route_stop_awaiting_place(railway, train);
    train->route.awaits_partner = false;
    route_set_obstacle(railway, train, why);
    if (train->route.unreachable) return;
    train->route.unreachable = true;
    Event event = railway_event(railway, EVENT_NO_ROUTE, train, NULL);
    why_set(&event.why, why);
    events_add(&railway->events, event);
}

void route_set_at_end_of_line(Train *train, bool at_end) {
    ASSERT(train_is_driven(train));
    train->route.unreachable = at_end;
}

void route_mark_reachable(Railway *railway, Train *train) {
    train->route.unreachable = train->route.awaits_partner = false;
    route_set_obstacle(railway, train, (Why){0});
}

void route_forget_troubles(Railway *railway, Train *train) {
    train->route.broken = false;
    route_mark_reachable(railway, train);
}

void route_await_place(Railway *railway, Train *train) {
    railway_set_destination(railway, train, NO_ID);
    if (train->route.awaits_place) return;
    train->route.awaits_place = true;
    train->changed.status = railway_stamp(railway, train);
    railway->places_shared_out = false;
    railway_wake(railway, train);
}

void route_stop_awaiting_place(Railway *railway, Train *train) {
    if (train->route.awaits_place) train->changed.status = railway_stamp(railway, train);
    train->route.awaits_place = false;
}

void route_await_partner(Railway *railway, Train *train) {
    route_mark_reachable(railway, train);
    train->route.awaits_partner = true;
}

void route_delay_place(Railway *railway, Train *train, uint64_t tick) {
    train->route.place_retry_tick = tick;
    if (tick == 0 && train->route.awaits_place) railway->places_shared_out = false;
    railway_wake(railway, train);
}
