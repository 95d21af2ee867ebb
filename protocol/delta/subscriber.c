#include "protocol/delta/subscriber.h"

#include "core/base/memory.h"
#include "protocol/delta/region.h"
#include "protocol/json/write.h"
#include "protocol/state/encode.h"

static const World *world_of(const Subscriber *subscriber) {
    return subscriber->publisher->world;
}

static void start_watching(Publisher *publisher, Detail detail) {
    if (publisher->watching[detail]++ > 0 || detail != DETAIL_MOTION) return;
    publisher->stale = publisher->forecasts_stale = true;
}

static void detach(Subscriber *subscriber) {
    Publisher *publisher = subscriber->publisher;
    if (publisher == NULL) return;
    publisher->watching[subscriber->interest.detail]--;
    publisher->watching_positions -= subscriber->interest.positions;
    Subscriber *last = publisher->subscribers.items[--publisher->subscribers.count];
    publisher->subscribers.items[subscriber->index] = last;
    last->index = subscriber->index;
    if (publisher->subscribers.count == 0) publisher_free(publisher);
}

void subscriber_attach(Subscriber *subscriber, Publisher *publisher) {
    detach(subscriber);
    subscriber->publisher = publisher;
    subscriber->index = publisher->subscribers.count;
    ARRAY_PUSH(&publisher->subscribers, subscriber);
    start_watching(publisher, subscriber->interest.detail);
    publisher->watching_positions += subscriber->interest.positions;
    subscriber->event_seq = world_events(world_of(subscriber))->last_seq;
    subscriber_restart(subscriber);
}

Subscriber *subscriber_create(Publisher *publisher) {
    Subscriber *subscriber = memory_new(1, sizeof *subscriber);
    subscriber->interest = (Interest){.detail = DETAIL_EVENTS, .every = 1};
    subscriber_attach(subscriber, publisher);
    return subscriber;
}

void subscriber_free(Subscriber *subscriber) {
    if (subscriber == NULL) return;
    detach(subscriber);
    for (Kind kind = 0; kind < KIND_COUNT; kind++) ARRAY_FREE(&subscriber->shown[kind]);
    ARRAY_FREE(&subscriber->near);
    free(subscriber);
}

void subscriber_restart(Subscriber *subscriber) {
    subscriber->starting = subscriber->moved = true;
    subscriber->listed = false;
    subscriber->edits_seen = publisher_edit_count(subscriber->publisher);
    subscriber->near_until = -1;
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        subscriber->shown[kind].count = 0;
        subscriber->serials[kind] = 0;
    }
}

void subscriber_set_interest(Subscriber *subscriber, Interest interest) {
    Interest old = subscriber->interest;
    subscriber->interest = interest;
    subscriber->moved |= interest.bounded || old.bounded;
    subscriber->near_until = -1;
    if (interest.detail == old.detail && interest.positions == old.positions) return;
    subscriber->publisher->watching_positions += (uint32_t)(interest.positions - old.positions);
    subscriber->publisher->watching[old.detail]--;
    start_watching(subscriber->publisher, interest.detail);
    subscriber_restart(subscriber);
}

bool subscriber_rewind(Subscriber *subscriber, uint64_t seq) {
    const Events *events = world_events(world_of(subscriber));
    uint64_t earliest = events_first_seq(events) - 1;
    subscriber->event_seq = seq < earliest           ? earliest
                            : seq > events->last_seq ? events->last_seq
                                                     : seq;
    return subscriber->event_seq == seq;
}

bool subscriber_is_lost(const Subscriber *subscriber) {
    return subscriber->event_seq + 1 < events_first_seq(world_events(world_of(subscriber)));
}

static bool clock_changed(const Subscriber *subscriber) {
    ShownClock clock = subscriber->publisher->clock;
    return clock.paused != subscriber->clock.paused || clock.speed != subscriber->clock.speed;
}

static void write_header(Subscriber *subscriber, Parts *parts) {
    const World *world = world_of(subscriber);
    if (subscriber->starting && (parts->has_patch || subscriber->has_mirror)) {
        json_put_bool(parts_header(parts), "reset", true);
    }
    if (subscriber->starting || clock_changed(subscriber)) {
        Buffer *out = parts_header(parts);
        subscriber->clock = subscriber->publisher->clock;
        json_put_raw(out, "clock", "{");
        json_put_bool(out, "paused", subscriber->clock.paused);
        json_put_fixed(out, "speed", subscriber->clock.speed, JSON_MAX_DECIMALS);
        json_put_integer(out, "tick_rate", world_tick_rate(world));
        json_raw(out, "}");
    }
    if (subscriber->starting || !settings_equal(&subscriber->settings, world_settings(world))) {
        Buffer *out = parts_header(parts);
        subscriber->settings = *world_settings(world);
        json_put_raw(out, "settings", "{"), encode_settings(out, world_settings(world)),
            json_raw(out, "}");
    }
}

/* A removed train cannot be asked where it reaches, but this delta has just nulled it. */
static bool was_just_nulled(const Subscriber *subscriber, const Event *event) {
    if (event->type != EVENT_REMOVED || subscriber->interest.detail == DETAIL_EVENTS) return false;
    ARRAY_EACH (Text *const, name, &subscriber->publisher->scratch.gone) {
        if (*name == event->train) return true;
    }
    return false;
}

static void write_events(Subscriber *subscriber, Parts *parts) {
    const Events *events = world_events(world_of(subscriber));
    const Interest *interest = &subscriber->interest;
    while (subscriber->event_seq < events->last_seq) {
        const Event *event = events_get(events, ++subscriber->event_seq);
        if (interest->bounded &&
            !region_holds_event(world_of(subscriber), interest->region, event) &&
            !was_just_nulled(subscriber, event)) {
            continue;
        }
        Buffer *out = parts_begin_item(parts, SECTION_EVENTS);
        json_raw(out, "{"), encode_event(out, events, subscriber->event_seq), json_raw(out, "}");
        parts_end_item(parts);
    }
}

/* Besides every Nth tick, movement goes out whenever no later tick may come to carry it. */
static bool is_movement_due(const Subscriber *subscriber) {
    const Publisher *publisher = subscriber->publisher;
    uint64_t tick = world_tick(world_of(subscriber));
    uint32_t every = subscriber->interest.every;
    bool edited = subscriber->edits_seen < publisher_edit_count(publisher);
    return every == 1 || tick / every != subscriber->movement_tick / every ||
           world_is_still(publisher->world) || clock_changed(subscriber) ||
           (edited && publisher->clock.paused);
}

static void write_patch(Subscriber *subscriber, Parts *parts, bool due) {
    Publisher *publisher = subscriber->publisher;
    for (Kind kind = 0; kind < KIND_COUNT; kind++) patch_table(subscriber, parts, kind, due);
    subscriber->listed = subscriber->interest.bounded;
    subscriber->status_edition = publisher->edition;
    if (!due) return;
    subscriber->movement_edition = publisher->edition;
    subscriber->movement_tick = parts->tick;
}

void subscriber_prepare(Subscriber *subscriber) {
    if (subscriber->interest.detail != DETAIL_EVENTS) publisher_refresh(subscriber->publisher);
}

bool subscriber_publish(Subscriber *subscriber, PublishMode mode, DeltaSink sink) {
    if (subscriber_is_lost(subscriber)) return false;
    Publisher *publisher = subscriber->publisher;
    const Interest *interest = &subscriber->interest;
    Parts parts = {.out = &publisher->scratch.part,
                   .spare = &publisher->scratch.spare,
                   .sink = sink,
                   .max_bytes = interest->max_message,
                   .tick = world_tick(world_of(subscriber)),
                   .has_patch = interest->detail != DETAIL_EVENTS};
    bool due = mode == PUBLISH_ALL || subscriber->moved || is_movement_due(subscriber);
    subscriber_prepare(subscriber);
    write_header(subscriber, &parts);
    if (parts.has_patch) write_patch(subscriber, &parts, due);
    write_events(subscriber, &parts);
    parts_finish(&parts);
    subscriber->edits_seen = publisher_edit_count(publisher);
    subscriber->starting = subscriber->moved = false;
    subscriber->has_mirror = parts.has_patch;
    return true;
}
