/* create_world, list_worlds and remove_world, which reach beyond the caller's own room. */
#include "protocol/json/write.h"
#include "server/log.h"
#include "server/tick/freeze.h"
#include "server/tick/journalling.h"
#include "server/tick/methods.h"

static void write_world(Buffer *out, const char *id, const WorldSummary *summary) {
    json_raw(out, "{");
    json_put_string(out, "id", id);
    json_put_integer(out, "tick_rate", summary->tick_rate);
    json_put_integer(out, "tick", summary->tick);
    json_put_bool(out, "paused", summary->paused);
    json_put_fixed(out, "speed", summary->speed, JSON_MAX_DECIMALS);
    json_put_integer(out, "tracks", summary->tracks);
    json_put_integer(out, "trains", summary->trains);
    if (summary->damage) json_put_string(out, "damaged", summary->damage);
    json_raw(out, "}");
}

/* Random, so that it differs from those of removed worlds and of other servers too. */
static void make_up_world_id(char id[MAX_ID_BYTES + 1]) {
    uint64_t random = 0;
    if (uv_random(NULL, NULL, &random, sizeof random, 0, NULL) != 0) abort();
    snprintf(id, MAX_ID_BYTES + 1, "w%016jx", (uintmax_t)random);
}

static bool has_room_for(const Host *host, const char *id, RailError *error) {
    if (worlds_find(&host->worlds, id) != NULL)
        return rail_fail(error, RAIL_ALREADY_EXISTS, "id", "a world named \"%s\" exists", id);
    return host->worlds.all.count < host->options->max_worlds || strcmp(id, DEFAULT_WORLD) == 0 ||
           rail_fail(error, RAIL_LIMIT, "", "the server is at its limit of %u worlds",
                     host->options->max_worlds);
}

/* The worker holds the new world until its first write has gone. NULL if it is refused. */
static HostedWorld *create(Worker *worker, const char *id, uint32_t tick_rate, uint64_t seed,
                           bool paused, RailError *error) {
    Host *host = worker->host;
    HostedWorld *hosted = NULL;
    uv_mutex_lock(&host->lock);
    if (has_room_for(host, id, error)) {
        hosted = worlds_add(host, id, world_create(tick_rate, seed), paused);
        agenda_hold(&host->agenda, &hosted->room);
    }
    uv_mutex_unlock(&host->lock);
    if (hosted == NULL) return NULL;
    ARRAY_PUSH(&worker->created, hosted);
    journalling_note_world(worker, hosted);
    log_info("created the world \"%s\"", id);
    return hosted;
}

bool run_create_world(const HostCall *call) {
    const Options *options = call->worker->host->options;
    Arg params = call->params;
    char made_up[MAX_ID_BYTES + 1];
    const char *id = arg_string(params, "id");
    if (id == NULL) {
        make_up_world_id(made_up);
        id = made_up;
    }
    if (!claims_allow_world(&call->peer->claims, id, call->error) ||
        !host_can_write(call->worker->host, call->error)) {
        return false;
    }
    uint32_t rate = arg_has(params, "tick_rate") ? (uint32_t)arg_number(params, "tick_rate")
                                                 : options->tick_rate;
    bool paused = arg_has(params, "paused") ? arg_bool(params, "paused") : options->paused;
    HostedWorld *hosted =
        create(call->worker, id, rate, (uint64_t)arg_number(params, "seed"), paused, call->error);
    if (hosted == NULL) return false;
    journalling_note_clock(hosted, arg_has(params, "paused"));
    WorldSummary summary = hosted_summary(hosted);
    write_world(call->result, id, &summary);
    return true;
}

bool run_list_worlds(const HostCall *call) {
    Host *host = call->worker->host;
    json_raw(call->result, "{\"worlds\":[");
    uv_mutex_lock(&host->lock);
    ARRAY_EACH (HostedWorld *, each, &host->worlds.all) {
        const HostedWorld *hosted = *each;
        if (!claims_allow_world(&call->peer->claims, hosted->id->chars, call->error)) continue;
        WorldSummary summary =
            hosted == call->peer->hosted ? hosted_summary(hosted) : hosted->summary;
        json_item(call->result);
        write_world(call->result, hosted->id->chars, &summary);
    }
    uv_mutex_unlock(&host->lock);
    json_raw(call->result, "]}");
    return true;
}

/* Under the host's lock. The world is removed in a turn of its own, which the peer waits for. */
static void ask_for_removal(const HostCall *call, HostedWorld *hosted) {
    Host *host = call->worker->host;
    if (strcmp(hosted->id->chars, DEFAULT_WORLD) == 0 && !hosted->summary.damage) {
        rail_describe(call->error, RAIL_INVALID_PARAMS, "world",
                      "the default world cannot be removed, since every client starts in it");
        return;
    }
    bool asked = call->peer->removing != 0 && hosted->removal_wanted;
    if (!asked && !host_allows_removal(host, &hosted->summary.handover, call->error)) return;
    call->peer->removing = hosted->serial;
    call->peer->deferred = true;
    if (asked) return;
    hosted->removal_wanted = true;
    agenda_wake(&host->agenda, &hosted->room, call->worker->now);
}

bool run_remove_world(const HostCall *call) {
    Worker *worker = call->worker;
    Host *host = worker->host;
    Peer *peer = call->peer;
    const char *id = arg_string(call->params, "world");
    if (!claims_allow_world(&peer->claims, id, call->error)) return false;
    if (peer->removing == 0 && !peer->batch_spans_flushes)
        peer->failures_before = store_health(host->store).failures;

    uv_mutex_lock(&host->lock);
    HostedWorld *hosted = worlds_require(&host->worlds, id, call->error);
    bool removed = peer->removing != 0 && (hosted == NULL || hosted->serial != peer->removing);
    if (hosted != NULL && !removed) ask_for_removal(call, hosted);
    uv_mutex_unlock(&host->lock);
    if (!peer->deferred) peer->removing = 0;
    if (!removed) return false;

    write_set_depend_on_earlier(&worker->batch->write_set, peer->failures_before);
    if (strcmp(id, DEFAULT_WORLD) == 0)
        create(worker, id, host->options->tick_rate, 0, host->options->paused, call->error);
    json_raw(call->result, "{}");
    return true;
}
