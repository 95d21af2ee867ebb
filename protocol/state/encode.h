/* The state as JSON. Unless it says otherwise, each function writes members into an open object.
 * state/schemas.c describes what they write. */
#pragma once

#include "core/world.h"
#include "protocol/state/things.h"

void encode_thing(Buffer *out, const World *world, Kind kind, uint32_t slot);
/* Nulls for the fields that a thing's definition may have had, and now has not. */
void encode_absent(Buffer *out, const World *world, Kind kind, uint32_t slot);
void encode_label(Buffer *out, const Thing *thing);
/* These take what ticks change, so that it can be noted first and written later. */
void encode_signal(Buffer *out, const World *world, SignalId id, bool clear);
void encode_position(Buffer *out, const World *world, JunctionId id, Blades blades, bool over_old);

/* A train is these five, which change at different rates. */
void encode_train_definition(Buffer *out, const World *world, TrainId id);
void encode_train_status(Buffer *out, const World *world, TrainId id);
/* `drive`; and `why` and `depot`. Over an old value they null what is absent. */
void encode_train_drive(Buffer *out, const World *world, TrainId id, bool over_old);
void encode_train_standing(Buffer *out, const World *world, TrainId id, bool over_old);
void encode_train_movement(Buffer *out, const World *world, TrainId id);

/* All but its definition. */
void encode_train_situation(Buffer *out, const World *world, TrainId id);

void encode_why(Buffer *out, const Why *why, bool over_old);
void encode_outlook(Buffer *out, const World *world, TrainId id);
/* The member `outlook`. */
void encode_drivers_view(Buffer *out, const World *world, TrainId id);
/* One item of an array, and the whole member `legs`. */
void encode_leg(Buffer *out, const World *world, const Span *leg);
void encode_legs(Buffer *out, const World *world, const Spans *legs);
void encode_place(Buffer *out, const World *world, Place place);
void encode_pose(Buffer *out, Pose pose);
void encode_settings(Buffer *out, const Settings *settings);
void encode_event(Buffer *out, const Events *events, uint64_t seq);

/* In [0, 360) once rounded to nine decimals. */
double heading_degrees(double heading);
