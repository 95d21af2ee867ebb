#include "tests/edges/session.h"

#include "core/base/hash.h"
#include "core/snapshot/sections.h"
#include "tests/protocol/stencil_check.h"

enum { DEFAULT_TICK_RATE = 20, LAST_TICKS = 20 };

static Session begin_at(uint32_t tick_rate) {
    Session session = {.world = world_create(tick_rate, 1), .twin = world_create(tick_rate, 1)};
    session.service = service_create(session.world);
    return session;
}

Session session_begin(void) {
    return begin_at(DEFAULT_TICK_RATE);
}

void session_end(Session *session) {
    subscriber_free(session->subscriber);
    service_destroy(session->service);
    world_destroy(session->world);
    world_destroy(session->twin);
    outcome_free(&session->outcome);
    buffer_free(&session->snapshot);
}

static bool is_json(const char *bytes, size_t length) {
    JsonFault fault;
    return json_scan(bytes, length, JSON_TRUSTED, &fault);
}

static void read_delta(void *all_json, const char *bytes, size_t length) {
    *(bool *)all_json &= is_json(bytes, length);
}

static const char *check_live_world(Session *session) {
    const char *fault = world_validate_traffic(session->world);
    if (fault || session->subscriber == NULL) return fault;
    bool all_json = true;
    subscriber_publish(session->subscriber, PUBLISH_DUE, (DeltaSink){read_delta, &all_json});
    if (!all_json) return "a delta is not JSON";
    return stencils_hold(session->subscriber) ? NULL : "a stencil is stale";
}

/* NULL after a fault, which is in the session's error. */
static World *load(Session *session) {
    LoadReport report;
    World *copy =
        world_load(session->snapshot.bytes, session->snapshot.length, &report, &session->error);
    if (copy == NULL || report.mended == 0) return copy;
    rail_describe(&session->error, RAIL_OK, NULL, "loading had to mend: %s", report.first_mend);
    world_destroy(copy);
    return NULL;
}

/* As another simulation version would read it: with every train asking for its route again. */
static const char *check_conversion(Session *session) {
    enum { VERSION_BYTE = 1, TICKS = 5 };
    session->snapshot.bytes[VERSION_BYTE]++;
    World *copy = load(session);
    if (copy == NULL) return session->error.message;
    const char *fault = world_validate_traffic(copy);
    for (int tick = 0; tick < TICKS && fault == NULL; tick++) world_step(copy);
    if (fault == NULL) fault = world_validate_traffic(copy);
    world_destroy(copy);
    return fault;
}

static const char *check_storage(Session *session, bool convert) {
    if (!sections_caches_hold(session->world)) return "a saved record is stale";
    session->snapshot.length = 0;
    world_save(session->world, &session->snapshot);
    World *copy = load(session);
    if (copy == NULL) return session->error.message;
    world_destroy(session->twin);
    session->twin = copy;
    return convert ? check_conversion(session) : NULL;
}

static const char *step(Session *session, uint32_t ticks) {
    const char *fault = NULL;
    for (uint32_t tick = 1; tick <= ticks && fault == NULL; tick++) {
        service_step(session->service);
        world_step(session->twin);
        if (tick % 32 == 1 && tick < ticks) fault = check_live_world(session);
    }
    return fault;
}

static const char *run_host_method(Session *session, const Request *request) {
    if (strcmp(request->method->name, "step") == 0)
        return step(session, (uint32_t)arg_number(request->params, "ticks"));
    if (strcmp(request->method->name, "create_world") == 0) {
        uint32_t tick_rate = (uint32_t)arg_number(request->params, "tick_rate");
        session_end(session);
        *session = begin_at(tick_rate ? tick_rate : DEFAULT_TICK_RATE);
    }
    return NULL;
}

static const char *run(Session *session, const Request *request) {
    const Caller admin = {.role = ROLE_ADMIN};
    Outcome *outcome = &session->outcome;
    session->accepted = NULL;
    outcome->changed = false;
    if (!request_admit(request, &admin, &outcome->failure)) return NULL;
    if (request->method->run == NULL) {
        const char *fault = run_host_method(session, request);
        session->accepted = request->method;
        return fault;
    }
    service_run(session->service, request, &admin, &session->subscriber, outcome);
    if (!outcome->ok) return NULL;
    session->accepted = request->method;
    if (!is_json(outcome->result.bytes, outcome->result.length)) return "a result is not JSON";
    if (outcome->changed && !journal_replay(session->twin, outcome->record.bytes,
                                            outcome->record.length, &session->error))
        return "the twin refused a record";
    return NULL;
}

const char *session_play(Session *session, const char *line, size_t length) {
    Message *message = message_parse(line, length);
    const char *fault = run(session, &message->requests[0]);
    message_free(message);
    if (fault == NULL) fault = check_live_world(session);
    if (fault) return fault;
    if (world_hash(session->world) != world_hash(session->twin)) return "the twin has another hash";
    /* The line decides, so that cutting other lines from a script changes little. */
    uint64_t draw = hash_bytes(line, length, 0);
    return draw % 12 == 0 ? check_storage(session, draw % 24 == 0) : NULL;
}

const char *session_check_all(Session *session) {
    const char *fault = world_validate(session->world);
    if (fault == NULL) fault = check_storage(session, false);
    if (fault == NULL) fault = step(session, LAST_TICKS);
    if (fault) return fault;
    bool same = world_hash(session->world) == world_hash(session->twin);
    return same ? NULL : "a loaded copy has another future";
}
