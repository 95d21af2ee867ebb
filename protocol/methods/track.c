/* Changing and lifting track, and the stops on it. */
#include "core/base/limits.h"
#include "protocol/methods/methods.h"

/* `from` and `to`, which default to the track's ends. */
static bool read_part(Command *command, TrackId id, Interval *part) {
    const Track *track = network_track(world_network(command->world), id);
    Arg params = command->params;
    RailError *error = command->error;
    *part = (Interval){0, track->length};
    if (arg_has(params, "from") &&
        !read_at(params, "from", track, RAIL_INVALID_PARAMS, &part->from, error)) {
        return false;
    }
    if (arg_has(params, "to") &&
        !read_at(params, "to", track, RAIL_INVALID_PARAMS, &part->to, error)) {
        return false;
    }
    /* The state's rounded length may fall just short of the end. */
    if (track->length - part->to < LENGTH_ROUNDING) part->to = track->length;
    return part->to - part->from >= LENGTH_ROUNDING ||
           rail_fail(error, RAIL_INVALID_PARAMS, "to", "to (%.3f) must be more than from (%.3f)",
                     part->to, part->from);
}

static bool is_over_part(Arg params) {
    return arg_has(params, "from") || arg_has(params, "to");
}

static bool check_set_track(Arg params, RailError *error) {
    return !is_over_part(params) ||
           (require_field(params, "speed_limit", "with from or to", error) &&
            forbid_fields(params, WORDS("one_way", "preferred", "only"), "for part of a track",
                          error));
}

static bool set_speed_range(Command *command, TrackId id, double limit) {
    Interval part;
    return read_part(command, id, &part) &&
           world_set_speed_range(command->world, id, (SpeedRange){part.from, part.to, limit},
                                 command->error);
}

void command_set_classes(Command *command, TrackId id) {
    Arg only = arg_field(command->params, "only");
    Classes classes = {0};
    ARG_EACH (name, only) ARRAY_PUSH(&classes, text_new(name.json->valuestring));
    world_set_classes(command->world, id, only.json ? &classes : NULL);
    ARRAY_EACH (Text *, name, &classes) text_release(*name);
    ARRAY_FREE(&classes);
}

static bool run_set_track(Command *command) {
    Arg params = command->params;
    TrackId id;
    if (!command_find_own(command, KIND_TRACK, &id)) return false;
    if (arg_has(params, "one_way") &&
        !world_set_one_way(command->world, id, arg_bool(params, "one_way"), command->error)) {
        return false;
    }
    if (arg_has(params, "preferred"))
        world_set_preferred(command->world, id, read_preferred(params));
    if (arg_has(params, "only")) command_set_classes(command, id);
    double limit = arg_number(params, "speed_limit");
    if (is_over_part(params)) {
        if (!set_speed_range(command, id, limit)) return false;
    } else if (arg_has(params, "speed_limit")) {
        world_set_speed_limit(command->world, id, limit);
    }
    return command_return_thing(command, KIND_TRACK, id);
}

static bool run_remove_track(Command *command) {
    TrackId id;
    if (!command_find_own(command, KIND_TRACK, &id)) return false;
    return world_remove_track(command->world, id, command->error);
}

static bool run_lift_track(Command *command) {
    const World *world = command->world;
    TrackId id;
    Interval gap;
    if (!command_find_own(command, KIND_TRACK, &id) || !read_part(command, id, &gap)) return false;
    bool splits = gap.from > 0 && gap.to < network_track(world_network(world), id)->length;
    if (splits && !command_has_room(command, KIND_TRACK, 1)) return false;
    uint64_t newest_junction = world_registry(world, KIND_JUNCTION)->next_serial;
    Cut cut;
    if (!world_lift_track(command->world, id, gap, command_new_id(command), &cut, command->error)) {
        return false;
    }
    if (!rights_check_end(command, cut.before, FORWARD, newest_junction) ||
        !rights_check_end(command, cut.after, BACKWARD, newest_junction))
        return false;
    if (cut.before != NO_ID) {
        json_put_string(command->result, "before", thing_name(world, KIND_TRACK, cut.before));
    }
    if (cut.after != NO_ID) {
        const char *name = thing_name(world, KIND_TRACK, cut.after);
        json_put_string(command->result, "after", name);
        if (cut.before != NO_ID) command_note_id(command, name);
    }
    return true;
}

static bool run_add_stop(Command *command) {
    Arg params = command->params;
    StopDef def = {.length = arg_has(params, "length") ? arg_number(params, "length") : -1,
                   .station = arg_string(params, "station"),
                   .over_joins = arg_bool(params, "over_joins"),
                   .depot = arg_bool(params, "depot"),
                   .limited = arg_field(params, "limit").json != NULL,
                   .limit = (uint32_t)arg_number(params, "limit")};
    StopId added;
    return command_label(command, &def.label) && command_has_room(command, KIND_STOP, 1) &&
           command_find(command, params, KIND_TRACK, &def.track) &&
           rights_check_use(command, def.track, "track") &&
           read_at(params, "at", network_track(world_network(command->world), def.track),
                   RAIL_DOES_NOT_FIT, &def.at, command->error) &&
           world_add_stop(command->world, &def, &added, command->error) &&
           rights_check_stop(command, added) && command_made(command, KIND_STOP, added);
}

static bool run_remove_stop(Command *command) {
    StopId id;
    if (!rights_find_removable(command, KIND_STOP, &id)) return false;
    return world_remove_stop(command->world, id, command->error);
}

static bool run_set_stop(Command *command) {
    Arg params = command->params;
    StopId id;
    if (!command_find_own(command, KIND_STOP, &id)) return false;
    if (arg_has(params, "station"))
        world_set_station(command->world, id, arg_string(params, "station"));
    if (arg_has(params, "limit"))
        world_set_stop_limit(command->world, id, arg_field(params, "limit").json != NULL,
                             (uint32_t)arg_number(params, "limit"));
    return command_return_thing(command, KIND_STOP, id);
}

static const Schema set_track_params = {
    .type = TYPE_OBJECT,
    .fields = FIELDS(
        THE_TRACK, NULLABLE("speed_limit", &speed_schema, "Metres a second; null clears it."),
        OPTIONAL("one_way", &boolean_schema, "Trains may only go forward."),
        NULLABLE("preferred", &direction_schema,
                 "Routes that go the other way cost more; null clears it."),
        NULLABLE("only", &classes_schema, "Closes it to trains of other classes; null opens it."),
        OPTIONAL("from", &at_schema, "Set the speed limit only from here."),
        OPTIONAL("to", &at_schema, "Set the speed limit only up to here.")),
};

static const Schema lift_track_params = {
    .type = TYPE_OBJECT,
    .fields =
        FIELDS(THE_TRACK, REQUIRED("from", &at_schema, "Where the gap begins."),
               REQUIRED("to", &at_schema, "Where it ends."),
               OPTIONAL("id", &id_schema,
                        "The name of the part after the gap, if there is one before it too.")),
};

static const Schema lift_track_result = {
    .type = TYPE_OBJECT,
    .fields = FIELDS(OPTIONAL("before", &id_schema, "The track that is left before the gap."),
                     OPTIONAL("after", &id_schema,
                              "The track that is left after it, whose distances start from 0.")),
};

static const Schema add_stop_params = {
    .type = TYPE_OBJECT,
    .base = &label_schema,
    .fields = FIELDS(
        THE_TRACK, REQUIRED("at", &at_schema, "Its centre."),
        OPTIONAL("length", NUMBER(0, MAX_TRACK_LENGTH), "By default the longest that fits."),
        OPTIONAL("station", &id_schema, "Stops that share this name are its platforms."),
        DEFAULTED("over_joins", &boolean_schema, "false",
                  "It may run on past the track's ends, over plain joins."),
        NULLABLE("limit", &limit_schema,
                 "How many trains may be bound for it at once; 0 closes it."),
        DEFAULTED("depot", &boolean_schema, "false", "Trains that halt here leave the track.")),
};

static const Schema set_stop_params = {
    .type = TYPE_OBJECT,
    .fields = FIELDS(
        REQUIRED("stop", &id_schema, "The stop."),
        NULLABLE("station", &id_schema, "Makes it a platform of this station; null of none."),
        NULLABLE("limit", &limit_schema,
                 "How many trains may be bound for it at once; null for any number.")),
};

const Method track_methods[] = {
    {.name = "set_track",
     .summary = "Change a track's direction, or its speed limit in whole or in part.",
     .role = ROLE_PLAYER,
     .params = &set_track_params,
     .result = &track_result_schema,
     .check = check_set_track,
     .run = run_set_track,
     .edits = true},
    {.name = "remove_track",
     .summary = "Remove a whole track, with its stops and signals.",
     .role = ROLE_PLAYER,
     .params = OBJECT(THE_TRACK),
     .result = &empty_schema,
     .run = run_remove_track,
     .edits = true},
    {.name = "lift_track",
     .summary = "Lift part of a track. Stops, signals and trains on the rest stay.",
     .role = ROLE_PLAYER,
     .params = &lift_track_params,
     .result = &lift_track_result,
     .run = run_lift_track,
     .edits = true},
    {.name = "add_stop",
     .summary = "Add a place for trains to halt at or pass.",
     .role = ROLE_PLAYER,
     .params = &add_stop_params,
     .result = &stop_result_schema,
     .run = run_add_stop,
     .edits = true},
    {.name = "set_stop",
     .summary = "Change a stop's station or its limit.",
     .role = ROLE_PLAYER,
     .params = &set_stop_params,
     .result = &stop_result_schema,
     .run = run_set_stop,
     .edits = true},
    {.name = "remove_stop",
     .summary = "Remove a stop. Orders that name it wait for it to come back.",
     .role = ROLE_PLAYER,
     .params = OBJECT(REQUIRED("stop", &id_schema, "The stop.")),
     .result = &empty_schema,
     .run = run_remove_stop,
     .edits = true},
    {0},
};
