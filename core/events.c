#include "core/events.h"

#include "core/base/limits.h"

void event_free(Event *event) {
    text_release(event->train);
    text_release(event->stop);
    text_release(event->why.track);
    for (uint32_t i = 0; i < event->trains.count; i++) text_release(event->trains.items[i]);
    ARRAY_FREE(&event->trains);
}

void events_add(Events *events, Event event) {
    events->last_seq++;
    if (events->ring.count < MAX_EVENTS_KEPT) {
        ARRAY_PUSH(&events->ring, event);
        return;
    }
    event_free(&events->ring.items[events->oldest]);
    events->ring.items[events->oldest] = event;
    events->oldest = (events->oldest + 1) % MAX_EVENTS_KEPT;
}

static Event *event_by_age(const Events *events, uint64_t younger_than_oldest) {
    return &events->ring.items[(events->oldest + younger_than_oldest) % events->ring.count];
}

const Event *events_get(const Events *events, uint64_t seq) {
    return event_by_age(events, seq - events_first_seq(events));
}

void events_free(Events *events) {
    ARRAY_EACH (Event, event, &events->ring) event_free(event);
    ARRAY_FREE(&events->ring);
    record_cache_free(&events->saved);
}

enum { EVENT_TAG_ORDER = 1, EVENT_TAG_WHY };

static void event_code(Event *event, Codec *codec) {
    CODEC_ENUM(codec, "event type", &event->type, EVENT_TYPE_COUNT - 1);
    codec_u64(codec, "event tick", &event->tick, MAX_COUNTER);
    codec_text(codec, "event train", &event->train, MAX_ID_BYTES);
    codec_text(codec, "event stop", &event->stop, MAX_ID_BYTES);
    CODEC_ARRAY(codec, "event trains", &event->trains, MAX_TRAINS);
    for (uint32_t i = 0; i < event->trains.count; i++) {
        codec_text(codec, "event trains", &event->trains.items[i], MAX_ID_BYTES);
        codec_require(codec, event->trains.items[i] != NULL, "event trains");
    }
    codec_require(codec, (event->train == NULL) == (event->type == EVENT_DEADLOCK), "event train");
    codec_f64(codec, "event x", &event->x, -2 * MAX_COORDINATE, 2 * MAX_COORDINATE);
    codec_f64(codec, "event y", &event->y, -2 * MAX_COORDINATE, 2 * MAX_COORDINATE);
    if (codec_tagged(codec, EVENT_TAG_ORDER, event->order_number > 0))
        codec_u32(codec, "event order", &event->order_number, MAX_ORDERS);
    if (codec_tagged(codec, EVENT_TAG_WHY, event->why.cause != CAUSE_NONE))
        why_code(&event->why, codec);
    codec_end_record(codec);
}

static void write_event(void *table, uint64_t seq, Codec *codec) {
    const Events *events = table;
    event_code(event_by_age(events, seq - events_first_seq(events)), codec);
}

/* An event never changes, so a run is known by its numbers. */
static void write_events(Events *events, Codec *codec) {
    enum { MOST_RUNS = MAX_EVENTS_KEPT / RECORDS_IN_A_RUN + 2 };
    for (uint64_t first = events_first_seq(events), end; first <= events->last_seq; first = end) {
        uint64_t number = first / RECORDS_IN_A_RUN;
        end = (number + 1) * RECORDS_IN_A_RUN;
        if (end > events->last_seq) end = events->last_seq + 1;
        RecordRun run = {write_event,
                         events,
                         first,
                         end,
                         (uint32_t)(number % MOST_RUNS),
                         first * RECORDS_IN_A_RUN + (end - first - 1)};
        record_cache_write(&events->saved, &run, codec);
    }
}

void events_code(Events *events, Codec *codec) {
    CODEC_ARRAY(codec, "events", &events->ring, MAX_EVENTS_KEPT);
    codec_require(codec, events->ring.count <= events->last_seq, "events");
    if (codec_reading(codec)) {
        ARRAY_EACH (Event, event, &events->ring) event_code(event, codec);
    } else {
        write_events(events, codec);
    }
}
