/* The undo log, which every edit goes through. An edit looks like this:
 *
 *     if (!check(...)) return false;        refuse before anything changes
 *     edit_begin(world);
 *     Train *train = edit_train(world, id); keeps a copy, for a roll-back
 *     ...                                   change that train, and its reservations
 *     edit_on_commit(world, id, follow_up); tell the planner, the dispatcher and other trains
 *     return edit_finish(world);
 *
 * Before the commit nothing may be changed that the log has no copy of, and no event is reported.
 * So a roll-back needs to know nothing of the planner or the dispatcher. */
#pragma once

#include "core/base/table.h"
#include "core/world_state.h"

typedef void FollowUp(World *world, Train *train);

/* Each is a thing as it was when the transaction began. One that did not exist has no name. */

typedef struct {
    TrainId id;
    Train train;
} SavedTrain;

typedef struct {
    StopId id;
    Stop stop;
} SavedStop;

typedef struct {
    SignalId id;
    Signal signal;
} SavedSignal;

/* Of a track or a junction. The network logs the rest of those. */
typedef struct {
    Kind kind;
    uint32_t id;
    Thing thing;
} SavedLabel;

/* Its slot is empty, but is not given to another train before the commit. */
typedef struct {
    TrainId id;
    Text *name;
    bool was_parked;
} RemovedTrain;

typedef struct {
    TrainId train;
    FollowUp *run;
} PendingFollowUp;

struct EditLog {
    uint32_t depth; /* the transaction and the edits under way, which call each other */
    struct {
        NetworkSavepoint network;
        uint64_t stop_serial, signal_serial, train_serial, revision, last_event;
        Settings settings;
    } start;
    Table saved; /* the things below, so that each is copied only once */
    ARRAY(SavedTrain) trains;
    ARRAY(SavedStop) stops;
    ARRAY(SavedSignal) signals;
    ARRAY(SavedLabel) labels;
    ARRAY(GuestList) guest_lists; /* each that was replaced, in order */
    IdList reshaped_tracks;       /* laid or cut */

    /* For the commit. */
    Touches touches;
    ARRAY(RemovedTrain) removed_trains;
    ARRAY(Event) events;
    IdList lifted_tracks;
    ARRAY(PendingFollowUp) follow_ups;
    IdList unsettled; /* trains that gave up track which others may have counted on */
    IdList to_review; /* trains whose path, or the track along it, has changed */
    uint32_t reviews_charged;
    bool routes_changed; /* any train may now have a better route, or none */
    bool changed;
};

void edit_log_free(EditLog *log);

/* An edit outside a transaction is a transaction of its own. */
void edit_begin(World *world);
/* True, for `return edit_finish(world)`. */
bool edit_finish(World *world);
/* Ends an edit that has changed nothing. False. */
bool edit_abandon(World *world);

/* Each returns a living thing, to be changed. A change that clients can see needs edit_note too. */

Train *edit_train(World *world, TrainId id);
Stop *edit_stop(World *world, StopId id);
Signal *edit_signal(World *world, SignalId id);
/* Its owner and meta. */
Thing *edit_label(World *world, Kind kind, uint32_t id);

/* Logs a stop, signal or train that has just been added. */
void edit_added(World *world, Kind kind, uint32_t id);
/* Records that a thing was made, redefined or removed. */
void edit_note(World *world, Kind kind, uint32_t id);
/* Has an event reported at the commit. `other` is a train's name, or NULL. */
void edit_report(World *world, EventType type, const Train *train, Text *other);
/* Has `run` called at the commit, if the train is still there. Follow-ups run in order. */
void edit_on_commit(World *world, TrainId id, FollowUp *run);

/* Fills the error with RAIL_OCCUPIED, naming the train. `what` follows its name. Returns false. */
bool fail_occupied(RailError *error, const Train *train, const char *path, const char *what);
