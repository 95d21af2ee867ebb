/* What has happened in a world lately, numbered from 1. */
#pragma once

#include "core/base/record_cache.h"
#include "core/train/why.h"

typedef enum {
    EVENT_ARRIVED,
    EVENT_DEPARTED,
    EVENT_PASSED,
    EVENT_REVERSED,
    EVENT_REROUTED,
    EVENT_NO_ROUTE,
    EVENT_DEADLOCK,
    EVENT_STALLED,
    EVENT_REMOVED,
    EVENT_DELAYED,
    EVENT_COUPLED,
    EVENT_UNCOUPLED,
    EVENT_TYPE_COUNT,
} EventType;

typedef struct {
    EventType type;
    uint64_t tick;
    Text *train; /* NULL for a deadlock */
    union {
        Text *stop;  /* for arrived, departed and passed */
        Text *other; /* for coupled and uncoupled */
    };
    uint32_t order_number; /* for the same: the index of the order plus 1, or 0 if there is none */
    Why why;               /* for no_route */
    ARRAY(Text *) trains;  /* for a deadlock */
    double x, y;           /* the head of the train, or of the first of `trains` */
} Event;

typedef struct {
    ARRAY(Event) ring; /* grows to MAX_EVENTS_KEPT */
    uint32_t oldest;   /* index in the ring */
    uint64_t last_seq;
    RecordCache saved;
} Events;

static inline bool event_names_other(const Event *event) {
    return event->type == EVENT_COUPLED || event->type == EVENT_UNCOUPLED;
}

void event_free(Event *event);

/* Takes the event's texts, and forgets the oldest event if the ring is full. */
void events_add(Events *events, Event event);

/* Above `last_seq` if none is kept. */
static inline uint64_t events_first_seq(const Events *events) {
    return events->last_seq + 1 - events->ring.count;
}

/* `seq` must be from events_first_seq to `last_seq`. */
const Event *events_get(const Events *events, uint64_t seq);
void events_free(Events *events);
void events_code(Events *events, Codec *codec);
