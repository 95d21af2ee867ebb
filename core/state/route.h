/* The changes that a train's Route can go through. Each keeps the path index, the counts of places
 * and the train's revisions. Cutting a path cancels bookings, so that is in core/traffic. */
#pragma once

#include "core/railway.h"

/* Replaces the path past `from_s` with `way` as far as `to_s`, and the cues from `first_cue` on.
 * Nothing may be booked there. */
void route_continue(Railway *railway, Train *train, double from_s, uint32_t first_cue, Way way,
                    double to_s, const Cue *cues, uint32_t cue_count);
/* Marks a waypoint that the path passes already. */
void route_insert_waypoint(Train *train, uint32_t index, Cue cue);
/* Removes the first cue, which the head has reached. */
Cue route_take_cue(Train *train);

/* For a stored train. */
void route_set_exit(Railway *railway, Train *train, Way way, double to_s, const Cue *cues,
                    uint32_t cue_count);
void route_drop_exit(Train *train);

/* An edit has cut the path short of its next halt. */
void route_mark_broken(Train *train);
/* The train has no route. This is reported once. */
void route_mark_unreachable(Railway *railway, Train *train, Why why);
/* It has a route, or may have. */
void route_mark_reachable(Railway *railway, Train *train);
/* It has new orders, so what went wrong with the old no longer counts. */
void route_forget_troubles(Railway *railway, Train *train);
void route_set_obstacle(Railway *railway, Train *train, Why why);

/* Gives up its destination, and joins the queue for a place. */
void route_await_place(Railway *railway, Train *train);
void route_stop_awaiting_place(Railway *railway, Train *train);
/* It is offered no place before that tick. 0 lifts the ban. */
void route_delay_place(Railway *railway, Train *train, uint64_t tick);
