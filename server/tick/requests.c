#include "server/tick/requests.h"

#include "protocol/json/write.h"
#include "server/tick/faults.h"
#include "server/tick/freeze.h"
#include "server/tick/journalling.h"
#include "server/tick/methods.h"
#include "server/tick/running.h"
#include "server/tick/state_reply.h"

static bool calls(const Request *request, const char *method) {
    return request->method != NULL && strcmp(request->method->name, method) == 0;
}

/* lay_tiles counts as its tiles, and a transaction as what its commands count as. */
static uint32_t parts_of(const cJSON *params) {
    uint32_t parts = (uint32_t)cJSON_GetArraySize(json_member(params, "tiles"));
    const cJSON *commands = json_member(params, "commands"), *command;
    cJSON_ArrayForEach (command, commands) parts += parts_of(json_member(command, "params"));
    return parts > 1 ? parts : 1;
}

static bool pay_for(Worker *worker, Player *player, const Request *request, RailError *error) {
    uint32_t parts = parts_of(request->params.json);
    return player_spend(&worker->host->players, player, parts, worker->now) ||
           rail_fail(error, RAIL_LIMIT, "",
                     "this would take the player over the limit of %u requests a minute%s",
                     worker->host->players.requests_a_minute,
                     parts > 1 ? ", where each command or tile in a request counts as one" : "");
}

static bool admit(Worker *worker, Peer *peer, const Request *request, Failure *failure) {
    RailError *error = &failure->error;
    if (!request_admit(request, &peer->caller, failure)) return false;
    if (worker->host->stopping)
        return rail_fail(error, RAIL_UNAVAILABLE, "", "the server is stopping");
    if (peer->batch_reply.length > UNSENT_BYTES_LIMIT) {
        return rail_fail(error, RAIL_LIMIT, "", "the batch's reply is over the limit of 64 MiB");
    }
    if (calls(request, "hello")) return true;
    if (peer->halted) {
        return rail_fail(
            error, RAIL_UNAVAILABLE, "",
            "halt_on_error is set and an earlier request was refused; say hello again");
    }
    return peer->player == NULL || pay_for(worker, peer->player, request, error);
}

/* If the peer is in the lobby and its world is there, this sends it on its way. */
static bool has_world(Worker *worker, Peer *peer, RailError *error) {
    if (peer->hosted != NULL) return true;
    if (peer->no_world.reason == RAIL_OK) {
        uv_mutex_lock(&worker->host->lock);
        peer->deferred = worlds_require(&worker->host->worlds, peer->world_id, &peer->no_world);
        uv_mutex_unlock(&worker->host->lock);
    }
    if (peer->deferred) {
        peer_leave(worker, peer, peer->world_id);
    } else {
        *error = peer->no_world;
    }
    return false;
}

static void clear_outcome(Outcome *outcome) {
    if (outcome->result.capacity > MESSAGE_BYTES_LIMIT) buffer_free(&outcome->result);
    outcome->ok = outcome->changed = outcome->publish = false;
    outcome->result.length = 0;
    outcome->failure.index = -1;
    outcome->failure.error.train[0] = '\0';
}

typedef struct {
    Peer *peer;
    const Request *request;
    Outcome *outcome;
} ServiceCall;

static void call_service(void *context) {
    const ServiceCall *call = context;
    Peer *peer = call->peer;
    bool streams = peer->link != NULL && peer->link->greeting.streams;
    service_run(peer->hosted->service, call->request, &peer->caller,
                streams ? &peer->subscriber : NULL, call->outcome);
}

static void run_in_world(Worker *worker, Peer *peer, const Request *request) {
    if (!transfer_admits(worker, peer, request_edits(request), &worker->outcome.failure.error))
        return;
    const Peer *reader = peer->hosted->state_reply.reader;
    bool in_slices = calls(request, "get_state");
    if (reader != NULL && reader != peer && (in_slices || request_edits(request))) {
        peer->deferred = true;
        return;
    }
    if (in_slices) {
        peer->replied = worker->outcome.ok = state_reply_work(worker, peer, request);
        peer->continuing = !peer->replied;
        return;
    }
    ServiceCall call = {peer, request, &worker->outcome};
    if (!hosted_attempt(worker, peer->hosted, request->method->name, call_service, &call)) {
        clear_outcome(&worker->outcome);
        fail_set_aside(peer->hosted, &worker->outcome.failure.error);
    }
    if (!worker->outcome.changed) return;
    journalling_note_command(worker, peer->hosted, &worker->outcome.record);
    hosted_touch(peer->hosted);
}

static void dispatch(Worker *worker, Peer *peer, const Request *request) {
    Outcome *outcome = &worker->outcome;
    RailError *error = &outcome->failure.error;
    const HostMethod *method = request->method->run ? NULL : host_method(request->method->name);
    if ((method == NULL || method->needs_world) && !has_world(worker, peer, error)) return;
    if (peer->hosted != NULL) hosted_catch_up(worker, peer->hosted);
    if (method == NULL) {
        run_in_world(worker, peer, request);
    } else {
        outcome->ok =
            method->run(&(HostCall){worker, peer, request->params, &outcome->result, error});
        outcome->publish = outcome->ok && method->needs_world;
    }
}

/* False while there are ticks to go. */
static bool continue_step(Worker *worker, Peer *peer) {
    Outcome *outcome = &worker->outcome;
    outcome->ok = false;
    if (worker->host->stopping) {
        rail_describe(&outcome->failure.error, RAIL_UNAVAILABLE, "",
                      "the server is stopping, with %ju ticks of this step not run",
                      (uintmax_t)peer->ticks_left);
    } else if (peer->step_undone) {
        store_describe_outage(&outcome->failure.error);
    } else if (has_world(worker, peer, &outcome->failure.error) &&
               hosted_allows_change(worker->host, peer->hosted, &outcome->failure.error)) {
        if (!hosted_step(worker, peer->hosted, &peer->ticks_left)) return false;
        json_raw(&outcome->result, "{");
        json_put_integer(&outcome->result, "tick", world_tick(peer->hosted->world));
        json_raw(&outcome->result, "}");
        outcome->ok = outcome->publish = true;
    }
    peer->stepping = peer->step_undone = false;
    return true;
}

/* False if it must be run again. */
static bool run_request(Worker *worker, Peer *peer, const Request *request) {
    Outcome *outcome = &worker->outcome;
    clear_outcome(outcome);
    peer->continuing = peer->replied = false;
    peer->admitted = peer->admitted || admit(worker, peer, request, &outcome->failure);
    if (peer->admitted && !peer->stepping) dispatch(worker, peer, request);
    if (peer->deferred || peer->continuing || (peer->stepping && !continue_step(worker, peer)))
        return false;
    peer->admitted = false;
    if (peer->hosted != NULL) journalling_note_reply(worker->host, peer->hosted);

    worker->metrics.requests[outcome->ok ? RAIL_OK : outcome->failure.error.reason]++;
    peer->halted |= peer->halt_on_error && !outcome->ok;
    return true;
}

/* A reply never overtakes news of what happened before it, unless the reader is behind. */
static void publish_before_reply(Worker *worker, Peer *peer) {
    if (peer->subscriber == NULL) return;
    if (worker->outcome.publish) {
        peer_publish(worker, peer, PUBLISH_ALL);
    } else if (peer->link->unsent < UNSENT_BYTES_TO_THIN) {
        peer_publish(worker, peer, PUBLISH_DUE);
    }
}

static void reply(Worker *worker, Peer *peer, const Request *request) {
    if (!request->answered || peer->link == NULL || peer->dismissed) return;
    if (request->message->batch) {
        json_raw(&peer->batch_reply, peer->batch_reply.length == 0 ? "[" : ",");
        reply_outcome(&peer->batch_reply, request, &worker->outcome);
    } else {
        reply_outcome(&worker->batch->output, request, &worker->outcome);
        buffer_append_text(&worker->batch->output, "\n");
        batch_address(worker->batch, peer->link);
    }
}

bool peer_work_on(Worker *worker, Peer *peer, const Message *message) {
    const Request *request = &message->requests[peer->request_index];
    if (!run_request(worker, peer, request)) return false;
    if (!peer->replied) {
        publish_before_reply(worker, peer);
        reply(worker, peer, request);
    }
    if (peer->caller.role == ROLE_GUEST && ++peer->guest_requests >= STRANGER_REQUESTS_LIMIT) {
        peer_dismiss(worker, peer, FAREWELL_NO_TOKEN);
    }
    if (++peer->request_index < message->count) return false;

    peer->request_index = 0;
    if (peer->batch_reply.length > 0) {
        json_raw(&peer->batch_reply, "]");
        peer_send_buffer(worker, peer, &peer->batch_reply);
    }
    if (peer->batch_spans_flushes && peer->link != NULL) {
        batch_address(worker->batch, peer->link)->in_doubt = true;
        write_set_depend_on_earlier(&worker->batch->write_set, peer->failures_before);
    }
    peer->batch_spans_flushes = false;
    return true;
}

void peer_note_unfinished(Worker *worker, Peer *peer) {
    if (peer->batch_reply.length == 0 || peer->batch_spans_flushes) return;
    peer->batch_spans_flushes = true;
    peer->failures_before = store_health(worker->host->store).failures;
}
