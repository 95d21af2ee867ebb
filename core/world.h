/* One railway and everything that runs it. A world belongs to one thread. These functions change
 * it, and those of core/read.h look at it.
 *
 * Ids passed in must name living things, and single values must lie within core/base/limits.h. The
 * world checks all that depends on its state. A refusal changes nothing. */
#pragma once

#include "core/read.h"

/* Rises whenever the same commands at the same ticks could give another hash. */
#define SIMULATION_VERSION 2

World *world_create(uint32_t tick_rate, uint64_t seed);
void world_destroy(World *world);

void world_step(World *world);
/* The same as that many steps, at no cost. The world must be `still`. */
void world_skip(World *world, uint64_t ticks);
void world_clear_changes(World *world);

/* Transactions take every edit, and do not nest. Outside one, each edit commits by itself. Trains
 * act on an edit, and their statuses follow it, from the commit on. */

void world_begin(World *world);
void world_commit(World *world);
/* Leaves no trace, not even in the next made-up id. */
void world_roll_back(World *world);

/* The work that the open transaction may still do, which is endless until the caller sets it. Long
 * work is refused with RAIL_LIMIT once it runs out. The rest is only counted, for the caller to
 * check between edits. */
Effort *world_effort(World *world);

/* A thing that an edit has made, redefined or removed. */
typedef struct {
    Kind kind;
    uint32_t id;
    bool meta_replaced;
} Touch;

typedef ARRAY(Touch) Touches;

/* Those of the open transaction so far, in order and with repeats. */
const Touches *world_touches(const World *world);

bool world_lay_track(World *world, const TrackDef *def, TrackId *laid, RailError *error);
bool world_remove_track(World *world, TrackId id, RailError *error);
bool world_add_stop(World *world, const StopDef *def, StopId *added, RailError *error);
bool world_remove_stop(World *world, StopId id, RailError *error);
/* NULL takes it out of its station. */
void world_set_station(World *world, StopId id, const char *station);
void world_set_stop_limit(World *world, StopId id, bool limited, uint32_t limit);

bool world_add_signal(World *world, const SignalDef *def, SignalId *added, RailError *error);
void world_hold_signal(World *world, SignalId id, bool hold);
void world_remove_signal(World *world, SignalId id);
/* `legs` points to the junction's own leg on each side, or is NULL for a side that is free. */
bool world_lock_junction(World *world, JunctionId id, const Leg *const legs[2], RailError *error);

typedef struct {
    Label label;
    const Car *cars;
    uint32_t car_count;
    Performance performance;
    const Traction *traction; /* may be NULL */
    StopId stop;              /* NO_ID to put the nose at `nose` */
    Place nose;               /* at a stop, only its direction counts */
    bool either_way;          /* it comes out of a depot whichever way is cheaper */
    bool reversed;            /* the last car leads, and its end is at `nose` */
    /* Those that it trails back through, head first. Any that is not there is passed over. */
    TurnoutsUnder turnouts;
    int priority;
    const char *train_class; /* may be NULL */
    bool unpowered;
} TrainDef;

bool world_add_train(World *world, const TrainDef *def, TrainId *added, RailError *error);

/* A fresh name for a group of tracks. A roll-back takes it back. `id` holds MAX_ID_BYTES + 1. */
void world_make_up_group_id(World *world, char *id);

/* Track */

bool world_set_one_way(World *world, TrackId id, bool one_way, RailError *error);
/* 0 clears it. */
void world_set_preferred(World *world, TrackId id, Direction preferred);
/* NULL opens it to every class. */
void world_set_classes(World *world, TrackId id, const Classes *classes);
/* A limit of 0 clears it. */
void world_set_speed_limit(World *world, TrackId id, double limit);
bool world_set_speed_range(World *world, TrackId id, SpeedRange range, RailError *error);
/* Lifts part of a track, and the stops that reach into that part. See network_cut. If the gap is
 * the whole track, both sides of `cut` are NO_ID. */
bool world_lift_track(World *world, TrackId id, Interval gap, const char *after_id, Cut *cut,
                      RailError *error);
bool world_set_settings(World *world, Settings settings, RailError *error);

/* NULL clears it. */
void world_set_meta(World *world, Kind kind, uint32_t id, const char *meta);
void world_set_car_meta(World *world, TrainId id, uint32_t car, const char *meta);

/* Access. A train runs off track that is closed to it, but gets no route onto any. The world does
 * not judge who may build where. */

/* Replaces the host's guests. */
void world_set_guests(World *world, const char *host, const char *const *guests, uint32_t count);
/* Of any thing but a junction. NULL clears it. */
void world_set_owner(World *world, Kind kind, uint32_t id, const char *owner);

/* Trains */

void world_remove_train(World *world, TrainId id);

typedef struct {
    Performance performance;
    const Traction *traction; /* NULL keeps it; a mass of 0 drops it */
    const Car *cars;          /* NULL keeps them. The head stays where it is. */
    uint32_t car_count;
} TrainChange;

bool world_set_train(World *world, TrainId id, const TrainChange *change, RailError *error);
void world_set_priority(World *world, TrainId id, int priority);
/* NULL clears it. */
void world_set_class(World *world, TrainId id, const char *name);
/* A train that loses its power must be standing, and loses its orders too. */
bool world_set_powered(World *world, TrainId id, bool powered, RailError *error);

typedef struct {
    uint32_t front_cars; /* it parts after this many of its list */
    bool keeps_rear;     /* the front cars become the new train, instead of the rest */
    const char *name;    /* of the new train; may be NULL */
} Uncoupling;

bool world_uncouple(World *world, TrainId id, Uncoupling how, TrainId *added, RailError *error);
/* The other train is gone afterwards. */
bool world_couple(World *world, TrainId id, TrainId other, RailError *error);

typedef struct {
    const Order *orders;
    uint32_t order_count;
    bool repeat;
    /* Carry on from the order that has the present order's target, dwell and hold included. If
     * there is none, or this is false, start at `first_order`. */
    bool resume;
    uint32_t first_order;
    bool unchecked; /* it was accepted before, and its stops may have gone since */
} ScheduleDef;

bool world_set_schedule(World *world, TrainId id, const ScheduleDef *def, RailError *error);
bool world_skip_order(World *world, TrainId id, RailError *error);
/* `order` is the one to go on to, or NO_ORDER for the next. A train that is not held is left alone.
 */
bool world_release(World *world, TrainId id, uint32_t order, bool *released, RailError *error);
bool world_drive(World *world, TrainId id, Drive drive, RailError *error);

/* Forcing an edit that was accepted once, in a world whose trains have since gone other ways. */

typedef enum { FORCE_FAIL, FORCE_MOVE_SUBJECT, FORCE_PASS_OVER } ForceResort;

typedef struct {
    bool (*apply)(World *world, void *context, RailError *error);
    void *context;
    TrainId subject;         /* the train that it is about, or NO_ID */
    ForceResort last_resort; /* if it is refused with no other train in its way */
} ForcedEdit;

/* Trains in its way start from rest on the nearest track with room, and keep all else. If it fails,
 * destroy the world. */
bool world_force(World *world, const ForcedEdit *edit, RailError *error);

/* Queries. They change nothing that is hashed. */

typedef struct {
    double length; /* how far the head rolls */
    uint32_t reversals;
    double duration; /* with no other train about; only from world_find_route */
    Spans spans;     /* the caller frees them */
    StopId stop;     /* the halt that it ends at, or NO_ID */
} RouteReport;

typedef struct {
    OrderKind kind; /* ORDER_STOP or ORDER_STATION */
    const char *target;
    StopId from; /* NO_ID for where the train is */
} RouteQuery;

/* With RAIL_NO_ROUTE the error says why. */
bool world_find_route(const World *world, TrainId id, RouteQuery query, RouteReport *route,
                      RailError *error);
/* What the train now means to run, as far as its next halt, or else the end of its path. */
void world_get_route(const World *world, TrainId id, RouteReport *route);

/* Times are seconds on the world's clock. */
typedef struct {
    uint32_t order;
    StopId stop;
    double arrival, departure; /* the second is INFINITY if it is not known */
} Halt;

/* Foretells up to that many halts, as far as the first hold. Returns how many. */
uint32_t world_foretell_halts(const World *world, TrainId id, Halt *halts, uint32_t most);

enum { MAX_SIGHTED = 3 };

/* The nearest few signals or turnouts. */
typedef struct {
    uint32_t count;
    uint32_t ids[MAX_SIGHTED];
    double distances[MAX_SIGHTED];
} Sighted;

/* What a driver sees. Distances are from the head. */
typedef struct {
    double limit;                           /* the speed allowed now */
    double next_limit, next_limit_distance; /* both 0 if it does not change on the path ahead */
    double authority;                       /* how far it may go */
    Sighted signals, turnouts; /* of turnouts, those at which it can still choose its way */
    bool clear[MAX_SIGHTED];   /* the aspects of those signals */
} Outlook;

bool outlooks_differ(const Outlook *a, const Outlook *b);
Outlook world_outlook(const World *world, TrainId id);

/* Sets `found` to the trains that reach into the box, ascending. `pieces` is working memory. */
void world_trains_in(const World *world, Box box, PieceRefs *pieces, IdList *found);

/* Work done since the world was created or loaded. */
typedef struct {
    uint64_t searches, search_nodes, bookings, dispatch_nodes;
} WorldCounters;

WorldCounters world_counters(const World *world);

/* Snapshots. The world must not be in a transaction. */

/* Appends everything that decides the future, and the events that are kept. */
void world_save(World *world, Buffer *bytes);
/* Does a few milliseconds of the next save's work: that on track, definitions and events, which no
 * tick undoes. True when there is no more, or edits keep undoing it. `*calls` starts at 0, and is
 * then 0 again. */
bool world_prepare_save(World *world, uint32_t *calls);
/* About how many bytes a save would take, once it has been prepared. */
size_t world_estimate_save(World *world);

typedef struct {
    uint32_t simulation; /* the version that wrote it */
    /* That was another one, so each train has only its path to its braking point, and asks again.
     */
    bool converted;
    uint32_t mended;      /* things that an earlier version stored in a state that is not valid */
    char first_mend[160]; /* what was done to the first of them */
} LoadReport;

/* Checks every value. NULL, with RAIL_INVALID_PARAMS for damage or RAIL_UNAVAILABLE for what only a
 * later version can read. `report` may be NULL. Nothing is listed in `changes`. */
World *world_load(const void *bytes, size_t length, LoadReport *report, RailError *error);
uint64_t world_hash(World *world);
/* The hash that the world had when world_save, in this version, wrote those bytes. */
uint64_t snapshot_hash(const void *bytes, size_t length);
/* Covers only the counts of things and events, and how far and fast each train has run. That is far
 * less work, and a world that has left its course soon differs in it. */
uint64_t world_quick_hash(const World *world);

/* Recomputes, slowly, all that the fast paths maintain. NULL, or the rule that is broken. */
const char *world_validate(const World *world);
/* Only the stops and trains, which is much quicker. */
const char *world_validate_traffic(const World *world);
