/* Questions, which change nothing. */
#include <inttypes.h>

#include "core/base/limits.h"
#include "protocol/methods/methods.h"
#include "protocol/openrpc.h"
#include "protocol/state/state_writer.h"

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

static bool read_route_query(Command *command, RouteQuery *query) {
    const Stops *stops = world_stops(command->world);
    const char *from = arg_string(command->params, "from");
    query->kind = arg_has(command->params, "stop") ? ORDER_STOP : ORDER_STATION;
    const char *field = order_words[query->kind];
    query->target = arg_string(command->params, field);
    query->from = from ? registry_find(&stops->registry, from) : NO_ID;
    if (from && query->from == NO_ID)
        return rail_fail(command->error, RAIL_NOT_FOUND, "from", "no stop named \"%s\"", from);
    bool found = query->kind == ORDER_STATION
                     ? stops_of_station(stops, query->target)->count > 0
                     : registry_find(&stops->registry, query->target) != NO_ID;
    return found || rail_fail(command->error, RAIL_NOT_FOUND, field, "no %s named \"%s\"", field,
                              query->target);
}

static bool run_find_route(Command *command) {
    TrainId id;
    RouteQuery query;
    RouteReport route;
    if (!command_find(command, command->params, KIND_TRAIN, &id) ||
        !read_route_query(command, &query) ||
        !world_find_route(command->world, id, query, &route, command->error))
        return false;
    write_route(command, &route);
    json_put_number(command->result, "duration", route.duration);
    return true;
}

static void write_halts(Command *command, TrainId id, uint32_t most) {
    Buffer *out = command->result;
    Halt halts[MAX_HALTS_FORETOLD];
    uint32_t count = world_foretell_halts(command->world, id, halts, most);
    json_put_raw(out, "halts", "[");
    for (const Halt *halt = halts; halt < halts + count; halt++) {
        json_item(out), json_raw(out, "{");
        json_put_integer(out, "order", halt->order);
        json_put_string(out, "stop", thing_name(command->world, KIND_STOP, halt->stop));
        json_put_number(out, "arrival", halt->arrival);
        if (halt->departure < INFINITY) json_put_number(out, "departure", halt->departure);
        json_raw(out, "}");
    }
    json_raw(out, "]");
}

static bool run_get_route(Command *command) {
    TrainId id;
    if (!command_find(command, command->params, KIND_TRAIN, &id)) return false;
    RouteReport route = {0};
    world_get_route(command->world, id, &route);
    write_route(command, &route);
    encode_outlook(command->result, command->world, id);
    write_halts(command, id, (uint32_t)arg_number(command->params, "halts"));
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
    state_write(command->world, arg_bool(command->params, "positions"), command->result);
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
                     OPTIONAL("station", &id_schema, "Or the station."),
                     OPTIONAL("from", &id_schema, "Ask as if the train stood at this stop.")),
};

static const Schema find_route_result = {
    .type = TYPE_OBJECT,
    .base = &route_schema,
    .fields = FIELDS(REQUIRED("duration", &number_schema, "Seconds, with no other train about.")),
};

static const Schema halt_schema = {
    .type = TYPE_OBJECT,
    .name = "Halt",
    .summary = "Times are seconds on the world's clock.",
    .fields =
        FIELDS(REQUIRED("order", &count_schema, "The index of the order."),
               REQUIRED("stop", &id_schema, "The stop or platform."),
               REQUIRED("arrival", &number_schema, "When the train should get there."),
               OPTIONAL("departure", &number_schema, "When it should leave, if that is known.")),
};

static const Schema get_route_params = {
    .type = TYPE_OBJECT,
    .fields = FIELDS(THE_TRAIN, DEFAULTED("halts", INTEGER(0, MAX_HALTS_FORETOLD), "0",
                                          "How many halts to foretell.")),
};

static const Schema get_route_result = {
    .type = TYPE_OBJECT,
    .base = &route_schema,
    .fields =
        FIELDS(OUTLOOK_FIELDS, REQUIRED("halts", LIST(&halt_schema, 0, MAX_HALTS_FORETOLD),
                                        "As many as were asked for, as far as the first hold.")),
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
     .result = &find_route_result,
     .check = check_find_route,
     .run = run_find_route},
    {.name = "get_route",
     .summary = "The way that a train now means to run to its next halt, and its limits.",
     .role = ROLE_VIEWER,
     .params = &get_route_params,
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
     .params = OBJECT(WITH_POSITIONS),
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
