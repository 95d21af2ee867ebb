/* The world's settings, and the game's own data on any thing. */
#include "core/base/limits.h"
#include "protocol/methods/methods.h"

static void update(Arg params, const char *name, double *setting) {
    if (arg_has(params, name)) *setting = arg_number(params, name);
}

static void update_or_unset(Arg params, const char *name, double *setting) {
    if (arg_has(params, name))
        *setting = arg_field(params, name).json ? arg_number(params, name) : UNSET;
}

static RouteBy read_route_by(Arg params) {
    if (arg_string(params, "route_by") == NULL) return ROUTE_BY_UNSET;
    return ROUTE_BY_DISTANCE + arg_word(params, "route_by");
}

static Access read_access(Arg params) {
    if (arg_string(params, "access") == NULL) return ACCESS_UNSET;
    return ACCESS_OPEN + arg_word(params, "access");
}

static bool run_set_world(Command *command) {
    Arg params = command->params;
    Settings settings = *world_settings(command->world);
    update(params, "reversal_penalty", &settings.reversal_penalty);
    update(params, "push_penalty", &settings.push_penalty);
    update(params, "clearance", &settings.clearance);
    update(params, "headroom", &settings.headroom);
    update(params, "lateral_acceleration", &settings.lateral_acceleration);
    update_or_unset(params, "wrong_way_penalty", &settings.wrong_way_penalty);
    update_or_unset(params, "delayed_after", &settings.delayed_after);
    if (arg_has(params, "route_by")) settings.route_by = read_route_by(params);
    if (arg_has(params, "access")) settings.access = read_access(params);
    command->changed = arg_count(params) > 0;
    if (command->changed && !world_set_settings(command->world, settings, command->error))
        return false;
    encode_settings(command->result, &settings);
    return true;
}

static bool check_set_meta(Arg params, RailError *error) {
    return require_one_of(params, WORDS("track", "junction", "stop", "signal", "train"), error) &&
           (!arg_has(params, "car") || require_field(params, "train", "with car", error));
}

static bool set_car_meta(Command *command, TrainId id, const char *meta) {
    uint32_t car = (uint32_t)arg_number(command->params, "car");
    uint32_t count = world_train_definition(command->world, id).consist->cars.count;
    if (car >= count) {
        return rail_fail(command->error, RAIL_INVALID_PARAMS, "car",
                         "car must be from 0 to %u for this train", count - 1);
    }
    world_set_car_meta(command->world, id, car, meta);
    return true;
}

static bool run_set_meta(Command *command) {
    Kind kind = KIND_TRACK;
    while (!arg_has(command->params, kind_noun(kind))) kind++;
    uint32_t slot;
    if (!command_find_own(command, kind, &slot)) return false;
    const char *meta = command_meta(command, command->params);
    if (arg_has(command->params, "car")) return set_car_meta(command, slot, meta);
    world_set_meta(command->world, kind, slot, meta);
    return true;
}

static const Schema set_world_params = {
    .type = TYPE_OBJECT,
    .fields = FIELDS(
        OPTIONAL("reversal_penalty", NUMBER(0, MAX_REVERSAL_PENALTY),
                 "Metres added to a route for a reversal; 200 at first."),
        OPTIONAL("push_penalty", NUMBER(0, MAX_PUSH_PENALTY),
                 "The extra cost of a metre with no engine leading; 0.5 at first."),
        OPTIONAL("clearance", NUMBER(0, MAX_CLEARANCE),
                 "Trains keep this far apart in plan; 3 at first."),
        OPTIONAL("headroom", NUMBER(0, MAX_HEADROOM),
                 "Unless they are this far apart in height; 5 at first."),
        NULLABLE(
            "access", &access_schema,
            "With owner, track is closed to all but its owner and their guests; open at first."),
        NULLABLE("lateral_acceleration", NUMBER(MIN_ACCELERATION, MAX_ACCELERATION),
                 "Holds speed on a curve to sqrt(this x radius); null, as at "
                 "first, for no limit."),
        NULLABLE("delayed_after", NUMBER(0, MAX_WAIT),
                 "Seconds that a train waits before `delayed`; 600 at first."),
        NULLABLE("route_by", &route_by_schema, "What a route's cost measures; distance at first."),
        NULLABLE("wrong_way_penalty", NUMBER(0, MAX_WRONG_WAY_PENALTY),
                 "The extra cost of a metre against a track's preferred direction; 1 at first.")),
};

static const Schema set_meta_params = {
    .type = TYPE_OBJECT,
    .fields = FIELDS(
        OPTIONAL("track", &id_schema, "The track to change."),
        OPTIONAL("junction", &id_schema, "Or the junction."),
        OPTIONAL("stop", &id_schema, "Or the stop."),
        OPTIONAL("signal", &id_schema, "Or the signal."),
        OPTIONAL("train", &id_schema, "Or the train."),
        OPTIONAL("car", INTEGER(0, MAX_CARS - 1), "One car of that train, as an index in `cars`."),
        {.name = "meta",
         .schema = &meta_schema,
         .summary = "Replaces the whole of the old; null removes it.",
         .required = true,
         .nullable = true}),
};

const Method world_methods[] = {
    {.name = "set_meta",
     .summary = "Replace the game's own data on a thing or a car.",
     .role = ROLE_PLAYER,
     .params = &set_meta_params,
     .result = &empty_schema,
     .check = check_set_meta,
     .run = run_set_meta,
     .edits = true},
    {.name = "set_world",
     .summary = "Change the world's settings. Those left out stay as they are.",
     .role = ROLE_ADMIN,
     .params = &set_world_params,
     .result = &settings_schema,
     .run = run_set_world,
     .edits = true},
    {0},
};
