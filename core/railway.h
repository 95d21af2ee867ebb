/* The state that routing, traffic control and the trains all work on. */
#pragma once

#include "core/events.h"
#include "core/read.h"
#include "core/route/landmarks.h"
#include "core/route/stops.h"
#include "core/settings.h"
#include "core/track/signals.h"
#include "core/train/path_index.h"

typedef struct Reservations Reservations;

#define NEVER UINT64_MAX

/* Counts of trains. */
typedef struct {
    uint32_t bound; /* whose destination it is */
    uint32_t stored;
} StopUse;

/* A train may pass a signal, which is at `s` on its path. */
typedef struct {
    SignalId signal;
    TrainId train;
    double s;
} Leave;

typedef ARRAY(Leave) Leaves;

typedef struct {
    uint32_t tick_rate;
    double tick_seconds;
    uint64_t tick;
    uint64_t revision; /* rises with every tick and edit; not stored, and decides nothing */
    uint64_t random;
    Settings settings;
    GuestLists guests;
    Network network;
    Landmarks landmarks;
    Stops stops;
    Signals signals;
    Leaves leaves;
    ARRAY(Blades) blades;     /* by junction; it may be shorter than the table */
    Changes lineside_changes; /* of aspects and blades, within a tick or a commit; with no names */
    Registry train_registry;
    ARRAY(Train) trains; /* by id; `thing.id` is NULL in an empty slot */
    /* By train: it is moving and has enough booked, so the next tick need only advance it. This
     * saves a large world a second pass through memory. False is always right. */
    ARRAY(bool) cruising;
    Reservations *reservations; /* which trains have booked which track */
    PathIndex paths;
    ARRAY(IdList) waiters; /* by train: those that may be waiting for it; not stored */
    int least_priority;    /* of the trains that have lately asked the dispatcher */
    uint32_t parked_count, stored_count; /* the first includes the second */
    ARRAY(StopUse) stop_uses;            /* by stop; it may be shorter than the table */
    /* By train, the tick at which its orders next need attention, and the least of those. Sooner is
     * always right, so they are not stored. */
    ARRAY(uint64_t) alarms;
    uint64_t next_alarm;
    bool places_shared_out; /* no train that waits could have one. False is always right. */
    IdList entering_depots, shunting; /* within a tick */
    Events events;
    RecordCache saved_trains; /* their definitions */
    /* A ring of the latest trains to change, so that a reader can follow an edit without looking at
     * every train. A tick's rolling is left out. It is not stored, and decides nothing. */
    TrainId stamped[TRAIN_CHANGES_KEPT];
    uint64_t stamp_count;
} Railway;

/* The pointer lasts until the next train is added. */
static inline Train *railway_train(const Railway *railway, TrainId id) {
    return &railway->trains.items[id];
}

/* The owner whose rights and stations a train goes by: none, unless access is by owner. */
static inline const Text *railway_bound_owner(const Railway *railway, const Train *train) {
    return railway->settings.access == ACCESS_OWNER ? train->thing.owner : NULL;
}

/* The value for a member of the train's `changed`. */
static inline uint64_t railway_stamp(Railway *railway, const Train *train) {
    railway->stamped[railway->stamp_count++ % TRAIN_CHANGES_KEPT] = train->id;
    return railway->revision;
}

/* Has the train's orders looked at in the next tick. */
static inline void railway_wake(Railway *railway, const Train *train) {
    railway->alarms.items[train->id] = railway->next_alarm = 0;
}

static inline StopUse railway_stop_use(const Railway *railway, StopId id) {
    return id < railway->stop_uses.count ? railway->stop_uses.items[id] : (StopUse){0};
}

/* Takes NO_ID too. */
static inline bool railway_is_depot(const Railway *railway, StopId id) {
    return id != NO_ID && stops_get(&railway->stops, id)->depot;
}

void railway_wake_all(Railway *railway);
/* Adds the train to the counts of its destination and its depot, or with -1 takes it off them. */
void railway_count_train(Railway *railway, const Train *train, int change);
/* Takes NO_ID too. A train that has a destination awaits no place. */
void railway_set_destination(Railway *railway, Train *train, StopId stop);
/* Makes a train that is on its way bound for the first halt on its path, if there is one. */
void railway_follow_destination(Railway *railway, Train *train);

/* The slot must be in its table. */
Thing *railway_thing(const Railway *railway, Kind kind, uint32_t slot);
/* Makes sure that there is a slot for a train of that id. */
void railway_make_slot(Railway *railway, TrainId id);
/* Appends exactly the trains whose paths have one of the path index's `keys`, which are sorted. */
void railway_find_paths(const Railway *railway, const IdList *keys, IdList *trains);
/* Call after any change to a train's path or cues. */
void railway_path_changed(Railway *railway, Train *train);
/* Its head, or its depot's centre. */
Place railway_train_place(const Railway *railway, const Train *train);
/* An event about a train. `stop`, which for a coupling is the other train, is shared, and may be
 * NULL. */
Event railway_event(const Railway *railway, EventType type, const Train *train, Text *stop);
/* Records such an event. */
void railway_report(Railway *railway, EventType type, const Train *train, Text *stop);
/* Whole ticks that last at least that long. */
uint64_t railway_ticks(const Railway *railway, double seconds);
