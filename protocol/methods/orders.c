/* Telling trains what to do. */
#include "core/base/limits.h"
#include "protocol/methods/methods.h"

static bool check_order(Arg order, RailError *error) {
    if (!require_one_of(order, order_words, error)) return false;
    if (!arg_has(order, "via")) return true;
    const char *context = "with via, where a train does not halt";
    if (arg_number(order, "dwell") > 0) return forbid_fields(order, WORDS("dwell"), context, error);
    if (arg_bool(order, "hold")) return forbid_fields(order, WORDS("hold"), context, error);
    return forbid_fields(order, WORDS("depart_at", "depart_every", "headway"), context, error);
}

static bool check_set_schedule(Arg params, RailError *error) {
    if (!check_items(params, "orders", check_order, error)) return false;
    uint32_t count = arg_count(arg_field(params, "orders"));
    double first = arg_number(params, "order");
    return first == 0 || first < count ||
           rail_fail(error, RAIL_INVALID_PARAMS, "order",
                     "order must be below the number of orders, %u", count);
}

bool command_find_target(Command *command, Arg object, OrderKind *kind, const char **name) {
    *kind = arg_has(object, "stop")  ? ORDER_STOP
            : arg_has(object, "via") ? ORDER_VIA
                                     : ORDER_STATION;
    *name = arg_string(object, order_words[*kind]);
    const Stops *stops = world_stops(command->world);
    bool is_station = *kind == ORDER_STATION;
    bool found = is_station ? stops_of_station(stops, *name)->count > 0
                            : registry_find(&stops->registry, *name) != NO_ID;
    return found || rail_fail(command->error, RAIL_NOT_FOUND, order_words[*kind],
                              "no %s named \"%s\"", is_station ? "station" : "stop", *name);
}

static bool read_orders(Command *command, Schedule *schedule) {
    ARG_EACH (item, arg_field(command->params, "orders")) {
        Order order = {.dwell = arg_number(item, "dwell"),
                       .hold = arg_bool(item, "hold"),
                       .depart_at = arg_number(item, "depart_at"),
                       .depart_every = arg_number(item, "depart_every"),
                       .headway = arg_number(item, "headway")};
        const char *target;
        if (!command_find_target(command, item, &order.kind, &target)) {
            return fault_in_item(command->error, schedule->orders.count) ||
                   fault_in_field(command->error, "orders");
        }
        order.target = text_new(target);
        ARRAY_PUSH(&schedule->orders, order);
    }
    return true;
}

static bool run_set_schedule(Command *command) {
    Arg params = command->params;
    TrainId id;
    Schedule schedule = {0};
    bool ok = command_find_own(command, KIND_TRAIN, &id) && read_orders(command, &schedule);
    ScheduleDef def = {.orders = schedule.orders.items,
                       .order_count = schedule.orders.count,
                       .repeat = arg_bool(params, "repeat"),
                       .resume = arg_bool(params, "resume"),
                       .first_order = (uint32_t)arg_number(params, "order")};
    ok = ok && world_set_schedule(command->world, id, &def, command->error);
    schedule_free(&schedule);
    return ok;
}

static bool run_skip_order(Command *command) {
    TrainId id;
    return command_find_own(command, KIND_TRAIN, &id) &&
           world_skip_order(command->world, id, command->error);
}

static bool run_release(Command *command) {
    TrainId id;
    if (!command_find_own(command, KIND_TRAIN, &id)) return false;
    command->changed = world_release(command->world, id);
    json_put_bool(command->result, "released", command->changed);
    return true;
}

static bool run_drive(Command *command) {
    Arg params = command->params;
    Drive drive = {.speed = arg_number(params, "speed"),
                   .turn = (Turn)arg_word(params, "turn"),
                   .back = strcmp(arg_string(params, "direction"), "back") == 0};
    TrainId id;
    return command_find_own(command, KIND_TRAIN, &id) &&
           world_drive(command->world, id, drive, command->error);
}

static const Schema set_schedule_params = {
    .type = TYPE_OBJECT,
    .fields = FIELDS(
        THE_TRAIN,
        REQUIRED("orders", LIST(&order_schema, 0, MAX_ORDERS), "With none, it brakes to a halt."),
        DEFAULTED("repeat", &boolean_schema, "true", "Start again after the last order."),
        DEFAULTED("resume", &boolean_schema, "false",
                  "Carry on with the order that has its present target, if there is one."),
        DEFAULTED("order", INTEGER(0, MAX_ORDERS - 1), "0", "The order to start at otherwise.")),
};

static const Schema drive_params = {
    .type = TYPE_OBJECT,
    .fields = FIELDS(THE_TRAIN, REQUIRED("speed", NUMBER(0, MAX_SPEED), "The speed to make for."),
                     DEFAULTED("direction", WORD("ahead", "back"), "ahead",
                               "With back, it stops and reverses first."),
                     DEFAULTED("turn", &turn_schema, "straight", "Its choice at each turnout.")),
};

const Method order_methods[] = {
    {.name = "set_schedule",
     .summary = "Replace a train's orders.",
     .role = ROLE_PLAYER,
     .params = &set_schedule_params,
     .result = &empty_schema,
     .check = check_set_schedule,
     .run = run_set_schedule,
     .edits = true},
    {.name = "skip_order",
     .summary = "Give up the present order and start the next.",
     .role = ROLE_PLAYER,
     .params = OBJECT(THE_TRAIN),
     .result = &empty_schema,
     .run = run_skip_order,
     .edits = true},
    {.name = "release",
     .summary = "Let a held train go on.",
     .role = ROLE_PLAYER,
     .params = OBJECT(THE_TRAIN),
     .result = OBJECT(REQUIRED("released", &boolean_schema, "False if it was not held.")),
     .run = run_release,
     .edits = true},
    {.name = "drive",
     .summary = "Drop a train's schedule and drive it by hand.",
     .role = ROLE_PLAYER,
     .params = &drive_params,
     .result = &empty_schema,
     .run = run_drive,
     .edits = true},
    {0},
};
