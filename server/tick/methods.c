#include "server/tick/methods.h"

#include <assert.h>

#include "protocol/json/write.h"
#include "server/log.h"
#include "server/tick/host.h"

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
    json_put_string(out, "role", role_name(peer->actor.role));
    if (peer->actor.player != NULL) json_put_string(out, "player", peer->actor.player);
    if (peer->actor.team != NULL) json_put_string(out, "team", peer->actor.team);
    json_raw(out, "}");
}

/* Leaves `claims` as they are if there is no token, or the server needs none. */
static bool read_token(const HostCall *call, Claims *claims, bool *is_new) {
    const char *token = arg_string(call->params, "token");
    *is_new = token != NULL && call->host->gate->needs_token && call->peer->link != NULL;
    if (*is_new) {
        return token_verify(&call->host->gate->secret, token, seconds_since_1970(), claims,
                            call->error);
    }
    return call->peer->actor.role != ROLE_GUEST ||
           rail_fail(call->error, RAIL_UNAUTHORIZED, "token", "this server needs a token");
}

static bool run_hello(const HostCall *call) {
    Host *host = call->host;
    Peer *peer = call->peer;
    const char *id =
        arg_has(call->params, "world") ? arg_string(call->params, "world") : peer->first_world_id;
    Claims claims = peer->claims;
    bool is_new = false;
    if (!read_token(call, &claims, &is_new) || !claims_allow_world(&claims, id, call->error)) {
        return false;
    }
    HostedWorld *hosted = worlds_require(&host->worlds, id, call->error);
    if (hosted == NULL || (is_new && !peer_identify(host, peer, &claims, call->error)))
        return false;

    if (is_new && peer->link->greeting.streams) {
        batch_address(host->batch, peer->link)->expires = claims.expires;
    }
    if (hosted != peer->hosted) {
        hosted_leave(peer);
        hosted_join(hosted, peer);
        hosted_catch_up(host, hosted);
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
    if (!transfer_admits(call->host, call->peer, true, call->error)) return false;
    if (!call->peer->hosted->clock.paused) {
        return rail_fail(call->error, RAIL_UNAVAILABLE, "",
                         "step needs a paused world: call set_clock with \"paused\": true");
    }
    call->peer->stepping = true;
    call->peer->ticks_left = (uint64_t)arg_number(call->params, "ticks");
    return true;
}

static void put_clock(Buffer *out, const HostedWorld *hosted) {
    json_put_integer(out, "tick", world_tick(hosted->world));
    json_put_bool(out, "paused", hosted->clock.paused);
    json_put_fixed(out, "speed", hosted->clock.speed, JSON_MAX_DECIMALS);
}

static bool run_set_clock(const HostCall *call) {
    HostedWorld *hosted = call->peer->hosted;
    Arg params = call->params;
    if (!transfer_admits(call->host, call->peer, true, call->error)) return false;
    hosted_set_clock(call->host, hosted,
                     arg_has(params, "paused") ? arg_bool(params, "paused") : hosted->clock.paused,
                     arg_has(params, "speed") ? arg_number(params, "speed") : hosted->clock.speed);
    keeper_note_clock(call->host, hosted, arg_has(params, "paused"));
    json_raw(call->result, "{");
    put_clock(call->result, hosted);
    json_raw(call->result, "}");
    return true;
}

/* Worlds */

static void write_world(Buffer *out, const HostedWorld *hosted) {
    const World *world = hosted->world;
    json_raw(out, "{");
    json_put_string(out, "id", hosted->id->chars);
    json_put_integer(out, "tick_rate", world_tick_rate(world));
    put_clock(out, hosted);
    json_put_integer(out, "tracks", hosted_track_count(hosted));
    json_put_integer(out, "trains", world_count(world, KIND_TRAIN));
    json_raw(out, "}");
}

/* Random, so that it differs from those of removed worlds and of other servers too. */
static void make_up_world_id(char id[MAX_ID_BYTES + 1]) {
    uint64_t random = 0;
    if (uv_random(NULL, NULL, &random, sizeof random, 0, NULL) != 0) abort();
    snprintf(id, MAX_ID_BYTES + 1, "w%016jx", (uintmax_t)random);
}

static bool run_create_world(const HostCall *call) {
    Host *host = call->host;
    const Options *options = host->options;
    Arg params = call->params;
    char made_up[MAX_ID_BYTES + 1];
    const char *id = arg_string(params, "id");
    if (id == NULL) {
        make_up_world_id(made_up);
        id = made_up;
    }
    if (!claims_allow_world(&call->peer->claims, id, call->error)) return false;
    if (!keeper_can_write(host, call->error)) return false;
    if (worlds_find(&host->worlds, id) != NULL) {
        return rail_fail(call->error, RAIL_ALREADY_EXISTS, "id", "a world named \"%s\" exists", id);
    }
    if (host->worlds.all.count >= options->max_worlds) {
        return rail_fail(call->error, RAIL_LIMIT, "", "the server is at its limit of %u worlds",
                         options->max_worlds);
    }
    uint32_t rate = arg_has(params, "tick_rate") ? (uint32_t)arg_number(params, "tick_rate")
                                                 : options->tick_rate;
    bool paused = arg_has(params, "paused") ? arg_bool(params, "paused") : options->paused;
    World *world = world_create(rate, (uint64_t)arg_number(params, "seed"));
    HostedWorld *hosted = worlds_add(host, id, world, paused);
    keeper_note_clock(host, hosted, arg_has(params, "paused"));
    write_world(call->result, hosted);
    log_info("created the world \"%s\"", id);
    return true;
}

static bool run_list_worlds(const HostCall *call) {
    json_raw(call->result, "{\"worlds\":[");
    ARRAY_EACH (HostedWorld *, each, &call->host->worlds.all) {
        if (!claims_allow_world(&call->peer->claims, (*each)->id->chars, call->error)) continue;
        hosted_catch_up(call->host, *each);
        json_item(call->result);
        write_world(call->result, *each);
    }
    json_raw(call->result, "]}");
    return true;
}

static bool run_remove_world(const HostCall *call) {
    const char *id = arg_string(call->params, "world");
    if (!claims_allow_world(&call->peer->claims, id, call->error)) return false;
    if (strcmp(id, DEFAULT_WORLD) == 0) {
        return rail_fail(call->error, RAIL_INVALID_PARAMS, "world",
                         "the default world cannot be removed, since every client starts in it");
    }
    HostedWorld *hosted = worlds_require(&call->host->worlds, id, call->error);
    if (hosted == NULL || !keeper_allows_removal(call->host, hosted, call->error)) return false;
    worlds_remove(call->host, hosted);
    log_info("removed the world \"%s\"", id);
    json_raw(call->result, "{}");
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
    assert(i < COUNT_OF(methods));
    return &methods[i];
}
