#include "server/tick/worlds.h"

#include "core/base/memory.h"
#include "protocol/json/write.h"
#include "server/log.h"
#include "server/tick/freeze.h"
#include "server/tick/host.h"
#include "server/tick/journalling.h"
#include "server/tick/state_reply.h"

/* The list */

HostedWorld *worlds_find(const Worlds *worlds, const char *id) {
    uint32_t index = names_find(&worlds->by_id, id);
    return index != NO_ID ? worlds->all.items[index] : NULL;
}

HostedWorld *worlds_require(const Worlds *worlds, const char *id, RailError *error) {
    HostedWorld *hosted = worlds_find(worlds, id);
    if (hosted == NULL) rail_describe(error, RAIL_NOT_FOUND, "world", "no world named \"%s\"", id);
    return hosted;
}

HostedWorld *worlds_add(Host *host, const char *id, World *world, bool paused) {
    Worlds *worlds = &host->worlds;
    HostedWorld *hosted = memory_new(1, sizeof *hosted);
    hosted->id = text_new(id);
    hosted->serial = ++worlds->last_serial;
    room_init(&hosted->room, hosted);
    hosted->retry_at = NEVER;
    hosted->world = world;
    hosted->service = service_create(world);
    logbook_reset(&hosted->logbook);
    hosted_set_clock(hosted, paused, 1, steady_now());
    hosted_summarize(hosted);
    names_put(&worlds->by_id, hosted->id, worlds->all.count);
    ARRAY_PUSH(&worlds->all, hosted);
    worlds->count = worlds->all.count;
    return hosted;
}

void worlds_unlist(Host *host, HostedWorld *hosted) {
    Worlds *worlds = &host->worlds;
    metrics_add_counters(&host->metrics.of_removed_worlds, hosted->counters_before);
    metrics_add_counters(&host->metrics.of_removed_worlds, world_counters(hosted->world));
    uint32_t index = names_find(&worlds->by_id, hosted->id->chars);
    names_remove(&worlds->by_id, hosted->id->chars);
    ARRAY_REMOVE(&worlds->all, index);
    for (; index < worlds->all.count; index++) {
        names_put(&worlds->by_id, worlds->all.items[index]->id, index);
    }
    worlds->count = worlds->all.count;
}

void worlds_free(Worlds *worlds) {
    ARRAY_EACH (HostedWorld *, hosted, &worlds->all) hosted_destroy(*hosted);
    ARRAY_FREE(&worlds->all);
    names_free(&worlds->by_id);
}

/* One world */

static char *copy_string(const char *text) {
    return text ? memory_copy(text, strlen(text) + 1, 1) : NULL;
}

WorldSummary hosted_summary(const HostedWorld *hosted) {
    const World *world = hosted->world;
    return (WorldSummary){.tick = world_tick(world),
                          .tick_rate = world_tick_rate(world),
                          .tracks = world_count(world, KIND_TRACK),
                          .trains = world_count(world, KIND_TRAIN),
                          .paused = hosted->clock.paused,
                          .speed = hosted->clock.speed,
                          .handover = hosted->logbook.header.handover,
                          .damage = hosted->damage};
}

void hosted_summarize(HostedWorld *hosted) {
    free(hosted->summary.damage);
    hosted->summary = hosted_summary(hosted);
    hosted->summary.damage = copy_string(hosted->damage);
}

/* Ends the peer's subscription, if it has one, and tells it why. */
static void tell_of_closing(Worker *worker, Peer *peer, const char *reason) {
    /* If the batch is not stored, the world comes back, and the peer would hear of neither. */
    if (peer->link != NULL) batch_address(worker->batch, peer->link)->in_doubt = true;
    if (peer->subscriber == NULL) return;
    Buffer notice = {0};
    json_raw(&notice, "{\"jsonrpc\":\"2.0\",\"method\":\"world_closed\",\"params\":{");
    json_put_string(&notice, "world", peer->world_id);
    json_put_string(&notice, "reason", reason);
    json_raw(&notice, "}}");
    peer_send(worker, peer, notice.bytes, notice.length);
    buffer_free(&notice);
    peer_unsubscribe(peer);
}

void hosted_set_damage(Worker *worker, HostedWorld *hosted, const char *damage) {
    free(hosted->damage);
    hosted->damage = copy_string(damage);
    if (damage == NULL) return;
    ARRAY_EACH (Peer *, member, &hosted->room.members) {
        if ((*member)->subscriber != NULL) tell_of_closing(worker, *member, "damaged");
    }
}

void hosted_touch(HostedWorld *hosted) {
    hosted->edited = true;
}

void hosted_abandon(HostedWorld *hosted, World *world) {
    Service *service = service_create(world);
    state_reply_drop(hosted);
    ARRAY_EACH (Peer *, member, &hosted->room.members) {
        (*member)->transfer.stage = COPY_NOT_BEGUN;
        if ((*member)->subscriber != NULL) subscriber_move((*member)->subscriber, service);
    }
    metrics_add_counters(&hosted->counters_before, world_counters(hosted->world));
    service_destroy(hosted->service);
    hosted->service = service;
    hosted->world = world;
}

void hosted_replace(HostedWorld *hosted, World *world) {
    World *old = hosted->world;
    hosted_abandon(hosted, world);
    world_destroy(old);
}

void hosted_install(Worker *worker, HostedWorld *hosted, World *world, StoredClock clock) {
    hosted_replace(hosted, world);
    hosted_set_damage(worker, hosted, NULL);
    hosted->logbook.header.clock = clock;
    hosted_reset_clock(worker, hosted, clock.paused || worker->host->options->paused, clock.speed);
    journalling_note_world(worker, hosted);
}

void hosted_close(Worker *worker, HostedWorld *hosted) {
    while (hosted->room.members.count > 0) {
        Peer *peer = ARRAY_LAST(&hosted->room.members);
        peer_publish(worker, peer, PUBLISH_ALL); /* its last events */
        tell_of_closing(worker, peer, "removed");
        rail_describe(&peer->no_world, RAIL_UNAVAILABLE, "", "the world \"%s\" has been removed",
                      hosted->id->chars);
        peer_leave(worker, peer, NULL);
    }
    hosted->closed = true;
}

void hosted_remove(Worker *worker, HostedWorld *hosted) {
    RailError why;
    if (hosted->closed) return;
    if (!host_allows_removal(worker->host, &hosted->logbook.header.handover, &why)) {
        hosted->removal_wanted = false;
        return;
    }
    hosted_close(worker, hosted);
    journalling_note_removal(worker, hosted);
    log_info("removed the world \"%s\"", hosted->id->chars);
}

void hosted_destroy(HostedWorld *hosted) {
    state_reply_drop(hosted);
    service_destroy(hosted->service);
    world_destroy(hosted->world);
    text_release(hosted->id);
    logbook_reset(&hosted->logbook);
    room_free(&hosted->room);
    free(hosted->damage);
    free(hosted->summary.damage);
    free(hosted);
}
