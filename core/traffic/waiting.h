/* Who waits for whom. This module alone changes a train's `refusal` and `waiting_for`, and keeps
 * the index from each train to those that name it, so that they hear at once when it moves or goes.
 */
#pragma once

#include "core/railway.h"

static inline bool train_is_refused(const Train *train) {
    return train->traffic.refusal.since_tick != 0;
}

/* Seconds since it was first refused, or 0. */
double train_refused_for(const Railway *railway, const Train *train);
/* Seconds for which it has been refused in all, since it last served an order. */
double train_waited(const Railway *railway, const Train *train);
/* Those seconds, with what its priority is worth. The higher has the first claim on a place. */
double train_rank(const Railway *railway, const Train *train);

/* It cannot be booked further, because of those trains, and asks again in that many seconds. */
void train_refuse(Railway *railway, Train *train, const TrainId *blockers, uint32_t count,
                  bool queued, double retry_after);
/* It has been booked, or wants nothing any more. */
void train_end_refusal(const Railway *railway, Train *train);
/* It has served an order, so its waiting so far no longer counts. */
void train_forget_waits(Train *train);
/* Something has changed that may let a refused train go, or make others give way. */
void train_ask_again(Train *train);
/* Its question has to wait for budget, or has had it. */
void train_set_over_budget(Train *train, bool over_budget);
/* It has looked into making others give way, and does so again in that many seconds. */
void train_delay_forcing(const Railway *railway, Train *train, double seconds);
void train_note_failure(Train *train, bool hopeless);
void train_note_deadlock(Train *train);

/* Sets whom a standing train is seen to wait for. The ids ascend. */
void train_wait_for(Railway *railway, Train *train, const TrainId *others, uint32_t count);
/* It stands at the end of its bookings, so it waits for the blockers of its refusal, if any. */
void train_wait_for_blockers(Railway *railway, Train *train);
/* Call each tick while it stands with a booking that it cannot use. True once in so many seconds.
 */
bool train_blocked_for(const Railway *railway, Train *train, double seconds);
/* It has set off, parked or been given new orders. */
void train_stop_waiting(Train *train);

/* The train is booked to stay somewhere else, or may now be asked to: those it blocks ask again. */
void waiters_wake(Railway *railway, TrainId id);
/* Of the trains that this one blocks, the one of highest rank, or NULL. */
Train *waiters_first(const Railway *railway, TrainId id);
/* Takes a train that has left the track out of others' lists, and sets `waiters` to those others.
 */
void waiters_release(Railway *railway, TrainId id, IdList *waiters);
/* Enters a loaded train in the index. */
void waiters_enrol(Railway *railway, const Train *train);
void waiters_free(Railway *railway);
