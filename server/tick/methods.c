#include "server/tick/methods.h"

#include "core/base/assert.h"
#include "protocol/json/write.h"
#include "server/tick/freeze.h"
#include "server/tick/journalling.h"
#include "server/tick/running.h"

/* Sessions */

static void write_greeting(Buffer *out, const Peer *peer) {
    const World *world = peer->hosted->world;
    json_raw(out, "{");
    json_put_integer(out, "protocol", PROTOCOL_VERSION);
    json_put_string(out, "server", "switchback " SWITCHBACK_VERSION);
    json_put_integer(out, "simulation", SIMULATION_VERSION);
    json_put_string(out, "world", peer->world_id);
    json_put_integer(out, "tick", world_tick(world));
    json_put_integer(out, "tick_rate", world_tick_rate(world));
    json_put_string(out, "role", role_name(peer->caller.role));
    if (peer->caller.player != NULL) json_put_string(out, "player", peer->caller.player);
    if (peer->caller.team != NULL) json_put_string(out, "team", peer->caller.team);
    method_list_write(out, &peer->claims.methods);
    json_raw(out, "}");
}

/* Leaves `claims` as they are if there is no token, or the server needs none. */
static bool read_token(const HostCall *call, Claims *claims, bool *is_new) {
    const char *token = arg_string(call->params, "token");
    *is_new = token != NULL && call->worker->host->gate->needs_token && call->peer->link != NULL;
    if (*is_new) {
        return token_verify(&call->worker->host->gate->secret, token, seconds_since_1970(), claims,
                            call->error);
    }
    return call->peer->caller.role != ROLE_GUEST ||
           rail_fail(call->error, RAIL_UNAUTHORIZED, "token", "this server needs a token");
}

static bool may_enter(const HostCall *call, const char *id) {
    Host *host = call->worker->host;
    uv_mutex_lock(&host->lock);
    const HostedWorld *hosted = worlds_require(&host->worlds, id, call->error);
    bool open = hosted && (!hosted->summary.damage || arg_bool(call->params, "repair") ||
                           fail_set_aside(hosted, call->error));
    uv_mutex_unlock(&host->lock);
    return open;
}

static bool run_hello(const HostCall *call) {
    Worker *worker = call->worker;
    Peer *peer = call->peer;
    const char *id =
        arg_has(call->params, "world") ? arg_string(call->params, "world") : peer->first_world_id;
    Claims claims = peer->claims;
    bool is_new = false;
    if (!read_token(call, &claims, &is_new) || !claims_allow_world(&claims, id, call->error) ||
        !may_enter(call, id) || (is_new && !peer_identify(worker, peer, &claims, call->error))) {
        return false;
    }
    if (is_new && peer->link->greeting.streams) {
        batch_address(worker->batch, peer->link)->expires = claims.expires;
    }
    if (peer->hosted == NULL || strcmp(peer->hosted->id->chars, id) != 0) {
        /* Should the world go meanwhile, the peer must not be let into the one that it left. */
        snprintf(peer->world_id, sizeof peer->world_id, "%s", id);
        peer_leave(worker, peer, id);
        peer->deferred = true;
        return false;
    }
    if (arg_has(call->params, "halt_on_error")) {
        peer->halt_on_error = arg_bool(call->params, "halt_on_error");
    }
    peer->halted = false;
    write_greeting(call->result, peer);
    return true;
}

/* Time */

/* requests.c runs the ticks, over as many turns as they take, and writes the result. */
static bool run_step(const HostCall *call) {
    if (!transfer_admits(call->worker, call->peer, true, call->error)) return false;
    if (!call->peer->hosted->clock.paused) {
        return rail_fail(call->error, RAIL_UNAVAILABLE, "",
                         "step needs a paused world: call set_clock with \"paused\": true");
    }
    call->peer->stepping = true;
    call->peer->ticks_left = (uint64_t)arg_number(call->params, "ticks");
    return true;
}

static bool run_set_clock(const HostCall *call) {
    HostedWorld *hosted = call->peer->hosted;
    Arg params = call->params;
    if (!transfer_admits(call->worker, call->peer, true, call->error)) return false;
    hosted_set_clock(hosted,
                     arg_has(params, "paused") ? arg_bool(params, "paused") : hosted->clock.paused,
                     arg_has(params, "speed") ? arg_number(params, "speed") : hosted->clock.speed,
                     call->worker->now);
    journalling_note_clock(hosted, arg_has(params, "paused"));
    json_raw(call->result, "{");
    json_put_integer(call->result, "tick", world_tick(hosted->world));
    json_put_bool(call->result, "paused", hosted->clock.paused);
    json_put_fixed(call->result, "speed", hosted->clock.speed, JSON_MAX_DECIMALS);
    json_raw(call->result, "}");
    return true;
}

const HostMethod *host_method(const char *name) {
    static const HostMethod methods[] = {
        {"hello", run_hello, false},
        {"step", run_step, true},
        {"set_clock", run_set_clock, true},
        {"create_world", run_create_world, false},
        {"list_worlds", run_list_worlds, false},
        {"remove_world", run_remove_world, false},
        {"export_world", run_export_world, true},
        {"restore_world", run_restore_world, true},
        {"move_world", run_move_world, true},
    };
    size_t i = 0;
    while (i < COUNT_OF(methods) && strcmp(methods[i].name, name) != 0) i++;
    ASSERT(i < COUNT_OF(methods));
    return &methods[i];
}
