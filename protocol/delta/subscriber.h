/* A subscriber is a few cursors and the set of things that it has. Each delta is built from the
 * world as it is now, so one that falls behind costs nothing until it catches up. */
#pragma once

#include "protocol/delta/parts.h"
#include "protocol/delta/publisher.h"

typedef struct {
    Detail detail;
    uint32_t every;
    size_t max_message;
    bool positions; /* of turnouts */
    bool bounded;   /* by `region` */
    Box region;
} Interest;

/* A train that is in or near a region. */
typedef struct {
    TrainId id;
    double safe_odometer; /* it can neither enter nor leave before it has rolled to this */
    double safe_travel;   /* nor get that far before the publisher's `travel` is this */
} NearTrain;

struct Subscriber {
    Publisher *publisher;
    uint32_t index; /* among the publisher's subscribers */
    Interest interest;
    bool starting; /* it has been sent nothing, or must empty its mirror */
    bool moved;    /* its region has changed */
    bool has_mirror;

    /* What it has been sent. */
    uint64_t edits_seen, event_seq;
    uint64_t status_edition, movement_edition, movement_tick;
    ShownClock clock;
    Settings settings;

    /* What its mirror holds: the slots in `shown` if `listed`, else all up to `serials`. */
    bool listed;
    IdList shown[KIND_COUNT]; /* ascending */
    uint64_t serials[KIND_COUNT];

    ARRAY(NearTrain) near;
    double near_safe_travel; /* the least `safe_travel` among them */
    double near_until; /* the publisher's `travel` at which other trains could reach the region */
};

Subscriber *subscriber_create(Publisher *publisher);
/* Leaves its present publisher, if it has one, and starts afresh with this one. */
void subscriber_attach(Subscriber *subscriber, Publisher *publisher);
void subscriber_set_interest(Subscriber *subscriber, Interest interest);
/* Goes back to the events after `seq`. False if some of them are no longer kept. */
bool subscriber_rewind(Subscriber *subscriber, uint64_t seq);
/* Its next delta carries the whole state. No event is lost. */
void subscriber_restart(Subscriber *subscriber);

/* patch.c. Writes the changes to one table. `due` lets movement through. */
void patch_table(Subscriber *subscriber, Parts *parts, Kind kind, bool due);
