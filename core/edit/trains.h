/* The steps that the edits of trains share. Each needs an edit to be under way. */
#pragma once

#include "core/edit/log.h"

/* Adds a train that `registry_check_name` and `trains_have_room` have allowed. It takes `made`, and
 * has then to be stored or stood on the track. */
Train *edit_add_train(World *world, Label label, Train made);
bool trains_have_room(const Railway *railway, RailError *error);
/* Takes `body` as the whole path of a standing train. */
void edit_stand_train(World *world, Train *train, Spans body);
/* For a new train. `direction` is the way that it must come out, or 0. */
void edit_store_train(World *world, Train *train, StopId depot, Direction direction);
/* Takes `stock` in place of the train's own. */
void edit_restock_train(World *world, Train *train, Stock stock);
/* With `reported`, there is an event. */
void edit_remove_train(World *world, TrainId id, bool reported);
