#include "core/dispatch/proposal.h"

#include "core/route/own_tail.h"
#include "core/state/route.h"
#include "core/traffic/waiting.h"
#include "core/train/bogies.h"

/* A turn that is squeezed against another leaves room for more to be squeezed in between. */
enum { ROOM_BEFORE_TURN = 8 * TURNS_A_SECOND, ROOM_AFTER_TURN = TURNS_A_SECOND / 16 };
/* Moves on empty plain line are booked as one, up to this length. */
#define LONGEST_JOINED 1024.0

/* Bookings from probes */

static Booking booking_of(PlanSearch *search, uint32_t index) {
    const Probe *probe = search_probe(search, index);
    const Move *move = &probe->move;
    const Track *track = network_track(search->rules.network, probe->head.track);
    bool in_berth = berth_holds(&probe->berth, probe->s);
    return (Booking){.turn = move->after + 1,
                     .from_s = move->from_s,
                     .gate_s = lesser(probe->berth.gate_s, probe->s),
                     .clear_s = probe->berth.gate_s < probe->s
                                    ? lesser(probe->s, probe->berth.free_s + probe->berth.fit)
                                    : probe->s,
                     .block_s = lesser(move->block_s, probe->s),
                     .end_s = probe->s,
                     .tail_s = probe_tail_s(search, index),
                     .not_before = move->depart > move->ready ? move->depart : 0,
                     .pause = move->pause,
                     .duration = move->run,
                     .end_speed = probe->speed,
                     .may_stay = in_berth && (track->one_way || probe->passing == IS_PASSING),
                     .enters_depot = probe->enters_depot};
}

static bool may_join(const Booking *last, const Booking *next) {
    return next->gate_s == next->end_s && next->pause == 0 && last->end_speed > 0 &&
           !booking_has_block(last) && !booking_has_block(next) &&
           next->end_s - last->from_s <= LONGEST_JOINED;
}

static void join(Booking *last, Booking next) {
    if (last->gate_s < last->end_s) {
        next.gate_s = last->gate_s;
        next.clear_s = last->clear_s;
    }
    next.from_s = last->from_s;
    next.pause = last->pause;
    next.duration += last->duration;
    *last = next;
}

static uint64_t lower(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

/* Turns are chosen last first, since each must come before the next. */
static void choose_turns(Proposal *proposal, double first_time, uint64_t wanted_turn) {
    double time = first_time;
    proposal->times.count = 0;
    ARRAY_EACH (const Booking, booking, &proposal->bookings) {
        double start = greater(time + booking->pause, booking->not_before);
        time = start + booking->duration;
        ARRAY_PUSH(&proposal->times, (BookingTimes){start, time});
    }
    uint64_t next = LAST_TURN;
    for (uint32_t i = proposal->bookings.count; i-- > 0;) {
        uint64_t least = proposal->bookings.items[i].turn, most = proposal->last_turns.items[i];
        if (wanted_turn > least + proposal->bookings.count - i && wanted_turn <= most)
            most = wanted_turn - 1;
        if (most != LAST_TURN - 1) most -= lower((most - least) / 2, ROOM_BEFORE_TURN);
        most = lower(most, next - 1);
        least += lower((most - least) / 2, ROOM_AFTER_TURN);
        double time_turn = lesser(proposal->times.items[i].start * TURNS_A_SECOND, 0x1p60);
        next = (uint64_t)time_turn < least
                   ? least
                   : lower((uint64_t)time_turn, most - lower((most - least) / 2, ROOM_AFTER_TURN));
        proposal->bookings.items[i].turn = next;
    }
}

static void note_delay(Proposal *proposal, uint32_t first_delay, const Move *move) {
    double seconds = move->depart - move->next.latest;
    if (seconds <= 0) return;
    for (uint32_t i = first_delay; i < proposal->delays.count; i++) {
        Delay *delay = &proposal->delays.items[i];
        if (delay->train != move->next.train) continue;
        if (seconds > delay->seconds) *delay = (Delay){delay->train, move->next.their_s, seconds};
        return;
    }
    ARRAY_PUSH(&proposal->delays, (Delay){move->next.train, move->next.their_s, seconds});
}

/* Sets `bookings` to the moves that end at the probe. True if any meets another train. */
static bool draft_bookings(Proposal *proposal, PlanSearch *search, uint32_t end) {
    IdList *stands = &proposal->stands;
    stands->count = proposal->bookings.count = proposal->last_turns.count = 0;
    for (uint32_t i = end; search_probe(search, i)->parent != NO_ID;
         i = search_probe(search, i)->parent) {
        if (search_probe(search, i)->stands) ARRAY_PUSH(stands, i);
    }
    bool meets = false, last_meets = true;
    for (uint32_t first_delay = proposal->delays.count; stands->count > 0; stands->count--) {
        Booking booking = booking_of(search, ARRAY_LAST(stands));
        const Move *move = &search_probe(search, ARRAY_LAST(stands))->move;
        bool is_free = !move->meets && move->before == LAST_TURN;
        if (is_free && !last_meets && may_join(&ARRAY_LAST(&proposal->bookings), &booking)) {
            join(&ARRAY_LAST(&proposal->bookings), booking);
        } else {
            ARRAY_PUSH(&proposal->bookings, booking);
            ARRAY_PUSH(&proposal->last_turns, move->before - 1);
        }
        note_delay(proposal, first_delay, move);
        last_meets = !is_free;
        meets |= last_meets;
    }
    choose_turns(proposal, search_probe(search, 0)->move.ready, search->request.wanted_turn);
    return meets;
}

/* Detours */

static void keep_path(Proposal *proposal, ProposedPlan *plan, const Route *route) {
    plan->span_count = route->path.count;
    plan->cue_count = route->cues.count;
    ARRAY_EACH (const Span, span, &route->path) ARRAY_PUSH(&proposal->spans, *span);
    ARRAY_EACH (const Cue, cue, &route->cues) ARRAY_PUSH(&proposal->cues, *cue);
}

/* The last probe on the train's own path. */
static const Probe *find_fork(const PlanSearch *search, uint32_t end) {
    const Probe *fork = search_probe(search, end);
    while (fork->branch != OWN_PATH) fork = search_probe(search, fork->parent);
    return fork;
}

/* Makes the train's path end with the way that the probes took. False if that meets its own tail.
 */
static bool take_detour(Proposal *proposal, Railway *railway, Train *train, PlanSearch *search,
                        uint32_t end) {
    const Route *route = &train->route;
    const Probe *fork = find_fork(search, end);
    probe_chain(search, end, -INFINITY);
    const uint32_t *link = search->chain.items;
    while (search_probe(search, *link)->branch == OWN_PATH) link++;
    Course *detour = &proposal->detour;
    detour->spans.count = detour->cues.count = 0;
    spans_append_way(&detour->spans, WAY(&route->path), fork->s - 1, fork->s);
    for (; link < ARRAY_END(&search->chain); link++) {
        const Probe *probe = search_probe(search, *link);
        spans_append_way(&detour->spans, branch_way(search, probe->branch), probe->from_s,
                         probe->s);
        for (uint32_t i = probe->first_cue; i < probe->end_cue; i++)
            ARRAY_PUSH(&detour->cues, *branch_cue(search, probe->branch, i));
    }
    route_continue(railway, train, fork->s, fork->end_cue, WAY(&detour->spans),
                   course_end_s(detour), detour->cues.items, detour->cues.count);
    return own_tail_conflict_s(&railway->network, WAY(&route->path), fork->s,
                               train->stock.consist.length) == INFINITY;
}

/* Only the start of a detour is booked, and the planner finds the rest. If its way leads back to
 * the fork with no order served, a train that parked ones keep from its goal would go to and fro
 * for ever. Among running trains, the next detour takes it further. */
static bool comes_back_to(const Train *train, const Probe *fork) {
    double order_s = train_next_order_s(train, fork->s);
    Way onward = way_between(WAY(&train->route.path), fork->s, order_s);
    ARRAY_EACH (const Span, span, &onward) {
        double offset = span_offset_of(span, fork->head), s = span->start_s + offset;
        if (offset >= 0 && s > fork->s + SAME_PLACE && s < order_s) return true;
    }
    return false;
}

/* The proposal */

static void add_bookings(Proposal *proposal, Railway *railway, Train *train, bool negotiated) {
    Booking *last = &ARRAY_LAST(&proposal->bookings);
    Posture resting = {&train->stock.consist, train_reversed_at(train, last->end_s),
                       WAY(&train->route.path), last->end_s};
    last->tail_s = last->end_s - posture_length(&resting, &railway->network);
    ARRAY_EACH (Booking, booking, &proposal->bookings) {
        booking->negotiated = negotiated || booking_has_block(booking);
        bookings_add(railway, train, *booking);
    }
}

bool proposal_add(Proposal *proposal, Railway *railway, Drafts *drafts, PlanSearch *search,
                  Plan plan) {
    Train *train = railway_train(railway, search->request.train->id);
    bool leaves_path = search_probe(search, plan.end)->branch != OWN_PATH;
    ProposedPlan proposed = {.train = train->id,
                             .before = bookings_mark(train),
                             .first_span = proposal->spans.count,
                             .first_cue = proposal->cues.count,
                             .first_delay = proposal->delays.count,
                             .gives_way = leaves_path && search->request.goal == GOAL_ASIDE};
    bool meets = draft_bookings(proposal, search, plan.end);
    if (leaves_path) keep_path(proposal, &proposed, &train->route);
    ARRAY_PUSH(&proposal->plans, proposed);

    bool sound = !leaves_path || take_detour(proposal, railway, train, search, plan.end);
    if (sound)
        add_bookings(proposal, railway, train, meets || leaves_path || search->request.asked);
    if (sound && leaves_path) {
        sound = replan_beyond_bookings(drafts, railway, train) &&
                (proposed.gives_way || !train->route.avoids_parked ||
                 !comes_back_to(train, find_fork(search, plan.end)));
    }
    if (sound) return true;
    proposal_withdraw(proposal, railway, proposal->plans.count - 1);
    return false;
}

void proposal_withdraw(Proposal *proposal, Railway *railway, uint32_t count) {
    for (; proposal->plans.count > count; proposal->plans.count--) {
        const ProposedPlan *plan = &ARRAY_LAST(&proposal->plans);
        Train *train = railway_train(railway, plan->train);
        if (plan->span_count > 0) {
            route_restore(railway, train,
                          (Way){proposal->spans.items + plan->first_span, plan->span_count},
                          ARRAY_FROM(&proposal->cues, plan->first_cue), plan->cue_count);
        }
        bookings_withdraw(railway, train, plan->before);
        /* It may have been reviewed meanwhile, when a trip was added to its path. */
        train_review(railway, train);
        proposal->spans.count = plan->first_span;
        proposal->cues.count = plan->first_cue;
        proposal->delays.count = plan->first_delay;
    }
}

static void put_back(Proposal *proposal, Railway *railway, const Delay *delay) {
    Train *train = railway_train(railway, delay->train);
    uint32_t index = train_booking_to(train, delay->their_s);
    if (index == train->traffic.bookings.count) return;
    ARRAY_RESERVE(&proposal->times, train->traffic.bookings.count);
    forecast_bookings(railway, train, proposal->times.items);
    bookings_put_back(train, index, proposal->times.items[index].start + delay->seconds,
                      delay->seconds);
}

void proposal_confirm(Proposal *proposal, Railway *railway) {
    ARRAY_EACH (const Delay, delay, &proposal->delays) put_back(proposal, railway, delay);
    ARRAY_EACH (const ProposedPlan, plan, &proposal->plans) {
        Train *train = railway_train(railway, plan->train);
        if (plan->gives_way) railway_report(railway, EVENT_REROUTED, train, NULL);
        train_end_refusal(railway, train);
        train_review(railway, train);
        waiters_wake(railway, train->id);
    }
    proposal->plans.count = proposal->delays.count = 0;
    proposal->spans.count = proposal->cues.count = 0;
}

void proposal_free(Proposal *proposal) {
    ARRAY_FREE(&proposal->plans);
    ARRAY_FREE(&proposal->delays);
    ARRAY_FREE(&proposal->spans);
    ARRAY_FREE(&proposal->cues);
    ARRAY_FREE(&proposal->stands);
    ARRAY_FREE(&proposal->bookings);
    ARRAY_FREE(&proposal->last_turns);
    ARRAY_FREE(&proposal->times);
    course_free(&proposal->detour);
}
