/* The changes that a train's Orders can go through. Each keeps the train's place at a stop, its
 * alarm and its revisions. After a change of order, the caller cuts the path. */
#pragma once

#include "core/railway.h"

/* Commands */

/* Takes the schedule, and starts at that order. */
void orders_start_schedule(Railway *railway, Train *train, Schedule schedule, uint32_t first);
/* Takes the schedule, in which `match` is what the train is doing now. A call goes on. */
void orders_resume_schedule(Railway *railway, Train *train, Schedule schedule, uint32_t match);
void orders_drive(Railway *railway, Train *train, Drive drive);
void orders_skip(Railway *railway, Train *train);
/* Lets a held train go once its dwell and its timetable allow. `branch` may be NO_ORDER. */
void orders_release(Railway *railway, Train *train, uint32_t branch);
/* It has coupled to the other train. That serves an order to do so, and stops a driver. */
void orders_note_coupling(Railway *railway, Train *train, const Text *other);

/* Working through a schedule */

/* Ends any call, and sets out on that order. NO_ORDER finishes the schedule. */
void orders_go_to(Railway *railway, Train *train, uint32_t index);
/* These report their events. */
void orders_arrive(Railway *railway, Train *train, StopId stop);
void orders_pass(Railway *railway, Train *train, StopId stop);
void orders_depart(Railway *railway, Train *train);
/* Ends the dwell, unless a headway prolongs it. False if it does. */
bool orders_clear_headway(Railway *railway, Train *train);
/* A schedule that needs no movement has been once round, or needs movement after all. */
void orders_settle(Railway *railway, Train *train);
void orders_unsettle(Railway *railway, Train *train);

/* It may then pass over more of its orders, and one of those may have a place for it. */
static inline void orders_note_moving(Railway *railway, Train *train) {
    if (train->orders.served_in_place == 0) return;
    train->orders.served_in_place = 0;
    if (train->route.awaits_place) railway->places_shared_out = false;
}

/* Whether a driver still wants the train to stop and reverse. */
static inline void orders_set_reversing(Orders *orders, bool back) {
    orders->drive.back = back;
}

/* Stops and depots */

/* A new train stands at the stop, as if it had just arrived. */
void orders_start_at(Train *train, const Stop *stop);
/* `direction` is the way that it must come out, or 0. */
void orders_store(Railway *railway, Train *train, StopId depot, Direction direction);
void orders_leave_depot(Railway *railway, Train *train);
/* Gives a stored train a place at its own depot, if its order names that and it has room. */
bool orders_stay_in_depot(Railway *railway, Train *train);
/* Whether it has such a place, and so need not come out. */
bool orders_are_served_in_depot(const Railway *railway, const Train *train);
