#include "server/tick/worlds.h"

#include "core/base/memory.h"
#include "protocol/json/write.h"
#include "server/tick/host.h"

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
    HostedWorld *hosted = memory_new(1, sizeof *hosted);
    hosted->id = text_new(id);
    hosted->world = world;
    hosted->service = service_create(world);
    hosted->retry_at = NEVER;
    names_put(&host->worlds.by_id, hosted->id, host->worlds.all.count);
    ARRAY_PUSH(&host->worlds.all, hosted);
    hosted_set_clock(host, hosted, paused, 1);
    hosted->logbook.standing.clock.speed = 1;
    keeper_note_world(host, hosted);
    return hosted;
}

static void hosted_destroy(HostedWorld *hosted) {
    service_destroy(hosted->service);
    world_destroy(hosted->world);
    text_release(hosted->id);
    buffer_free(&hosted->logbook.journal);
    ARRAY_FREE(&hosted->members);
    free(hosted);
}

static void turn_out_members(Host *host, HostedWorld *hosted) {
    Buffer notice = {0};
    json_raw(&notice, "{\"jsonrpc\":\"2.0\",\"method\":\"world_closed\",\"params\":{");
    json_put_string(&notice, "world", hosted->id->chars);
    json_put_string(&notice, "reason", "removed");
    json_raw(&notice, "}}");
    while (hosted->members.count > 0) {
        Peer *peer = ARRAY_LAST(&hosted->members);
        if (peer->subscriber != NULL) {
            peer_publish(host, peer, PUBLISH_ALL); /* its last events */
            peer_send(host, peer, notice.bytes, notice.length);
        }
        rail_describe(&peer->no_world, RAIL_UNAVAILABLE, "", "the world \"%s\" has been removed",
                      hosted->id->chars);
        hosted_leave(peer);
    }
    buffer_free(&notice);
}

void worlds_remove(Host *host, HostedWorld *hosted) {
    Worlds *worlds = &host->worlds;
    turn_out_members(host, hosted);
    keeper_note_removal(host, hosted);
    metrics_keep_counters(&host->metrics, hosted->world);
    uint32_t index = names_find(&worlds->by_id, hosted->id->chars);
    names_remove(&worlds->by_id, hosted->id->chars);
    ARRAY_REMOVE(&worlds->all, index);
    for (; index < worlds->all.count; index++) {
        names_put(&worlds->by_id, worlds->all.items[index]->id, index);
    }
    hosted_destroy(hosted);
}

void worlds_free(Worlds *worlds) {
    ARRAY_EACH (HostedWorld *, hosted, &worlds->all) hosted_destroy(*hosted);
    ARRAY_FREE(&worlds->all);
    names_free(&worlds->by_id);
}

void hosted_replace(Host *host, HostedWorld *hosted, World *world) {
    Service *service = service_create(world);
    for (uint32_t i = 0; i < hosted->members.count; i++) {
        Subscriber *subscriber = hosted->members.items[i]->subscriber;
        if (subscriber != NULL) subscriber_move(subscriber, service);
    }
    metrics_keep_counters(&host->metrics, hosted->world);
    service_destroy(hosted->service);
    world_destroy(hosted->world);
    hosted->service = service;
    hosted->world = world;
}

/* A change of members upsets the rotation, so one that is under way starts again. */
static void restart_rotation(HostedWorld *hosted) {
    if (hosted->owed_news > 0) hosted->owed_news = hosted->members.count;
    if (hosted->owed_tick > hosted->owed_news) hosted->owed_tick = hosted->owed_news;
}

void hosted_join(HostedWorld *hosted, Peer *peer) {
    peer->hosted = hosted;
    peer->member_index = hosted->members.count;
    snprintf(peer->world_id, sizeof peer->world_id, "%s", hosted->id->chars);
    ARRAY_PUSH(&hosted->members, peer);
    restart_rotation(hosted);
}

void hosted_leave(Peer *peer) {
    HostedWorld *hosted = peer->hosted;
    if (hosted == NULL) return;
    subscriber_free(peer->subscriber);
    peer->subscriber = NULL;
    peer->hosted = NULL;
    Peer *last = hosted->members.items[--hosted->members.count];
    hosted->members.items[peer->member_index] = last;
    last->member_index = peer->member_index;
    restart_rotation(hosted);
}

void hosted_set_clock(Host *host, HostedWorld *hosted, bool paused, double speed) {
    clock_set(&hosted->clock, paused, speed, world_tick_rate(hosted->world), host->now);
    service_set_clock(hosted->service, paused, speed);
    hosted_touch(host, hosted);
}
