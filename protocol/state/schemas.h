/* The shapes of the state, of deltas, and of the values that several methods take. */
#pragma once

#include "protocol/schema.h"

/* The wire's words for the core's enums, in their order. Each list ends with NULL. */
extern const char *const cause_words[]; /* from CAUSE_DWELL on */
extern const char *const status_words[], *const event_words[], *const order_words[],
                                                                   *const turn_words[];

extern const Schema meta_schema, label_schema, coordinate_schema, speed_schema, at_schema,
    direction_schema, traction_schema, order_schema, part_schema, legs_schema, turn_schema,
    route_by_schema, classes_schema, priority_schema, limit_schema, force_schema, resistance_schema;

extern const Schema pose_schema, place_schema, track_schema, stop_schema, train_schema,
    motion_train_schema, state_schema, settings_schema, error_data_schema, signal_ahead_schema,
    turnout_ahead_schema;

/* The params of notifications. */
extern const Schema delta_schema, closing_schema, world_closed_schema;

/* A thing with its `id`, as a command returns it. */
extern const Schema track_result_schema, junction_result_schema, stop_result_schema,
    signal_result_schema, train_result_schema, joins_schema, conflicts_schema, access_schema;

/* What encode_outlook writes. */
#define OUTLOOK_FIELDS                                                                            \
    REQUIRED("limit", &number_schema, "The speed allowed now."),                                  \
        REQUIRED("next_limit", &number_schema,                                                    \
                 "The next speed allowed; `limit` if none differs."),                             \
        REQUIRED("next_limit_distance", &number_schema, "Where that begins; 0 if none differs."), \
        REQUIRED("authority", &number_schema, "How far the train may go."),                       \
        REQUIRED("signals", LIST(&signal_ahead_schema, 0, MAX_SIGHTED),                           \
                 "The next few that face it."),                                                   \
        REQUIRED("turnouts", LIST(&turnout_ahead_schema, 0, MAX_SIGHTED),                         \
                 "The next few at which a driver can still choose.")

/* What a car may have, both in a command and in the state. */
#define CAR_FIELDS                                                                       \
    OPTIONAL("flipped", &boolean_schema, "Its nose points to the back of the list."),    \
        OPTIONAL("mass", NUMBER(MIN_MASS, MAX_MASS),                                     \
                 "Kilograms. If all cars have one, the train's traction is their sum."), \
        OPTIONAL("rotating_factor", NUMBER(1, 100), "As in traction; 1 if unset."),      \
        OPTIONAL("force", &force_schema, "As in traction."),                             \
        OPTIONAL("resistance", &resistance_schema, "As in traction.")
