/* What lies ahead of a train, as its driver would want to know it. */
#include "core/dispatch/driver.h"
#include "core/dispatch/partner.h"
#include "core/track/locks.h"
#include "core/track/walk.h"
#include "core/traffic/sighting.h"
#include "core/traffic/waiting.h"
#include "core/train/ahead.h"
#include "core/world_state.h"

/* Limits that change and change back are skipped, up to this many. So are turnouts with no choice.
 */
enum { MAX_LIMITS_READ = 64, MAX_TURNOUTS_READ = 256, MAX_SIGNALS_READ = 256 };
/* A driver sees this far beyond the braking point. */
#define SIGHT 1000.0

typedef struct {
    const Railway *railway;
    const Train *train;
    WayAhead ahead;
    double end_s; /* where it must stand next, or the end of the way */
} View;

static void read_limits(const View *view, Outlook *outlook) {
    const Railway *railway = view->railway;
    const Train *train = view->train;
    double s = train_tail_s(train), head_limit = 0, end_s = view->end_s;
    for (int i = 0; i < MAX_LIMITS_READ && s < end_s; i++) {
        LimitAhead found =
            way_limit_at(&railway->network, railway->settings.lateral_acceleration, view->ahead.way,
                         train->stock.performance.max_speed, (Interval){s + SAME_PLACE, end_s});
        if (s <= train->motion.head_s) {
            outlook->limit = lesser(outlook->limit, head_limit = found.limit);
        } else if (found.limit != head_limit) {
            outlook->next_limit = found.limit;
            outlook->next_limit_distance = s - train->motion.head_s;
            break;
        }
        s = found.change_s + (found.change_s > end_s - SAME_PLACE ? SAME_PLACE : 0);
    }
}

/* Where another train would stop this one, or INFINITY. */
static double stop_for_train_s(const View *view) {
    const Railway *railway = view->railway;
    const Train *train = view->train;
    const Traffic *traffic = &train->traffic;
    ReservationQuery others = {.layer = LAYER_BOOKED, .self = train->id};
    Contact contact =
        reservations_nearest(railway, others, view->ahead.way, traffic->claim_s, view->end_s);
    if (contact.train == NO_ID) return INFINITY;
    if (contact.s < traffic->booked_s) return contact.s - stand_off(&railway->network);
    double gap = queue_gap(&railway->network);
    bool may_move_up = contact.s > traffic->booked_s + 1.5 * gap && !train_is_refused(train);
    return may_move_up ? contact.s - gap : traffic->booked_s;
}

/* It waits at a signal that is held, or at the one before another train. */
static double stop_for_signal_s(const View *view, double train_s) {
    double s = view->train->traffic.claim_s, stop_s = train_s;
    for (int i = 0; i < MAX_SIGNALS_READ && railway_has_signals(view->railway); i++) {
        SignalAhead signal =
            signal_between(view->railway, &view->ahead, s, lesser(train_s, view->end_s));
        if (signal.id == NO_ID) break;
        if (signal.held || train_s < INFINITY)
            stop_s = signal.s - stand_off(&view->railway->network);
        if (signal.held) break;
        s = signal.s + 2 * SAME_PLACE;
    }
    return stop_s;
}

static double authority_s(const View *view) {
    const Train *train = view->train;
    double coupler_s;
    bool couples = train_is_driven(train) && train->orders.drive.couple &&
                   !train_is_refused(train) &&
                   partner_on_way(view->railway, train, view->ahead.way, &coupler_s);
    double s = couples ? lesser(coupler_s, stop_for_signal_s(view, INFINITY))
                       : stop_for_signal_s(view, stop_for_train_s(view));
    return lesser(greater(s, train->traffic.claim_s), view->end_s);
}

static void sight(Sighted *sighted, uint32_t id, double distance) {
    sighted->ids[sighted->count] = id;
    sighted->distances[sighted->count++] = greater(0, distance);
}

static void read_signals(const View *view, Outlook *outlook) {
    const Railway *railway = view->railway;
    double head_s = view->train->motion.head_s, s = head_s;
    while (outlook->signals.count < MAX_SIGHTED && railway_has_signals(railway)) {
        SignalAhead signal = signal_between(railway, &view->ahead, s, view->end_s);
        if (signal.id == NO_ID) break;
        outlook->clear[outlook->signals.count] =
            view->train->traffic.claim_s > signal.s + 2 * SAME_PLACE;
        sight(&outlook->signals, signal.id, signal.s - head_s);
        s = signal.s + 2 * SAME_PLACE;
    }
}

static void note_choice(const View *view, JunctionId id, uint8_t side, double s,
                        Sighted *turnouts) {
    const Legs *legs = &network_junction(&view->railway->network, id)->sides[side];
    if (legs->count > 1 && side_lock(legs) == NULL && turnouts->count < MAX_SIGHTED)
        sight(turnouts, id, s - view->train->motion.head_s);
}

static void read_turnouts(const View *view, Sighted *turnouts) {
    const Network *network = &view->railway->network;
    Way way = view->ahead.way;
    double from_s = train_braking_s(view->train) - SAME_PLACE, last_s = -INFINITY;
    Passages passages = passages_begin(network, way, from_s, view->end_s);
    Passage turnout;
    for (int i = 0; i < MAX_TURNOUTS_READ && passages_next(&passages, &turnout); i++) {
        if (turnout.s >= from_s)
            note_choice(view, turnout.junction, turnout.side, turnout.s, turnouts);
        last_s = turnout.s;
    }
    /* The way ends at a turnout whose leg has yet to be drawn. */
    Stride beyond = stride_from(network, way_place(way, view->end_s));
    if (span_length(&beyond.span) < SAME_PLACE && last_s < view->end_s - SAME_PLACE)
        note_choice(view, beyond.junction, beyond.side, view->end_s, turnouts);
}

Outlook world_outlook(const World *world, TrainId id) {
    const Railway *railway = &world->railway;
    const Train *train = railway_train(railway, id);
    Outlook outlook = {.limit = train->stock.performance.max_speed};
    if (train_is_stored(train)) return outlook;
    View view = {railway, train, train_way_from(train, train->motion.head_s), 0};
    Spans foreseen = {0};
    if (train_is_driven(train)) {
        driver_foresee_path(railway, train, train_braking_s(train) + SIGHT, &foreseen);
        view.ahead.way = WAY(&foreseen);
    }
    view.end_s = lesser(train->ahead.halt_s, way_end_s(view.ahead.way));
    outlook.authority = greater(0, authority_s(&view) - train->motion.head_s);
    read_limits(&view, &outlook);
    read_signals(&view, &outlook);
    if (train_is_driven(train)) read_turnouts(&view, &outlook.turnouts);
    ARRAY_FREE(&foreseen);
    return outlook;
}

static bool sightings_differ(const Sighted *a, const Sighted *b) {
    bool differ = a->count != b->count;
    for (uint32_t i = 0; i < a->count && !differ; i++)
        differ = a->ids[i] != b->ids[i] || a->distances[i] != b->distances[i];
    return differ;
}

bool outlooks_differ(const Outlook *a, const Outlook *b) {
    return a->limit != b->limit || a->next_limit != b->next_limit ||
           a->next_limit_distance != b->next_limit_distance || a->authority != b->authority ||
           sightings_differ(&a->signals, &b->signals) ||
           sightings_differ(&a->turnouts, &b->turnouts) ||
           memcmp(a->clear, b->clear, sizeof a->clear) != 0;
}
