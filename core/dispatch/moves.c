#include "core/dispatch/moves.h"

#include "core/dispatch/blocks.h"
#include "core/dispatch/partner.h"
#include "core/traffic/sighting.h"
#include "core/traffic/waiting.h"

/* Plain line is cut at multiples of the first length along its track, so that trains can take turns
 * on it. Where there are no others, or the probe is only looking ahead, the second will do. */
#define PIECE_LENGTH 256.0
#define LONG_PIECE_LENGTH 2048.0
/* A train that faces this one has to come past it first, which takes at least this long. */
#define OPPOSED_SECONDS 30.0
/* Behind a slower train, a faster one expects to be held up for this far. */
#define FOLLOWING_DISTANCE 4000.0
/* A second's delay to a train of higher priority counts this many times. */
#define PRIORITY_WEIGHT 50.0
/* Being put back by this long makes delay to a train count 8 times, and so on as the cube. */
#define PATIENCE_SECONDS 45.0
/* A longer delay is passed on to each train that queues behind. If that cost nothing, trains would
 * take a single line one by one from alternate ends, each going before all the rest. */
#define ABSORBED_SECONDS 30.0

/* Cues */

static void serve_halt(const PlanSearch *search, Probe *probe, const Cue *cue) {
    const Schedule *schedule = &search->request.train->orders.schedule;
    const Order *order = &schedule->orders.items[cue->order];
    double arrival = probe->move.depart + probe->move.run + probe->dwell;
    probe->dwell += forecast_departure(search->railway, order, arrival) - arrival;
    probe->stands = probe->halts = true;
    probe->enters_depot = railway_is_depot(search->railway, cue->stop);
    probe->must_end = order->hold || probe->enters_depot ||
                      schedule_next(schedule, cue->order) == NO_ORDER ||
                      !next_trip_is_foreseen(search->railway, search->request.train, cue->order);
}

/* Serves the stops at the probe's place. A reversal there is left for the next piece. */
static void serve_cues(const PlanSearch *search, Probe *probe) {
    probe->first_cue = probe->next_cue;
    for (const Cue *cue;
         !probe->must_end && (cue = branch_cue(search, probe->branch, probe->next_cue)) != NULL &&
         cue->s < probe->s + SAME_PLACE;
         probe->next_cue++, probe->stage++) {
        if (cue->kind == CUE_REVERSE) {
            probe->stands = true;
            break;
        }
        if (cue->kind == CUE_HALT) serve_halt(search, probe, cue);
    }
    probe->end_cue = probe->next_cue;
    if (railway_has_signals(search->railway)) probe_face_signal(search, probe);
}

Probe probe_at_start(PlanSearch *search) {
    const Train *train = search->request.train;
    const Traffic *traffic = &train->traffic;
    const Booking *last = traffic->bookings.count > 0 ? &ARRAY_LAST(&traffic->bookings) : NULL;
    double s = traffic->booked_s, arrival = forecast_arrival(search->railway, train);
    double ready = forecast_ready(search->railway, train, arrival);
    Way path = WAY(&train->route.path);
    Probe probe = {
        .parent = NO_ID,
        .from_s = s,
        .s = s,
        .head = way_place(path, s),
        .junction = NO_ID,
        .reversed = train_reversed_at(train, s),
        .stands = true,
        .in_traffic = train_is_refused(train) || (last && last->negotiated),
        .speed = last ? last->end_speed : 0,
        .dwell = last ? ready - arrival : 0,
        .curved_until_s = train->motion.body_length > search->length ? INFINITY : s,
        .signal_s = -INFINITY,
        .berth = berth_walk_begin(search->rules.network, path, traffic->booked_tail_s, s,
                                  search->length + stand_off(search->rules.network)),
        .move = {.after = last ? last->turn : 0, .before = LAST_TURN, .block_s = INFINITY},
        .piece_followed_to_s = -INFINITY,
        .followed_to_s = -INFINITY,
        .delayed = NO_ID,
        .end = NO_ID,
        .blocked = NO_ID,
        .blocker = NO_ID};
    probe.move.ready = probe.move.depart = ready - probe.dwell;
    for (const Cue *cue; (cue = branch_cue(search, OWN_PATH, probe.next_cue)) != NULL &&
                         cue->s + cue->retrace < s + SAME_PLACE;) {
        probe.next_cue++;
    }
    probe.first_cue = probe.end_cue = probe.next_cue;
    if (railway_has_signals(search->railway)) probe_face_signal(search, &probe);
    return probe;
}

bool probe_enter_track(PlanSearch *search, Probe *start) {
    const Train *train = search->request.train;
    Way body = way_between(WAY(&train->route.path), train_tail_s(train), start->s);
    start->before = LAST_TURN;
    start->needed = INFINITY;
    start->move.next = NO_NEXT_TRAIN;
    for (uint32_t i = 0; i < body.count; i++) {
        Transit transit = {.span = span_clip(&body.items[i], train_tail_s(train), start->s),
                           .block_run = INFINITY};
        reservations_overlaps(search->railway, train->id, LAYER_BOOKED, &transit.span,
                              &search->slots.overlaps);
        slots_find(&search->slots, search->railway, &transit);
        const Slot *first = search->slots.slots.items;
        if (first->earlier > 0) return false;
        if (first->before == LAST_TURN) continue;
        if (first->before < start->before) start->before = first->before;
        if (first->needed < start->needed) start->move.next = first->next;
        start->needed = lesser(start->needed, first->needed);
        start->piece_followed_to_s = start->followed_to_s = start->s;
    }
    return true;
}

/* Moves */

/* A train must be gone from where it stands before the next turn there. */
static void keep_ahead_of_followers(PlanSearch *search, uint32_t index, Move *move) {
    if (search_probe(search, index)->followed_to_s == -INFINITY) return;
    double tail_s = probe_tail_s(search, index);
    for (; index != NO_ID; index = search_probe(search, index)->parent) {
        const Probe *probe = search_probe(search, index);
        if (probe->followed_to_s <= tail_s) break;
        if (probe->piece_followed_to_s <= tail_s) continue;
        if (probe->before < move->before) move->before = probe->before;
        if (probe->needed < move->next.latest && probe->move.next.train != NO_ID) {
            move->next = probe->move.next;
            move->next.latest = probe->needed;
        }
    }
}

/* The next probe, as far as it follows from this one alone. */
static Probe child_of(PlanSearch *search, uint32_t index) {
    Probe probe = *search_probe(search, index);
    if (probe.stands) {
        Move *move = &probe.move;
        double ready = move->depart + move->run + probe.dwell;
        probe.lost += move->depart - move->ready;
        *move = (Move){.after = move->after + (probe.parent != NO_ID),
                       .before = LAST_TURN,
                       .from_s = probe.s,
                       .ready = ready,
                       .depart = ready,
                       .pause = probe.dwell,
                       .block_s = INFINITY,
                       .next = NO_NEXT_TRAIN};
        keep_ahead_of_followers(search, index, move);
        probe.berth.gate_s = INFINITY;
        probe.block_has_berth = false;
    }
    probe.parent = index;
    probe.branch = probe.onto;
    probe.from_s = probe.s;
    probe.stands = probe.halts = probe.tested = false;
    probe.dwell = 0;
    probe.blocker = probe.junction = NO_ID;
    probe.before = LAST_TURN;
    probe.piece_followed_to_s = -INFINITY;
    return probe;
}

/* The head jumps to where the tail was. The train stays on the same track, so whoever has the next
 * turn there still waits for all of it. */
static void reverse(PlanSearch *search, uint32_t index, const Cue *cue) {
    Probe probe = child_of(search, index);
    bool in_berth = berth_holds(&probe.berth, probe.s);
    probe.s = cue->s + cue->retrace;
    probe.head = way_place(branch_way(search, probe.branch), probe.s);
    probe.berth.free_s = in_berth ? probe.s - probe.berth.fit : probe.s;
    probe.reversed = !probe.reversed;
    probe.speed = 0;
    probe.at_signal = false;
    probe.passing = UNTESTED;
    probe.curved_until_s += cue->retrace;
    probe.route_cost += search->rules.reversal_cost;
    if (probe.move.before != LAST_TURN) {
        probe.before = probe.move.before;
        probe.needed = probe.move.next.latest;
        probe.piece_followed_to_s = probe.followed_to_s = probe.s;
    }
    uint32_t reversal = probe.next_cue++;
    serve_cues(search, &probe);
    probe.first_cue = reversal;
    if (probe.move.after + 1 < probe.move.before) probe_offer(search, &probe);
}

/* Pieces */

static double next_grid_s(const Span *span, double spacing) {
    double cells = span->from / spacing + span->direction * 0.01;
    return span_s(span, spacing * (span->direction == FORWARD ? ceil(cells) : floor(cells)));
}

/* Moves the probe's head on to the next junction, cue, signal, grid line or end of a berth, but no
 * further than `limit_s`. */
static Span take_piece(const PlanSearch *search, Probe *probe, double limit_s, double spacing) {
    const Cue *cue = branch_cue(search, probe->branch, probe->next_cue);
    Span span = way_span_from(branch_way(search, probe->branch), probe->s);
    limit_s = lesser(lesser(limit_s, cue ? cue->s : INFINITY), next_grid_s(&span, spacing));
    if (railway_has_signals(search->railway))
        limit_s = lesser(limit_s,
                         probe_signal_stand_s(search, probe, lesser(limit_s, span_end_s(&span))));
    WayPiece piece = berth_walk_on(&probe->berth, search->rules.network, &span, limit_s);
    probe->s = piece.end_s;
    probe->head = span_end(&piece.span);
    probe->junction = piece.junction;
    probe->side = piece.side;
    if (piece.to_turnout) probe->passing = UNTESTED;
    probe->stands = berth_holds(&probe->berth, probe->s);
    return piece.span;
}

/* Where to stop short of the next train that is booked to stay on the piece, or INFINITY. */
static double queue_s(const PlanSearch *search, const Span *span) {
    double gap = queue_gap(search->rules.network), s = INFINITY;
    ARRAY_EACH (const Overlap, overlap, &search->slots.overlaps) {
        if (overlap->resting && overlap->from_s > span->start_s + 1.5 * gap)
            s = lesser(s, overlap->from_s - gap);
    }
    return s;
}

static Span try_piece(PlanSearch *search, Probe *probe, double limit_s, double spacing) {
    Span span = take_piece(search, probe, limit_s, spacing);
    reservations_overlaps(search->railway, search->request.train->id, LAYER_BOOKED, &span,
                          &search->slots.overlaps);
    /* Overlaps and visits are kept in order by insertion. */
    uint64_t count = search->slots.overlaps.count;
    search->work += count * count / 256;
    return span;
}

/* A train that stands aside should go no further than it must. So it may stop as soon as a berth
 * holds it, and from there at steps that grow. The last resort takes long steps, which leave more
 * room and cost less work. */
static double next_aside_s(const PlanSearch *search, const Probe *probe) {
    if (search->request.goal != GOAL_ASIDE || search->request.most_detour == INFINITY)
        return INFINITY;
    double clear_s = probe->berth.free_s + probe->berth.fit + LENGTH_ROUNDING;
    if (clear_s > probe->s + 2 * LENGTH_ROUNDING) return clear_s;
    return probe->s + greater(search->length, (probe->s - clear_s) / 2);
}

/* Takes the next piece, and lists other trains' overlaps with it. */
static Span take_open_piece(PlanSearch *search, Probe *probe, bool looking) {
    const Probe from = *probe;
    double spacing = looking || !probe->in_traffic ? LONG_PIECE_LENGTH : PIECE_LENGTH;
    double most_s = next_aside_s(search, probe);
    Span span = try_piece(search, probe, most_s, spacing);
    probe->in_traffic = search->slots.overlaps.count > 0;
    if (!probe->in_traffic) return span;
    double limit_s = queue_s(search, &span);
    if (!looking) spacing = PIECE_LENGTH;
    if (limit_s == INFINITY && next_grid_s(&span, spacing) >= span_end_s(&span)) return span;
    *probe = from;
    probe->in_traffic = true;
    span = try_piece(search, probe, lesser(limit_s, most_s), spacing);
    probe->stands |= probe->s >= limit_s - SAME_PLACE / 2;
    return span;
}

/* Adds the time that the piece takes, speeding up to its limit, and braking if it ends in a halt.
 */
static Transit run_over(const PlanSearch *search, Probe *probe, const Span *span) {
    const Performance *performance = &search->request.train->stock.performance;
    const Track *track = network_track(search->rules.network, span->track);
    const Cue *cue = branch_cue(search, probe->branch, probe->next_cue);
    double limit = span_speed(&search->rules, span), length = span_length(span);
    double from = lesser(probe->speed, limit), rate = performance->acceleration;
    double speed = lesser(limit, sqrt(from * from + 2 * rate * length));
    double seconds = (speed - from) / rate;
    if (speed > 0) seconds += greater(0, length - (from + speed) / 2 * seconds) / speed;
    double lead = speed / (2 * performance->braking);
    bool stops = cue && cue->kind != CUE_VIA && cue->s < probe->s + SAME_PLACE;

    Transit transit = {*span,
                       probe->move.run,
                       probe->move.run + seconds + (stops ? lead : 0),
                       lead,
                       0,
                       track->reach + stand_off(search->rules.network),
                       move_is_in_block(&probe->move) ? probe->move.block_run : INFINITY};
    transit.trail = search->length / greater(speed, sqrt(rate * search->length / 2));
    probe->move.run = transit.run_to;
    probe->speed = stops ? 0 : speed;
    probe->route_cost += rules_span_cost(&search->rules, span, probe->reversed);
    if (track->tightest_radius < 3 * search->rules.consist->tightest_radius)
        probe->curved_until_s =
            greater(probe->curved_until_s, probe->s + MOST_STRETCH * search->length);
    return transit;
}

/* Slots */

static double delay_weight(const Train *train, const Train *other) {
    double growth = 1 + other->traffic.put_back / PATIENCE_SECONDS;
    double weight = growth * growth * growth;
    if (other->stock.priority == train->stock.priority) return weight;
    return other->stock.priority > train->stock.priority ? weight * PRIORITY_WEIGHT
                                                         : weight / PRIORITY_WEIGHT;
}

/* A train that is held up on piece after piece is charged for once, at its worst. */
static void charge_for_delay(const PlanSearch *search, Probe *probe) {
    const NextTrain *next = &probe->move.next;
    double delay = probe->move.depart - next->latest;
    if (delay <= 0) return;
    if (next->train != probe->delayed) {
        probe->earlier_delay_costs += probe->delay_cost;
        probe->delay_cost = 0;
        probe->delayed = next->train;
    }
    double weight =
        delay_weight(search->request.train, railway_train(search->railway, next->train));
    double knock_on = greater(0, delay - ABSORBED_SECONDS) * next->queue;
    probe->delay_cost = greater(probe->delay_cost, delay * weight + knock_on);
}

static bool has_counted_on(const PlanSearch *search, const Probe *probe, TrainId train) {
    for (uint32_t i = probe->blocked; i != NO_ID;
         i = search_probe(search, search_probe(search, i)->parent)->blocked) {
        if (search_probe(search, i)->blocker == train) return true;
    }
    return false;
}

static double price_of_rest(const PlanSearch *search, const Overlap *rest, bool opposed) {
    const Train *train = search->request.train,
                *other = railway_train(search->railway, rest->train);
    double speed = search->rules.max_speed, their_speed = other->stock.performance.max_speed;
    bool may_reverse = search->request.expects_reversing && other->stock.performance.can_reverse;
    if (opposed && search->request.shuns_opposed && !may_reverse) return INFINITY;
    if (opposed) return OPPOSED_SECONDS + (rest->from_s - train->traffic.booked_s) / speed;
    if (rest->heading != HEADING_ALONG || their_speed >= speed) return 0;
    double left = clamp(train->ahead.book_to_s - rest->from_s, 0, FOLLOWING_DISTANCE);
    return left / their_speed - left / speed;
}

/* Notes the dearest of the trains that would have to move on for the slot to open. */
static void count_on_rests(const PlanSearch *search, Probe *probe, const Slot *slot) {
    double dearest = -1;
    for (uint32_t i = 0; i < slot->earlier; i++) {
        const Overlap *rest = &search->slots.visits.items[i].overlap;
        if (!rest->resting || has_counted_on(search, probe, rest->train)) continue;
        bool opposed = rests_opposed(search->railway, rest);
        const Train *other = railway_train(search->railway, rest->train);
        double stuck = search->request.price(search->request.context, other);
        double price = price_of_rest(search, rest, opposed);
        /* Trains that wait in one queue are one delay, but each that stands aside is another. */
        if (search->request.forced) {
            price += stuck;
        } else {
            probe->stuck_cost = greater(probe->stuck_cost, stuck);
        }
        if (price <= dearest) continue;
        dearest = price;
        probe->blocker = rest->train;
        probe->opposed = opposed;
    }
    if (probe->blocker == NO_ID) return;
    probe->lost += dearest;
    probe->blocked = search->probes.count;
    probe->passing = UNTESTED;
}

/* Keeps the train that would be held up first, with the longest queue that it has on any piece. */
static void note_next_train(NextTrain *next, NextTrain met) {
    if (met.train == next->train)
        met.queue = next->queue = met.queue > next->queue ? met.queue : next->queue;
    if (met.latest < next->latest) *next = met;
}

static void offer_slot(PlanSearch *search, Probe probe, const Slot *slot) {
    Move *move = &probe.move;
    if (slot->after > move->after) move->after = slot->after;
    if (slot->before < move->before) move->before = slot->before;
    if (move->after + 1 >= move->before) return;
    move->depart = greater(move->depart, slot->earliest);
    note_next_train(&move->next, slot->next);
    move->meets |= search->slots.visits.count > 0;
    probe.before = slot->before;
    probe.needed = slot->needed;
    probe.piece_followed_to_s = slot->followed_to_s;
    probe.followed_to_s = greater(probe.followed_to_s, slot->followed_to_s);
    charge_for_delay(search, &probe);
    count_on_rests(search, &probe, slot);
    serve_cues(search, &probe);
    probe_offer(search, &probe);
}

bool probe_run_on(PlanSearch *search, uint32_t index, bool looking) {
    const Probe *from = search_probe(search, index);
    const Cue *cue = branch_cue(search, from->onto, from->next_cue);
    Way way = branch_way(search, from->onto);
    bool at_cue = cue && cue->s < from->s + SAME_PLACE;
    if (at_cue && cue->kind == CUE_REVERSE) {
        reverse(search, index, cue);
        return true;
    }
    if (!at_cue && from->s > way_end_s(way) - SAME_PLACE) return false;

    Probe probe = child_of(search, index);
    if (at_cue) {
        serve_cues(search, &probe);
        probe_offer(search, &probe);
        return true;
    }
    bool signalled = railway_has_signals(search->railway);
    if (signalled && !probe_pass_signal(search, &probe)) return true;
    Span span = take_open_piece(search, &probe, looking);
    if (signalled) probe_keep_to_block(search, &probe);
    probe.stands |= probe.branch == OWN_PATH && probe.s > way_end_s(way) - SAME_PLACE;
    Transit transit = run_over(search, &probe, &span);
    slots_find(&search->slots, search->railway, &transit);
    ARRAY_EACH (const Slot, slot, &search->slots.slots) offer_slot(search, probe, slot);
    return true;
}
