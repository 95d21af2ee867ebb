/* Books a train's next plan. If others are booked to stay in its way it asks them to move on, and
 * they ask in turn. Nobody goes anywhere that it would not go by itself. */
#pragma once

#include "core/dispatch/gridlock.h"
#include "core/dispatch/proposal.h"

/* What one negotiation knows of a train. Those that it has not met are NO_ID in the table. */
typedef enum {
    PARTY_FREE,
    PARTY_ASKING, /* it waits for the answer of those after it */
    PARTY_STUCK,  /* it cannot move */
} Party;

typedef struct {
    Railway *railway;
    Drafts *drafts;
    const Train *first; /* the train that began it */
    double most_detour; /* seconds, for a train that stands aside */
    bool inconclusive;  /* forcing a way ran out of work, or met trains that may yet move */
    uint64_t work_limit, other_work;
    uint64_t plans_booked;
    Plan exit; /* of a stored train */
    /* Working memory. */
    PlanSearch search;
    Proposal proposal;
    RingWalk ring;
    Table parties;
    Spans keep_clear;
} Negotiation;

typedef enum { ANSWER_BOOKED, ANSWER_REFUSED, ANSWER_TOO_HARD } Answer;

/* Clears the table, and allows that much work from now on. */
void negotiation_begin(Negotiation *negotiation, Railway *railway, Drafts *drafts,
                       const Train *first, uint64_t work);
/* Books the first train as far as `wanted_s` if it can, or else records why not. */
Answer negotiate(Negotiation *negotiation, Train *train, double wanted_s);

/* Books it along its path to the next berth, if that is open, and asks nobody. */
bool negotiate_next_berth(Negotiation *negotiation, Train *train);
/* For a train that has been laid at its depot, ANSWER_BOOKED means only that it may come out. Call
 * this once it has. */
void negotiation_book_exit(Negotiation *negotiation);

/* All that has been spent, by every negotiation. */
uint64_t negotiation_work(const Negotiation *negotiation);
void negotiation_free(Negotiation *negotiation);

/* For giving_way.c, which negotiates by harder rules. */

Party party_of(const Negotiation *negotiation, TrainId train);
void party_set(Negotiation *negotiation, TrainId train, Party party);
/* Searches, and adds trips to the train's path while it has no place to stay on it. */
Plan negotiation_search(Negotiation *negotiation, Train *train, PlanRequest request);
/* Adds the open plan of the latest search to the proposal. A stored train's is only kept, for
 * negotiation_book_exit. */
bool negotiation_propose(Negotiation *negotiation, Plan plan);
/* When the train could leave the end of its bookings. INFINITY if that is not up to the dispatcher.
 */
double train_movable_from(const Railway *railway, const Train *train);
