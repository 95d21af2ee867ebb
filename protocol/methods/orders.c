/* Telling trains what to do. */
#include "core/base/limits.h"
#include "protocol/methods/methods.h"

static bool check_order(Arg order, RailError *error) {
    if (!require_one_of(order, order_words, error)) return false;
    if (arg_has(order, "as") && !require_field(order, "uncouple", "with as", error)) return false;
    if (arg_has(order, "keep") && !require_field(order, "uncouple", "with keep", error))
        return false;
    if (arg_has(order, "couple"))
        return forbid_fields(order, WORDS("uncouple", "headway"), "with couple", error);
    if (!arg_has(order, "via")) return true;
    const char *context = "with via, where a train does not halt";
    if (arg_number(order, "dwell") > 0) return forbid_fields(order, WORDS("dwell"), context, error);
    if (arg_bool(order, "hold")) return forbid_fields(order, WORDS("hold"), context, error);
    return forbid_fields(
        order, WORDS("depart_at", "depart_every", "headway", "late_tolerance", "uncouple"), context,
        error);
}

static bool check_set_schedule(Arg params, RailError *error) {
    if (!check_items(params, "orders", check_order, error)) return false;
    uint32_t count = arg_count(arg_field(params, "orders"));
    double first = arg_number(params, "order");
    return first == 0 || first < count ||
           rail_fail(error, RAIL_INVALID_PARAMS, "order",
                     "order must be below the number of orders, %u", count);
}

static void read_orders(Command *command, Schedule *schedule) {
    ARG_EACH (item, arg_field(command->params, "orders")) {
        OrderKind kind = ORDER_STOP;
        while (!arg_has(item, order_words[kind])) kind++;
        uint32_t front_cars =
            arg_has(item, "uncouple") ? (uint32_t)arg_number(item, "uncouple") + 1 : 0;
        ARRAY_PUSH(&schedule->orders,
                   (Order){.kind = kind,
                           .target = text_new(arg_string(item, order_words[kind])),
                           .dwell = arg_number(item, "dwell"),
                           .hold = arg_bool(item, "hold"),
                           .depart_at = arg_number(item, "depart_at"),
                           .depart_every = arg_number(item, "depart_every"),
                           .headway = arg_number(item, "headway"),
                           .late_tolerance = arg_number(item, "late_tolerance"),
                           .optional = arg_bool(item, "optional"),
                           .meta = text_new(command_meta(command, item)),
                           .keeps_rear = read_keeps_rear(item),
                           .front_cars = front_cars,
                           .uncoupled_name = text_new(arg_string(item, "as"))});
    }
}

static bool run_set_schedule(Command *command) {
    Arg params = command->params;
    TrainId id;
    if (!command_find_own(command, KIND_TRAIN, &id)) return false;
    Schedule schedule = {0};
    read_orders(command, &schedule);
    ScheduleDef def = {.orders = schedule.orders.items,
                       .order_count = schedule.orders.count,
                       .repeat = arg_bool(params, "repeat"),
                       .resume = arg_bool(params, "resume"),
                       .first_order = (uint32_t)arg_number(params, "order")};
    bool ok = world_set_schedule(command->world, id, &def, command->error);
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
    uint32_t order = arg_has(command->params, "order")
                         ? (uint32_t)arg_number(command->params, "order")
                         : NO_ORDER;
    if (!world_release(command->world, id, order, &command->changed, command->error)) return false;
    json_put_bool(command->result, "released", command->changed);
    return true;
}

static bool check_drive(Arg params, RailError *error) {
    if (!arg_has(params, "throttle")) {
        return require_field(params, "speed", "unless there is a throttle", error) &&
               forbid_fields(params, WORDS("brake"), "without throttle", error);
    }
    return forbid_fields(params, WORDS("speed"), "with throttle", error);
}

static bool run_drive(Command *command) {
    Arg params = command->params;
    TrainId id;
    if (!command_find_own(command, KIND_TRAIN, &id)) return false;
    const Drive *old = world_train_definition(command->world, id).drive;
    const char *direction = arg_string(params, "direction");
    bool by_throttle = arg_has(params, "throttle");
    Drive drive = {.speed = by_throttle ? MAX_SPEED : arg_number(params, "speed"),
                   .turn = (Turn)arg_word(params, "turn"),
                   .back = direction ? strcmp(direction, "back") == 0 : old && old->back,
                   .couple = arg_bool(params, "couple"),
                   .by_throttle = by_throttle,
                   .throttle = arg_number(params, "throttle"),
                   .brake = arg_number(params, "brake")};
    return world_drive(command->world, id, drive, command->error);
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
    .fields = FIELDS(
        THE_TRAIN, OPTIONAL("speed", NUMBER(0, MAX_SPEED), "The speed to make for."),
        OPTIONAL("throttle", NUMBER(0, 1), "Or the share of its force to use."),
        DEFAULTED("brake", NUMBER(0, 1), "0", "With throttle, the share of its braking to use."),
        OPTIONAL("direction", WORD("ahead", "back"),
                 "With back, it stops and reverses first. Ahead calls that off."),
        DEFAULTED("couple", &boolean_schema, "false",
                  "Couple to the first standing train of its owner's that it comes to."),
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
     .params = OBJECT(THE_TRAIN, OPTIONAL("order", INTEGER(0, MAX_ORDERS - 1),
                                          "The order to go on to, instead of the next.")),
     .result = OBJECT(REQUIRED("released", &boolean_schema, "False if it was not held.")),
     .run = run_release,
     .edits = true},
    {.name = "drive",
     .summary = "Drop a train's schedule and drive it by hand.",
     .role = ROLE_PLAYER,
     .params = &drive_params,
     .result = &empty_schema,
     .check = check_drive,
     .run = run_drive,
     .edits = true},
    {0},
};
