/* From a message to its reply: admission, dispatch, `step` and JSON-RPC batches. */
#include "protocol/json/write.h"
#include "server/tick/host.h"
#include "server/tick/methods.h"

static bool is_hello(const Request *request) {
    return request->method != NULL && strcmp(request->method->name, "hello") == 0;
}

/* lay_tiles counts as its tiles, and a transaction as what its commands count as. */
static uint32_t parts_of(const cJSON *params) {
    uint32_t parts = (uint32_t)cJSON_GetArraySize(json_member(params, "tiles"));
    const cJSON *commands = json_member(params, "commands"), *command;
    cJSON_ArrayForEach (command, commands) parts += parts_of(json_member(command, "params"));
    return parts > 1 ? parts : 1;
}

static bool pay_for(Host *host, Player *player, const Request *request, RailError *error) {
    uint32_t parts = parts_of(request->params.json);
    return player_spend(&host->players, player, parts, host->now) ||
           rail_fail(error, RAIL_LIMIT, "",
                     "this would take the player over the limit of %u requests a minute%s",
                     host->players.requests_a_minute,
                     parts > 1 ? ", where each command or tile in a request counts as one" : "");
}

static bool admit(Host *host, Peer *peer, const Request *request, Failure *failure) {
    RailError *error = &failure->error;
    if (!request_admit(request, &peer->actor, failure)) return false;
    if (host->stopping) return rail_fail(error, RAIL_UNAVAILABLE, "", "the server is stopping");
    if (peer->batch_reply.length > UNSENT_BYTES_LIMIT) {
        return rail_fail(error, RAIL_LIMIT, "", "the batch's reply is over the limit of 64 MiB");
    }
    if (is_hello(request)) return true;
    if (peer->halted) {
        return rail_fail(
            error, RAIL_UNAVAILABLE, "",
            "halt_on_error is set and an earlier request was refused; say hello again");
    }
    return peer->player == NULL || pay_for(host, peer->player, request, error);
}

static bool has_world(const Peer *peer, RailError *error) {
    if (peer->hosted == NULL) *error = peer->no_world;
    return peer->hosted != NULL;
}

static void run_in_world(Host *host, Peer *peer, const Request *request) {
    bool streams = peer->link != NULL && peer->link->greeting.streams;
    if (!transfer_admits(host, peer, request_edits(request), &host->outcome.failure.error)) return;
    service_run(peer->hosted->service, request, &peer->actor, streams ? &peer->subscriber : NULL,
                &host->outcome);
    if (!host->outcome.changed) return;
    keeper_note_command(host, peer->hosted, &host->outcome.record);
    hosted_touch(host, peer->hosted);
}

static void dispatch(Host *host, Peer *peer, const Request *request) {
    Outcome *outcome = &host->outcome;
    RailError *error = &outcome->failure.error;
    const HostMethod *method = request->method->run ? NULL : host_method(request->method->name);
    if ((method == NULL || method->needs_world) && !has_world(peer, error)) return;
    if (peer->hosted != NULL) hosted_catch_up(host, peer->hosted);
    if (method == NULL) {
        run_in_world(host, peer, request);
    } else {
        outcome->ok =
            method->run(&(HostCall){host, peer, request->params, &outcome->result, error});
        outcome->publish = outcome->ok && method->needs_world;
    }
}

/* False while there are ticks to go. */
static bool continue_step(Host *host, Peer *peer) {
    Outcome *outcome = &host->outcome;
    outcome->ok = false;
    if (host->stopping) {
        rail_describe(&outcome->failure.error, RAIL_UNAVAILABLE, "",
                      "the server is stopping, with %ju ticks of this step not run",
                      (uintmax_t)peer->ticks_left);
    } else if (has_world(peer, &outcome->failure.error) &&
               keeper_allows_change(host, peer->hosted, &outcome->failure.error)) {
        if (!hosted_step(host, peer->hosted, &peer->ticks_left)) return false;
        json_raw(&outcome->result, "{");
        json_put_integer(&outcome->result, "tick", world_tick(peer->hosted->world));
        json_raw(&outcome->result, "}");
        outcome->ok = outcome->publish = true;
    }
    peer->stepping = false;
    return true;
}

static void clear_outcome(Outcome *outcome) {
    if (outcome->result.capacity > MESSAGE_BYTES_LIMIT) buffer_free(&outcome->result);
    outcome->ok = outcome->changed = outcome->publish = false;
    outcome->result.length = 0;
    outcome->failure.index = -1;
    outcome->failure.error.train[0] = '\0';
}

bool peer_run_request(Host *host, Peer *peer, const Request *request) {
    Outcome *outcome = &host->outcome;
    clear_outcome(outcome);
    if (!peer->stepping && admit(host, peer, request, &outcome->failure)) {
        dispatch(host, peer, request);
    }
    if (peer->stepping && !continue_step(host, peer)) return false;
    if (peer->hosted != NULL) keeper_note_reply(host, peer->hosted);

    host->metrics.requests[outcome->ok ? RAIL_OK : outcome->failure.error.reason]++;
    peer->halted |= peer->halt_on_error && !outcome->ok;
    return true;
}

/* A reply never overtakes news of what happened before it, unless the reader is behind. */
static void publish_before_reply(Host *host, Peer *peer) {
    if (peer->subscriber == NULL) return;
    if (host->outcome.publish) {
        peer_publish(host, peer, PUBLISH_ALL);
    } else if (!peer_is_behind(peer)) {
        peer_publish(host, peer, PUBLISH_DUE);
    }
}

static void reply(Host *host, Peer *peer, const Request *request) {
    if (!request->answered || peer->link == NULL || peer->dismissed) return;
    if (request->message->batch) {
        json_raw(&peer->batch_reply, peer->batch_reply.length == 0 ? "[" : ",");
        reply_outcome(&peer->batch_reply, request, &host->outcome);
    } else {
        reply_outcome(&host->batch->output, request, &host->outcome);
        buffer_append_text(&host->batch->output, "\n");
        batch_address(host->batch, peer->link);
    }
}

bool peer_work_on(Host *host, Peer *peer, const Message *message) {
    const Request *request = &message->requests[peer->request_index];
    if (!peer_run_request(host, peer, request)) return false;
    publish_before_reply(host, peer);
    reply(host, peer, request);
    if (peer->actor.role == ROLE_GUEST && ++peer->guest_requests >= STRANGER_REQUESTS_LIMIT) {
        peer_dismiss(host, peer, FAREWELL_NO_TOKEN);
    }
    if (++peer->request_index < message->count) return false;

    peer->request_index = 0;
    if (peer->batch_reply.length > 0) {
        json_raw(&peer->batch_reply, "]");
        peer_send(host, peer, peer->batch_reply.bytes, peer->batch_reply.length);
        buffer_free(&peer->batch_reply);
    }
    return true;
}
