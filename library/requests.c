#include "library/requests.h"

#include "protocol/json/write.h"

#define WORLD_ID "default"

enum { MAX_BATCH_REPLY_BYTES = 64 << 20 };

static const Caller admin = {.role = ROLE_ADMIN};

/* The methods that a host runs itself. Each adds its members to an open object. */

typedef struct {
    SbWorld *session;
    Arg params;
    Buffer *result;
    RailError *error;
} Call;

static bool run_hello(const Call *call) {
    SbWorld *session = call->session;
    if (strcmp(arg_string(call->params, "world"), WORLD_ID) != 0) {
        return rail_fail(call->error, RAIL_NOT_FOUND, "world",
                         "a local game has one world, named \"" WORLD_ID "\"");
    }
    if (arg_has(call->params, "halt_on_error")) {
        session->halt_on_error = arg_bool(call->params, "halt_on_error");
    }
    session->halted = false;
    json_put_integer(call->result, "protocol", PROTOCOL_VERSION);
    json_put_string(call->result, "server", "switchback " SWITCHBACK_VERSION);
    json_put_integer(call->result, "simulation", SIMULATION_VERSION);
    json_put_string(call->result, "world", WORLD_ID);
    json_put_integer(call->result, "tick", world_tick(session->world));
    json_put_integer(call->result, "tick_rate", world_tick_rate(session->world));
    json_put_string(call->result, "role", role_name(admin.role));
    return true;
}

static bool run_step(const Call *call) {
    if (!call->session->clock.paused) {
        return rail_fail(call->error, RAIL_UNAVAILABLE, "",
                         "step needs a paused world: call set_clock with \"paused\": true");
    }
    session_run(call->session, (uint64_t)arg_number(call->params, "ticks"));
    json_put_integer(call->result, "tick", world_tick(call->session->world));
    return true;
}

static void put_clock(Buffer *out, const SbWorld *session) {
    json_put_integer(out, "tick", world_tick(session->world));
    json_put_bool(out, "paused", session->clock.paused);
    json_put_fixed(out, "speed", session->clock.speed, JSON_MAX_DECIMALS);
}

static bool run_set_clock(const Call *call) {
    StoredClock clock = call->session->clock;
    if (arg_has(call->params, "paused")) clock.paused = arg_bool(call->params, "paused");
    if (arg_has(call->params, "speed")) clock.speed = arg_number(call->params, "speed");
    session_set_clock(call->session, clock);
    put_clock(call->result, call->session);
    return true;
}

static bool run_list_worlds(const Call *call) {
    const World *world = call->session->world;
    json_put_raw(call->result, "worlds", "[{");
    json_put_string(call->result, "id", WORLD_ID);
    json_put_integer(call->result, "tick_rate", world_tick_rate(world));
    put_clock(call->result, call->session);
    json_put_integer(call->result, "tracks", world_count(world, KIND_TRACK));
    json_put_integer(call->result, "trains", world_count(world, KIND_TRAIN));
    json_raw(call->result, "}]");
    return true;
}

static bool run_export_world(const Call *call) {
    SbWorld *session = call->session;
    return image_give_piece(&session->transfer, session->world, session->clock, call->params,
                            call->result, call->error);
}

static bool run_restore_world(const Call *call) {
    SbWorld *session = call->session;
    ImageTransfer *transfer = &session->transfer;
    bool whole = false;
    bool taken =
        image_may_replace(session->world, arg_bool(call->params, "replace"), call->error) &&
        image_take_piece(transfer, call->params, &whole, call->error) &&
        (!whole || session_load(session, &transfer->image, call->error));
    if (whole || !taken) buffer_free(&transfer->image);
    if (whole && taken) {
        char hash[HASH_TEXT_BYTES];
        format_world_hash(session->world, hash);
        json_put_integer(call->result, "tick", world_tick(session->world));
        json_put_string(call->result, "hash", hash);
    }
    return taken;
}

static const struct {
    const char *name;
    bool (*run)(const Call *call);
    bool publishes;
} host_methods[] = {
    {"hello", run_hello, false},
    {"step", run_step, true},
    {"set_clock", run_set_clock, true},
    {"list_worlds", run_list_worlds, false},
    {"export_world", run_export_world, true},
    {"restore_world", run_restore_world, true},
};

static void run_host_method(SbWorld *session, const Request *request) {
    Outcome *outcome = &session->outcome;
    Call call = {session, request->params, &outcome->result, &outcome->failure.error};
    for (size_t i = 0; i < COUNT_OF(host_methods); i++) {
        if (strcmp(host_methods[i].name, request->method->name) != 0) continue;
        json_raw(call.result, "{");
        outcome->ok = host_methods[i].run(&call);
        json_raw(call.result, "}");
        outcome->publish = outcome->ok && host_methods[i].publishes;
        return;
    }
    rail_describe(call.error, RAIL_UNAVAILABLE, "", "%s needs a server: a local game has one world",
                  request->method->name);
}

/* Messages */

static bool admit(const SbWorld *session, const Request *request, const Buffer *replies,
                  Failure *failure) {
    if (!request_admit(request, &admin, failure)) return false;
    if (replies->length > MAX_BATCH_REPLY_BYTES) {
        return rail_fail(&failure->error, RAIL_LIMIT, "",
                         "the batch's reply is over the limit of 64 MiB");
    }
    return !session->halted || strcmp(request->method->name, "hello") == 0 ||
           rail_fail(&failure->error, RAIL_UNAVAILABLE, "",
                     "halt_on_error is set and an earlier request was refused; say hello again");
}

static void serve_request(SbWorld *session, const Request *request, Buffer *replies) {
    Outcome *outcome = &session->outcome;
    outcome->ok = outcome->publish = false;
    outcome->result.length = 0;
    outcome->failure = (Failure){.index = -1};
    if (admit(session, request, replies, &outcome->failure)) {
        if (request->method->run == NULL) {
            run_host_method(session, request);
        } else {
            service_run(session->service, request, &admin, &session->subscriber, outcome);
        }
    }
    session->halted |= session->halt_on_error && !outcome->ok;
    session_publish(session, outcome->publish ? PUBLISH_ALL : PUBLISH_DUE);
    if (!request->answered) return;
    if (request->message->batch) json_raw(replies, replies->length == 0 ? "[" : ",");
    reply_outcome(replies, request, outcome);
}

static void serve_message(SbWorld *session, const char *json, size_t length, Buffer *replies) {
    if (length > MAX_REQUEST_BYTES) {
        RailError error;
        rail_describe(&error, RAIL_LIMIT, "", "the message is over the limit of %d bytes",
                      MAX_REQUEST_BYTES);
        reply_error(replies, NULL, &error);
        return;
    }
    Message *message = message_parse(length > 0 ? json : "", length);
    for (uint32_t i = 0; i < message->count; i++)
        serve_request(session, &message->requests[i], replies);
    if (message->batch && replies->length > 0) json_raw(replies, "]");
    message_free(message);
}

void session_serve(SbWorld *session, const char *json, size_t length) {
    Buffer replies = {0};
    serve_message(session, json, length, &replies);
    if (replies.length > 0) outbox_post(&session->outbox, replies.bytes, replies.length);
    buffer_free(&replies);
}
