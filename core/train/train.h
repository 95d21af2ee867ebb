/* A train and its path. The path runs from the tail to the second halt ahead, on a scale that only
 * grows:
 *
 *     tail_s < head_s <= braking point <= claim_s <= booked_s <= the end of the path
 *
 * At a reversal the path doubles back over the train's own body, and the head jumps across it.
 * A train that is stored in a depot has no path. */
#pragma once

#include "core/track/span.h"
#include "core/train/bogie_run.h"
#include "core/train/schedule.h"
#include "core/train/stock.h"
#include "core/train/visible.h"
#include "core/train/why.h"

typedef enum { CUE_HALT, CUE_VIA, CUE_REVERSE } CueKind;

/* Something to do when the head gets to `s`. */
typedef struct {
    double s;
    CueKind kind;
    uint32_t order; /* for a halt or a waypoint */
    StopId stop;    /* NO_ID for a reversal, and for a halt short of a train to couple to */
    double retrace; /* for a reversal: the train's length there, which the head jumps */
} Cue;

typedef ARRAY(Cue) Cues;

/* A turn to run from one standing place to the next. Where two bookings conflict, the lower turn
 * goes first, however late it is. The times are only a forecast. */
typedef struct {
    uint64_t turn;
    double from_s, end_s;
    double gate_s, clear_s; /* between these the train fouls other lines */
    double block_s;         /* from here it is claimed whole, for a signal; `end_s` if none */
    double tail_s;          /* where the tail is once the head is at `end_s` */
    double not_before;      /* when earlier turns should be over, on the world's clock */
    double pause, duration; /* seconds at a stop before it, and to run it */
    double end_speed;
    bool negotiated;   /* it was fitted round trains or signals, so a cheaper route leaves it */
    bool may_stay;     /* the train would trap nobody at `end_s` */
    bool enters_depot; /* the train leaves the track at `end_s` */
} Booking;

static inline bool booking_has_block(const Booking *booking) {
    return booking->block_s < booking->end_s;
}

/* What a train is doing about the place where it stands. */
typedef enum {
    CALL_NONE,
    CALL_DWELLING, /* until `ready_tick` */
    CALL_HELD,     /* until released */
    CALL_SETTLED,  /* its schedule needs no movement */
} Call;

enum { MAX_BLOCKERS = 24, MAX_FAILURES = 1000 };

/* How a train that was refused a booking is getting on. */
typedef struct {
    uint64_t since_tick; /* 0 if it is not refused */
    uint64_t retry_tick; /* when it asks again, unless a blocker moves first */
    uint64_t force_tick; /* when it may next make others give way */
    IdList blockers;     /* the trains that are booked to stand in its way, ascending */
    uint32_t failures;   /* to make them give way */
    bool hopeless; /* its last failure was not for want of time, or for trains that may yet move */
    bool queued;   /* it is only behind another train on plain line */
    bool over_budget; /* its question is too hard to answer until there is budget */
    bool reported;    /* in a deadlock event */
} Refusal;

typedef struct {
    double behind_head; /* along the path */
    /* How far ahead of that place it lies, on the same piece. It is 0 except at a join. */
    double overrun;
} Bogie;

/* How far behind the head it lies, with its overrun taken off. */
static inline double bogie_behind(const Bogie *bogie) {
    return bogie->behind_head - bogie->overrun;
}

/* Where the train is and how it moves. */
typedef struct {
    Bogie *bogies;          /* two a car, from the head back */
    TurnoutsUnder turnouts; /* head first */
    bool reversed;          /* the last car leads */
    bool stalled;           /* on a hill that is too much for it */
    bool on_sight;          /* it has claimed within the clearance of trains in line with it */
    uint32_t head_piece;    /* a guess at its index on its track, which only saves searching */
    double head_s, speed, odometer;
    double body_length;       /* head to tail along the track, which curves and grades alter */
    double last_acceleration; /* over the latest tick */
} Motion;

/* Who says where the train goes. */
typedef enum {
    CONTROL_NONE, /* it has served its last order, or has none */
    CONTROL_SCHEDULE,
    CONTROL_DRIVER,
} Control;

/* What the train has been told to do, and how far it has got. core/state/orders.h changes it. */
typedef struct {
    Control control;
    Call call;
    uint32_t served_in_place; /* orders served since it last moved */
    uint32_t current;         /* an index in the schedule */
    uint64_t arrived_tick;    /* when the call began */
    uint64_t ready_tick;      /* when its dwell ends */
    Cause ready_cause;        /* why it is no sooner */
    uint64_t queued_tick; /* since when it has been ready for its turn at a headway, a place or an
                             exit */
    Schedule schedule;
    Drive drive;              /* under CONTROL_DRIVER */
    Text *at_stop;            /* the stop that it has yet to depart from */
    uint32_t at_order;        /* the order that it served there, or NO_ORDER */
    uint32_t branch;          /* the order that it was released to, or NO_ORDER */
    StopId depot;             /* where it is stored, or NO_ID */
    Direction exit_direction; /* the way that it must come out, or 0 for the cheaper */
} Orders;

/* The order after the present one, or NO_ORDER. */
static inline uint32_t orders_next(const Orders *orders) {
    return orders->branch != NO_ORDER ? orders->branch
                                      : schedule_next(&orders->schedule, orders->current);
}

static inline const Order *orders_present(const Orders *orders) {
    return &orders->schedule.orders.items[orders->current];
}

/* A stored train's body as it will come out, with its head at 0, and its way on from there. */
typedef struct {
    Spans path; /* empty if none is planned */
    Cues cues;
} Exit;

/* How long a train has been waiting on one spot. */
typedef struct {
    bool begun, reported;
    uint64_t since_tick;
    double odometer;
} LongWait;

/* The way that the train means to go. It changes through core/state/route.h. */
typedef struct {
    Spans path;
    Cues cues;
    Exit exit;
    StopId destination;  /* it takes a place at this stop, until its call there ends; or NO_ID */
    bool awaits_place;   /* every stop that would do is at its limit */
    bool awaits_partner; /* the train that it is to couple to is not ready, or not within reach */
    uint64_t place_retry_tick; /* it was offered a place that it could not use; or 0 */
    bool unreachable;          /* it has no route, or is driven and at the end of the line */
    Why obstacle;              /* while it is unreachable or stalled */
    bool broken;               /* by an edit, since it was last planned */
    bool is_cut;               /* short of its halt, for want of allowance */
    /* The planner's notes, which it changes itself */
    bool needs_plan;    /* it has no usable route, and is in the planner's queue */
    bool needs_review;  /* it is in the queue, and may have a better route */
    bool plan_is_long;  /* planning it takes more than one turn */
    uint8_t plans_lost; /* to edits or to its own moving, since one was last finished */
    bool avoids_parked; /* it was chosen with a parked train in the way */
    uint64_t planned_epoch;
} Route;

/* The train's share of the track. */
typedef struct {
    double claim_s, booked_s;
    uint64_t held_up_until; /* another train cut its claim short, and it asks again then; or 0 */
    ARRAY(Booking) bookings;
    double booked_tail_s;   /* where the tail will be once the head is at `booked_s` */
    double put_back;        /* seconds lost to trains that took a turn before its present ones */
    uint64_t refused_ticks; /* in refusals that have ended, since it last served an order */
    uint32_t first_reservation, last_reservation;
    uint64_t blocked_tick; /* since when it has stood with a booking that it cannot use */
    Refusal refusal;
    IdList waiting_for; /* ascending; meaningful while its status is waiting */
} Traffic;

typedef struct {
    Thing thing;
    TrainId id;
    bool active; /* false while it is parked or stored; status.c decides */
    TrainStatus status;
    Motion motion;
    /* Derived from the path, and good until the head passes the distance named. */
    struct {
        double ceiling;     /* the speed allowed where it is */
        double limit_curve; /* the least v^2 + 2 b s among the speed limits ahead */
        double halt_s;      /* the next place at which it must stand */
        double book_to_s;   /* its next halt, or the end of the path */
        double review_s;    /* for the above, the cues and the turnout list */
        double review_tail_s;
        double rigid_s; /* for the bogies, while the whole train is on one piece */
    } ahead;
    TrainRevisions changed;
    Stock stock;
    Orders orders;
    Route route;
    Traffic traffic;
    LongWait long_wait;
} Train;

/* A train with nothing in it yet. */
static inline Train train_blank(TrainId id) {
    return (Train){.id = id,
                   .orders = {.ready_cause = CAUSE_DWELL,
                              .at_order = NO_ORDER,
                              .branch = NO_ORDER,
                              .depot = NO_ID},
                   .route.destination = NO_ID,
                   .traffic.first_reservation = NO_ID};
}

static inline bool train_is_stored(const Train *train) {
    return train->orders.depot != NO_ID;
}

/* It stands on the track, and is not expected to leave. */
static inline bool train_is_parked(const Train *train) {
    return !train->active && !train_is_stored(train);
}

static inline bool train_is_driven(const Train *train) {
    return train->orders.control == CONTROL_DRIVER;
}

static inline bool train_is_scheduled(const Train *train) {
    return train->orders.control == CONTROL_SCHEDULE;
}

/* Whether its driver or its present order is to couple it to another. */
static inline bool train_wants_to_couple(const Train *train) {
    if (train_is_driven(train)) return train->orders.drive.couple;
    return train_is_scheduled(train) && train->orders.call == CALL_NONE &&
           orders_present(&train->orders)->kind == ORDER_COUPLE;
}

/* Whether its bookings take it off the track. */
static inline bool train_enters_depot(const Train *train) {
    return train->traffic.bookings.count > 0 && ARRAY_LAST(&train->traffic.bookings).enters_depot;
}

static inline double train_tail_s(const Train *train) {
    return train->motion.head_s - train->motion.body_length;
}

/* For a loop that will next place this train's bogies. They and its path lie elsewhere in memory,
 * and waiting for them would cost more than the arithmetic. */
PREFETCHER train_prefetch(const Train *train) {
    __builtin_prefetch(train->thing.id);
    memory_prefetch(train->route.path.items, 4 * sizeof(Span));
    memory_prefetch(train->motion.bogies, 2 * sizeof(Bogie) * train->stock.consist.cars.count);
}

Place train_head(const Train *train);
/* Where full braking would stop the head. The path is fixed up to here. */
double train_braking_s(const Train *train);
/* Writes at most two runs a car, in the order in which the train was built, and returns how many.
 * They point into `behind`, which needs room for two distances a car. */
uint32_t train_bogie_runs(const Train *train, const Network *network, BogieRun *runs,
                          double *behind);
/* Writes two points a car, in the order in which the train was built. */
void train_bogie_points(const Train *train, const Network *network, Point *points);
/* The rails under a part of its body. The caller frees them. */
Spans train_rails_between(const Train *train, double from_s, double to_s);
/* Whether any part between head and tail reaches into the box. */
bool train_reaches(const Train *train, const Network *network, Box box);

/* Where it next serves an order past `s`, or else its path ends. */
double train_next_order_s(const Train *train, double s);
/* What `reversed` will be when the head gets to `s`. */
bool train_reversed_at(const Train *train, double s);
/* Whether the head jumps over `s` on the path, at a reversal. */
bool train_skips(const Train *train, double s);
/* Shares nothing with the original but texts. Its Thing is copied too. */
Train train_copy(const Train *train);
/* Frees all that it owns but its Thing. */
void train_free(Train *train);
