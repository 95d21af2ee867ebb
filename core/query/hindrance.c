#include "core/query/hindrance.h"

#include "core/query/lone_plan.h"
#include "core/traffic/forecast.h"

enum { MAX_WAITS = 8, MAX_TRAINS_AHEAD = 8 };

static double seconds_between(const Railway *railway, const Train *train, double from_s,
                              double to_s, double speed) {
    Runner runner = runner_of(railway, train);
    return running_time(&runner, WAY(&train->route.path), &train->route.cues, from_s, to_s, speed);
}

/* The dispatcher has told the train to let others go first, and knows when they should be gone. */
static double after_booked_waits(const Railway *railway, const Train *train, double halt_s,
                                 double from_s, double departure) {
    const Traffic *traffic = &train->traffic;
    double arrival = 0;
    for (uint32_t i = traffic->bookings.count, waits = 0; i-- > 0 && waits < MAX_WAITS;) {
        const Booking *booking = &traffic->bookings.items[i];
        double wait_s = greater(booking->from_s, from_s);
        bool is_ahead =
            booking->end_s > greater(from_s, traffic->claim_s) + SAME_PLACE && wait_s < halt_s;
        if (!is_ahead || booking->not_before <= departure) continue;
        arrival = greater(arrival,
                          booking->not_before + seconds_between(railway, train, wait_s, halt_s, 0));
        waits++;
    }
    return arrival;
}

/* A train's call at its destination. */
typedef struct {
    const Train *train;
    const Order *order; /* NULL if it is there already */
    double arrival;
} StopVisit;

/* False if it has no way there yet. */
static bool foretell_visit(const Railway *railway, const Train *train, StopVisit *visit) {
    *visit = (StopVisit){.train = train};
    if (train->orders.call != CALL_NONE) return true;
    ARRAY_EACH (const Cue, cue, &train->route.cues) {
        if (cue->kind != CUE_HALT) continue;
        double now = railway_seconds(railway), head_s = train->motion.head_s;
        visit->order = &train->orders.schedule.orders.items[cue->order];
        visit->arrival =
            greater(now + seconds_between(railway, train, head_s, cue->s, train->motion.speed),
                    after_booked_waits(railway, train, cue->s, head_s, now));
        return true;
    }
    return false;
}

static int compare_visits(const void *left, const void *right) {
    const StopVisit *a = left, *b = right;
    if (a->arrival != b->arrival) return a->arrival < b->arrival ? -1 : 1;
    return (a->train->id > b->train->id) - (a->train->id < b->train->id);
}

/* To draw up from behind a train that sets off. */
static double seconds_to_move_up(const Train *train) {
    const Performance *performance = &train->stock.performance;
    return 2 * sqrt(train->stock.consist.length *
                    (1 / performance->acceleration + 1 / performance->braking));
}

/* When the trains that get to the stop first have all left it, or 0 if there are none. */
static double stop_free_time(const Railway *railway, const Train *train, StopId stop,
                             double arrival) {
    StopVisit visits[MAX_TRAINS_AHEAD];
    uint32_t count = 0,
             others = railway_stop_use(railway, stop).bound - (train->route.destination == stop);
    if (others > 4 * MAX_TRAINS_AHEAD) others = 4 * MAX_TRAINS_AHEAD;
    for (TrainId id = 0; id < railway->trains.count && others > 0 && count < MAX_TRAINS_AHEAD;
         id++) {
        const Train *other = railway_train(railway, id);
        if (other->thing.id == NULL || other == train || other->route.destination != stop) continue;
        others--;
        count += other->active && foretell_visit(railway, other, &visits[count]) &&
                 visits[count].arrival < arrival;
    }
    qsort(visits, count, sizeof *visits, compare_visits);
    double free_time = 0;
    for (const StopVisit *visit = visits; visit < visits + count; visit++) {
        double there = greater(visit->arrival,
                               free_time > 0 ? free_time + seconds_to_move_up(visit->train) : 0);
        free_time = visit->order ? forecast_departure(railway, visit->order, there)
                                 : forecast_call_end(railway, visit->train);
    }
    return free_time;
}

/* Where a station has more than a platform for each way, the train will be sent to a free one. */
static bool is_queued_for(const Railway *railway, const Train *train, const Cue *halt) {
    StopId single;
    const Order *order = &train->orders.schedule.orders.items[halt->order];
    return !stops_get(&railway->stops, halt->stop)->depot &&
           stops_of_order(&railway->stops, order, railway_bound_owner(railway, train), &single)
                   .count <= 2;
}

double hindered_arrival(const Railway *railway, const Train *train, const Cue *halt, double from_s,
                        double departure, double arrival) {
    arrival = greater(arrival, after_booked_waits(railway, train, halt->s, from_s, departure));
    bool is_booked = halt->s < train->traffic.booked_s + SAME_PLACE;
    if (is_booked || !is_queued_for(railway, train, halt)) return arrival;
    double free_time = stop_free_time(railway, train, halt->stop, arrival);
    return free_time > 0 ? greater(arrival, free_time + seconds_to_move_up(train)) : arrival;
}
