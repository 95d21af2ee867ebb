/* Questions, which change nothing. */
#include <inttypes.h>

#include "core/base/limits.h"
#include "protocol/methods/methods.h"
#include "protocol/openrpc.h"

/* Frees the route. */
static void write_route(Command *command, RouteReport *route) {
    Buffer *out = command->result;
    json_put_number(out, "length", route->length);
    json_put_integer(out, "reversals", route->reversals);
    encode_legs(out, command->world, &route->spans);
    if (route->stop != NO_ID) {
        json_put_string(out, "stop", thing_name(command->world, KIND_STOP, route->stop));
    }
    ARRAY_FREE(&route->spans);
}

static bool check_find_route(Arg params, RailError *error) {
    return require_one_of(params, WORDS("stop", "station"), error);
}

static bool run_find_route(Command *command) {
    TrainId id;
    OrderKind kind;
    const char *target;
    RouteReport route = {0};
    if (!command_find(command, command->params, KIND_TRAIN, &id) ||
        !command_find_target(command, command->params, &kind, &target) ||
        !world_find_route(command->world, id, kind, target, &route, command->error)) {
        ARRAY_FREE(&route.spans);
        return false;
    }
    write_route(command, &route);
    return true;
}

static bool run_get_route(Command *command) {
    TrainId id;
    if (!command_find(command, command->params, KIND_TRAIN, &id)) return false;
    RouteReport route = {0};
    world_get_route(command->world, id, &route);
    write_route(command, &route);
    encode_outlook(command->result, command->world, id);
    return true;
}

static bool run_nearest(Command *command) {
    Arg params = command->params;
    const Network *network = world_network(command->world);
    double within = arg_number(params, "within"), distance;
    Place place;
    if (!network_nearest(network, arg_number(params, "x"), arg_number(params, "y"), within, &place,
                         &distance)) {
        return rail_fail(command->error, RAIL_NOT_FOUND, "", "no track within %.10g m", within);
    }
    Buffer *out = command->result;
    json_put_string(out, "track", thing_name(command->world, KIND_TRACK, place.track));
    json_put_number(out, "at", place.at);
    json_put_number(out, "distance", distance);
    encode_pose(out, track_pose(network_track(network, place.track), place.at));
    return true;
}

static bool run_get_state(Command *command) {
    Buffer *out = command->result;
    json_put_integer(out, "tick", world_tick(command->world));
    json_put_raw(out, "settings", "{");
    encode_settings(out, world_settings(command->world));
    json_raw(out, "},\"state\":{");
    encode_state(out, command->world);
    json_raw(out, "}");
    return true;
}

static bool run_get_hash(Command *command) {
    json_put_integer(command->result, "tick", world_tick(command->world));
    json_key(command->result, "hash");
    buffer_printf(command->result, "\"%016" PRIx64 "\"", world_hash(command->world));
    return true;
}

static bool run_discover(Command *command) {
    openrpc_write(command->result);
    return true;
}

static const Schema route_schema = {
    .type = TYPE_OBJECT,
    .name = "Route",
    .fields = FIELDS(REQUIRED("length", &number_schema, "How far the head rolls."),
                     REQUIRED("reversals", &count_schema, "How often the train reverses."),
                     REQUIRED("legs", &legs_schema, "What the head runs over, in order."),
                     OPTIONAL("stop", &id_schema, "The stop that it ends at.")),
};

static const Schema find_route_params = {
    .type = TYPE_OBJECT,
    .fields = FIELDS(THE_TRAIN, OPTIONAL("stop", &id_schema, "The stop to reach."),
                     OPTIONAL("station", &id_schema, "Or the station.")),
};

static const Schema get_route_result = {
    .type = TYPE_OBJECT,
    .base = &route_schema,
    .fields = FIELDS(OUTLOOK_FIELDS),
};

static const Schema nearest_params = {
    .type = TYPE_OBJECT,
    .fields = FIELDS(
        REQUIRED("x", &coordinate_schema, "East."), REQUIRED("y", &coordinate_schema, "North."),
        DEFAULTED("within", NUMBER(0, 100 * MAX_COORDINATE), "10", "How far to look, in plan.")),
};

static const Schema nearest_result = {
    .type = TYPE_OBJECT,
    .base = &pose_schema,
    .fields = FIELDS(THE_TRACK, REQUIRED("at", &number_schema, "The distance along it."),
                     REQUIRED("distance", &number_schema, "From the point, in plan.")),
};

static const Schema get_state_result = {
    .type = TYPE_OBJECT,
    .fields = FIELDS(THE_TICK, REQUIRED("settings", &settings_schema, "As set_world left them."),
                     REQUIRED("state", &state_schema, "Every thing in the world.")),
};

const Method query_methods[] = {
    {.name = "find_route",
     .summary = "The cheapest way for a train to reach a stop or station.",
     .role = ROLE_VIEWER,
     .params = &find_route_params,
     .result = &route_schema,
     .check = check_find_route,
     .run = run_find_route},
    {.name = "get_route",
     .summary = "The way that a train now means to run to its next halt, and its limits.",
     .role = ROLE_VIEWER,
     .params = OBJECT(THE_TRAIN),
     .result = &get_route_result,
     .run = run_get_route},
    {.name = "nearest",
     .summary = "The place on any track that is nearest to a point.",
     .role = ROLE_VIEWER,
     .params = &nearest_params,
     .result = &nearest_result,
     .run = run_nearest},
    {.name = "get_state",
     .summary = "The whole world.",
     .role = ROLE_VIEWER,
     .params = &empty_schema,
     .result = &get_state_result,
     .run = run_get_state},
    {.name = "get_hash",
     .summary = "A digest of everything that decides the world's future.",
     .role = ROLE_VIEWER,
     .params = &empty_schema,
     .result = OBJECT(THE_TICK, REQUIRED("hash", &text_schema, "Hexadecimal.")),
     .run = run_get_hash},
    {.name = "rpc.discover",
     .summary = "The OpenRPC document that describes every method.",
     .role = ROLE_VIEWER,
     .params = &empty_schema,
     .result = &any_object_schema,
     .run = run_discover},
    {0},
};
