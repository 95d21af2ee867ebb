/* The changes that a train's Route can go through. Each keeps the path index, the counts of places
 * and the train's revisions. None touches a booking: path_cut, in core/traffic, does both. */
#pragma once

#include "core/railway.h"

/* Takes `body` as the whole path of a standing train. */
void route_start(Railway *railway, Train *train, Spans body);
/* Drops the path past `s`, and the cues from `first_cue` on. */
void route_truncate(Railway *railway, Train *train, double s, uint32_t first_cue);
/* Drops the first spans, which the tail has left. */
void route_drop_passed(Train *train, uint32_t spans);
/* The train reverses where its path ends, which is at its head. */
void route_add_reversal(Railway *railway, Train *train);
/* Replaces the path past `from_s` with `way` as far as `to_s`, and the cues from `first_cue` on.
 * Nothing may be booked there. */
void route_continue(Railway *railway, Train *train, double from_s, uint32_t first_cue, Way way,
                    double to_s, const Cue *cues, uint32_t cue_count);
/* Adds a way that begins where the path ends. */
void route_extend(Railway *railway, Train *train, Way way);
/* Puts back a whole path that was copied earlier in this tick. */
void route_restore(Railway *railway, Train *train, Way path, const Cue *cues, uint32_t cue_count);
/* Marks a waypoint that the path passes already. */
void route_insert_waypoint(Train *train, uint32_t index, Cue cue);
/* Removes the first cue, which the head has reached. */
Cue route_take_cue(Train *train);

/* For a stored train. */
void route_set_exit(Railway *railway, Train *train, Way way, double to_s, const Cue *cues,
                    uint32_t cue_count);
void route_drop_exit(Train *train);
/* Makes its way out its path, or takes its path away. Nobody is told. */
void route_lay_exit(Train *train);
void route_clear(Train *train);

/* An edit has cut the path short of its next halt. */
void route_mark_broken(Train *train);
/* Whether the path ends in the middle of a trip, and is to be planned further as the train goes. */
void route_mark_cut(Train *train, bool is_cut);
/* Frees room that is mostly unused, but for `least` spans of it. */
void route_free_spare_room(Train *train, uint32_t least);
/* The train has no route. This is reported once. */
void route_mark_unreachable(Railway *railway, Train *train, Why why);
/* Whether a driven train stands where it can go no further. */
void route_set_at_end_of_line(Train *train, bool at_end);
/* It has a route, or may have. */
void route_mark_reachable(Railway *railway, Train *train);
/* It has new orders, so what went wrong with the old no longer counts. */
void route_forget_troubles(Railway *railway, Train *train);
void route_set_obstacle(Railway *railway, Train *train, Why why);

/* Gives up its destination, and joins the queue for a place. */
void route_await_place(Railway *railway, Train *train);
void route_stop_awaiting_place(Railway *railway, Train *train);
/* It has a route, or may have, once another train has moved or stopped. */
void route_await_partner(Railway *railway, Train *train);
/* It is offered no place before that tick. 0 lifts the ban. */
void route_delay_place(Railway *railway, Train *train, uint64_t tick);
