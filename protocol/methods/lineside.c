/* Signals, and turnouts that are set by hand. */
#include "protocol/methods/methods.h"

static bool run_add_signal(Command *command) {
    Arg params = command->params;
    SignalDef def = {.place.direction = read_direction(params), .hold = arg_bool(params, "hold")};
    SignalId added;
    return command_label(command, &def.label) && command_has_room(command, KIND_SIGNAL, 1) &&
           command_find(command, params, KIND_TRACK, &def.place.track) &&
           rights_check_use(command, def.place.track, "track") &&
           read_at(params, "at", network_track(world_network(command->world), def.place.track),
                   RAIL_DOES_NOT_FIT, &def.place.at, command->error) &&
           world_add_signal(command->world, &def, &added, command->error) &&
           command_made(command, KIND_SIGNAL, added);
}

static bool run_set_signal(Command *command) {
    SignalId id;
    if (!command_find_own(command, KIND_SIGNAL, &id)) return false;
    bool hold = arg_bool(command->params, "hold");
    /* A guest who is no longer welcome keeps its signals, but may not stop trains with them. */
    TrackId track = signals_get(world_signals(command->world), id)->place.track;
    if (hold && !rights_check_use(command, track, "signal")) return false;
    world_hold_signal(command->world, id, hold);
    return command_return_thing(command, KIND_SIGNAL, id);
}

static bool run_remove_signal(Command *command) {
    SignalId id;
    if (!rights_find_removable(command, KIND_SIGNAL, &id)) return false;
    world_remove_signal(command->world, id);
    return true;
}

static bool is_leg(Arg item, TrackId track, const Leg *leg) {
    return leg->track == track && leg->direction == read_direction(item) &&
           fabs(leg->at - arg_number(item, "at")) <= LENGTH_ROUNDING;
}

/* Puts the leg that the item names in its side's place. */
static bool read_leg(Command *command, Arg item, const Junction *junction, const Leg *legs[2]) {
    TrackId track;
    if (!command_find(command, item, KIND_TRACK, &track)) return false;
    for (int side = 0; side < 2; side++) {
        ARRAY_EACH (const Leg, leg, &junction->sides[side]) {
            if (!is_leg(item, track, leg)) continue;
            bool is_first = legs[side] == NULL;
            legs[side] = leg;
            return is_first || rail_fail(command->error, RAIL_INVALID_PARAMS, "",
                                         "a lock has at most one leg on each side");
        }
    }
    return rail_fail(command->error, RAIL_INVALID_PARAMS, "",
                     "that is no leg of junction \"%s\"; take one from its sides",
                     junction->thing.id->chars);
}

static bool run_set_junction(Command *command) {
    JunctionId id;
    if (!command_find_own(command, KIND_JUNCTION, &id)) return false;
    const Leg *legs[2] = {NULL, NULL};
    uint32_t index = 0;
    ARG_EACH (item, arg_field(command->params, "lock")) {
        if (!read_leg(command, item, network_junction(world_network(command->world), id), legs))
            return fault_in_item(command->error, index) || fault_in_field(command->error, "lock");
        index++;
    }
    return world_lock_junction(command->world, id, legs, command->error) &&
           command_return_thing(command, KIND_JUNCTION, id);
}

#define THE_SIGNAL REQUIRED("signal", &id_schema, "The signal.")
#define HOLD_SUMMARY "Stop every train that still can stop."

static const Schema add_signal_params = {
    .type = TYPE_OBJECT,
    .base = &label_schema,
    .fields = FIELDS(THE_TRACK, REQUIRED("at", &at_schema, "Where it stands."),
                     DEFAULTED("direction", &direction_schema, "forward",
                               "It governs the trains that pass this way."),
                     DEFAULTED("hold", &boolean_schema, "false", HOLD_SUMMARY)),
};

static const Schema set_junction_params = {
    .type = TYPE_OBJECT,
    .fields = FIELDS(REQUIRED("junction", &id_schema, "The junction."),
                     {.name = "lock",
                      .schema = LIST(&place_schema, 0, 2),
                      .summary = "Up to one leg from each of its sides. None, or null, frees it.",
                      .required = true,
                      .nullable = true}),
};

const Method lineside_methods[] = {
    {.name = "add_signal",
     .summary = "Add a signal, which lets one train at a time into the block beyond it.",
     .role = ROLE_PLAYER,
     .params = &add_signal_params,
     .result = &signal_result_schema,
     .run = run_add_signal,
     .edits = true},
    {.name = "set_signal",
     .summary = "Hold a signal at stop, or let it work again.",
     .role = ROLE_PLAYER,
     .params = OBJECT(THE_SIGNAL, REQUIRED("hold", &boolean_schema, HOLD_SUMMARY)),
     .result = &signal_result_schema,
     .run = run_set_signal,
     .edits = true},
    {.name = "remove_signal",
     .summary = "Remove a signal.",
     .role = ROLE_PLAYER,
     .params = OBJECT(THE_SIGNAL),
     .result = &empty_schema,
     .run = run_remove_signal,
     .edits = true},
    {.name = "set_junction",
     .summary = "Lock a turnout to one way, or free it.",
     .role = ROLE_PLAYER,
     .params = &set_junction_params,
     .result = &junction_result_schema,
     .run = run_set_junction,
     .edits = true},
    {0},
};
