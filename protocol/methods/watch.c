/* Subscriptions. */
#include "core/base/limits.h"
#include "protocol/delta/subscriber.h"
#include "protocol/methods/methods.h"

static const Schema region_schema = {
    .type = TYPE_OBJECT,
    .name = "Region",
    .fields = FIELDS(REQUIRED("min_x", &number_schema, "West edge."),
                     REQUIRED("min_y", &number_schema, "South edge."),
                     REQUIRED("max_x", &number_schema, "East edge."),
                     REQUIRED("max_y", &number_schema, "North edge.")),
};

static Box read_region(Arg params) {
    Arg region = arg_field(params, "region");
    return (Box){arg_number(region, "min_x"), arg_number(region, "min_y"),
                 arg_number(region, "max_x"), arg_number(region, "max_y")};
}

static bool check_subscribe(Arg params, RailError *error) {
    Box box = read_region(params);
    if (box.min_x <= box.max_x && box.min_y <= box.max_y) return true;
    const char *path = box.min_x > box.max_x ? "region.max_x" : "region.max_y";
    return rail_fail(error, RAIL_INVALID_PARAMS, path, "%s must not be less than its minimum",
                     path);
}

/* No track lies further out, and the spatial index need not reckon with huge numbers. */
static Box within_reach(Box box) {
    const double edge = 2 * MAX_COORDINATE;
    return (Box){clamp(box.min_x, -edge, edge), clamp(box.min_y, -edge, edge),
                 clamp(box.max_x, -edge, edge), clamp(box.max_y, -edge, edge)};
}

static bool run_subscribe(Command *command) {
    if (command->subscriber == NULL) {
        return rail_fail(command->error, RAIL_UNAVAILABLE, "",
                         "subscribe needs a TCP or WebSocket connection");
    }
    Arg params = command->params;
    Interest interest = {.detail = (Detail)arg_word(params, "detail"),
                         .every = (uint32_t)arg_number(params, "every"),
                         .max_message = (size_t)arg_number(params, "max_message"),
                         .positions = arg_bool(params, "positions"),
                         .bounded = arg_field(params, "region").json != NULL,
                         .region = within_reach(read_region(params))};
    if (*command->subscriber == NULL) *command->subscriber = subscriber_create(command->publisher);
    Subscriber *subscriber = *command->subscriber;
    subscriber_set_interest(subscriber, interest);
    json_put_integer(command->result, "tick", world_tick(command->world));
    json_put_integer(command->result, "seq", world_events(command->world)->last_seq);
    if (arg_has(params, "since")) {
        bool all_kept = subscriber_rewind(subscriber, (uint64_t)arg_number(params, "since"));
        json_put_bool(command->result, "missed", !all_kept);
    }
    command->publish = true;
    return true;
}

static bool run_unsubscribe(Command *command) {
    if (command->subscriber == NULL) return true;
    subscriber_free(*command->subscriber);
    *command->subscriber = NULL;
    return true;
}

static const Schema subscribe_params = {
    .type = TYPE_OBJECT,
    .fields = FIELDS(
        DEFAULTED("detail", WORD("bogies", "motion", "events"), "bogies",
                  "How trains are shown; events has no patches."),
        DEFAULTED("every", INTEGER(1, 1e9), "1", "Send movement on every Nth tick."),
        NULLABLE("region", &region_schema, "Keep to things that reach into this box."),
        DEFAULTED("max_message", INTEGER(1, 0x1p53), "60000",
                  "Cut larger deltas into parts of this many bytes."),
        WITH_POSITIONS,
        OPTIONAL("since", &count_schema, "First send the events after the one with this seq.")),
};

static const Schema subscribe_result = {
    .type = TYPE_OBJECT,
    .fields =
        FIELDS(THE_TICK, REQUIRED("seq", &count_schema, "That of the world's latest event, or 0."),
               OPTIONAL("missed", &boolean_schema,
                        "With since: some of those events are no longer kept.")),
};

const Method watch_methods[] = {
    {.name = "subscribe",
     .summary = "Start or change this connection's stream of deltas.",
     .role = ROLE_VIEWER,
     .params = &subscribe_params,
     .result = &subscribe_result,
     .check = check_subscribe,
     .run = run_subscribe},
    {.name = "unsubscribe",
     .summary = "End the stream of deltas.",
     .role = ROLE_VIEWER,
     .params = &empty_schema,
     .result = &empty_schema,
     .run = run_unsubscribe},
    {0},
};
