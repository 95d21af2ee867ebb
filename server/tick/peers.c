#include "server/tick/peers.h"

#include "core/base/memory.h"
#include "server/tick/host.h"

/* Coming and going */

void peers_init(Peers *peers) {
    TAILQ_INIT(&peers->all);
    TAILQ_INIT(&peers->waiting);
}

static void set_waiting(Peers *peers, Peer *peer, bool waiting) {
    if (peer->waiting == waiting) return;
    peer->waiting = waiting;
    if (waiting) {
        TAILQ_INSERT_TAIL(&peers->waiting, peer, in_waiting);
        peers->waiting_count++;
    } else {
        TAILQ_REMOVE(&peers->waiting, peer, in_waiting);
        peers->waiting_count--;
    }
}

Peer *peer_create(Host *host, Link *link, const char *world) {
    Peer *peer = memory_new(1, sizeof *peer);
    peer->link = link;
    peer->actor.role = link != NULL && host->gate->needs_token ? ROLE_GUEST : ROLE_ADMIN;
    TAILQ_INSERT_TAIL(&host->peers.all, peer, in_all);
    snprintf(peer->world_id, sizeof peer->world_id, "%s", world);
    snprintf(peer->first_world_id, sizeof peer->first_world_id, "%s", world);
    HostedWorld *hosted = worlds_require(&host->worlds, world, &peer->no_world);
    if (hosted != NULL) hosted_join(hosted, peer);
    return peer;
}

void peer_destroy(Host *host, Peer *peer) {
    hosted_leave(peer);
    if (peer->player != NULL) peer->player->connections--;
    set_waiting(&host->peers, peer, false);
    TAILQ_REMOVE(&host->peers.all, peer, in_all);
    for (uint32_t i = peer->queue_start; i < peer->queue.count; i++) {
        if (peer->queue.items[i] != NULL) message_free(peer->queue.items[i]);
    }
    ARRAY_FREE(&peer->queue);
    buffer_free(&peer->batch_reply);
    buffer_free(&peer->transfer.image);
    free(peer);
}

void peers_free(Host *host) {
    for (Peer *peer = TAILQ_FIRST(&host->peers.all), *next; peer != NULL; peer = next) {
        next = TAILQ_NEXT(peer, in_all);
        peer_destroy(host, peer);
    }
}

bool peer_identify(Host *host, Peer *peer, const Claims *claims, RailError *error) {
    const Options *options = host->options;
    Player *player = NULL;
    if (claims->role != ROLE_ADMIN) {
        player = players_account(&host->players, claims->player, host->now);
        if (player != peer->player && options->player_connections > 0 &&
            player->connections >= options->player_connections) {
            return rail_fail(error, RAIL_LIMIT, "", "this player is at the limit of %u connections",
                             options->player_connections);
        }
        player->connections++;
    }
    if (peer->player != NULL) peer->player->connections--;
    peer->player = player;
    peer->claims = *claims;
    peer->actor = (Caller){
        .role = claims->role,
        .player = peer->claims.player,
        .team = claims->team[0] != '\0' ? peer->claims.team : NULL,
        .quota = {.track_length = 1000.0 * options->player_track_km,
                  .tracks = options->player_tracks,
                  .stops = options->player_stops,
                  .trains = options->player_trains,
                  .bytes = (uint64_t)options->player_memory << 20},
    };
    return true;
}

/* Output */

static void unsubscribe(Peer *peer) {
    subscriber_free(peer->subscriber);
    peer->subscriber = NULL;
}

void peer_dismiss(Host *host, Peer *peer, Farewell farewell) {
    if (peer->link != NULL) batch_address(host->batch, peer->link)->farewell = farewell;
    peer->dismissed = true;
    unsubscribe(peer);
}

void peer_send(Host *host, Peer *peer, const char *bytes, size_t length) {
    if (peer->link == NULL || peer->dismissed) return;
    buffer_append(&host->batch->output, bytes, length);
    buffer_append_text(&host->batch->output, "\n");
    batch_address(host->batch, peer->link);
}

typedef struct {
    Host *host;
    Peer *peer;
} Reader;

static void send_delta(void *context, const char *bytes, size_t length) {
    Reader *reader = context;
    peer_send(reader->host, reader->peer, bytes, length);
}

void peer_publish(Host *host, Peer *peer, PublishMode mode) {
    if (peer->subscriber == NULL) return;
    DeltaSink sink = {send_delta, &(Reader){host, peer}};
    if (!subscriber_publish(peer->subscriber, mode, sink)) {
        peer_dismiss(host, peer, FAREWELL_TOO_SLOW);
    }
}

/* Mail */

static void greet(Host *host, Link *link) {
    const Greeting *greeting = &link->greeting;
    RailError error;
    link->peer = peer_create(host, link, greeting->world);
    if (greeting->has_claims && !peer_identify(host, link->peer, &greeting->claims, &error)) {
        peer_dismiss(host, link->peer, FAREWELL_FULL);
    }
}

/* A client may send commands and close at once, so those that are queued are still run. */
static void release(Host *host, Link *link) {
    Peer *peer = link->peer;
    batch_address(host->batch, link)->released = true;
    peer->link = NULL;
    unsubscribe(peer);
    if (!peer->waiting) peer_destroy(host, peer);
}

void peers_take_mail(Host *host, const Mail *mail) {
    if (mail->kind == MAIL_OPENED) {
        greet(host, mail->link);
    } else if (mail->kind == MAIL_CLOSED) {
        release(host, mail->link);
    } else {
        Peer *peer = mail->link->peer;
        if (peer->player != NULL) peer->player->time -= mail->parse_time;
        ARRAY_PUSH(&peer->queue, mail->message);
        set_waiting(&host->peers, peer, true);
    }
}

/* Turns */

static bool has_work(const Peer *peer) {
    /* Closing the connection is how a long `step` is called off. */
    bool called_off = peer->stepping && peer->link == NULL;
    return peer->queue_start < peer->queue.count && !peer->dismissed && !called_off;
}

static void finish_message(Host *host, Peer *peer) {
    Message *message = peer->queue.items[peer->queue_start++];
    if (peer->link != NULL) {
        Delivery *delivery = batch_address(host->batch, peer->link);
        delivery->answered++;
        delivery->answered_cost += message != NULL ? message->cost : 0;
    }
    if (message != NULL) message_free(message);
    if (peer->queue_start * 2 < peer->queue.count) return;
    peer->queue.count -= peer->queue_start;
    memmove(peer->queue.items, peer->queue.items + peer->queue_start,
            peer->queue.count * sizeof *peer->queue.items);
    peer->queue_start = 0;
}

static void take_turn(Host *host, Peer *peer) {
    Nanos started = host->now;
    do {
        const Message *message = peer->queue.items[peer->queue_start];
        if (message == NULL && peer->link != NULL) metrics_write(host, &host->batch->output);
        if (message == NULL || peer_work_on(host, peer, message)) finish_message(host, peer);
    } while (!host_turn_is_over(host) && has_work(peer) && !host_is_congested(host));
    if (peer->player != NULL) peer->player->time -= host->now - started;
}

/* Not after `host->now` if it may go at once. */
static Nanos may_go_at(Host *host, Peer *peer) {
    if (host->stopping) return 0;
    if (peer->link != NULL && peer->link->unsent >= UNSENT_BYTES_TO_WAIT && !peer->stepping) {
        return host->now + SLOW_READER_RETRY;
    }
    return peer->player != NULL ? player_rested_at(&host->players, peer->player, host->now) : 0;
}

Nanos peers_serve(Host *host) {
    Peers *peers = &host->peers;
    Nanos wake_at = NEVER;
    for (uint32_t contenders = peers->waiting_count, i = 0; i < contenders; i++) {
        if (host_is_congested(host)) return host->now + CONGESTION_RETRY;
        Peer *peer = TAILQ_FIRST(&peers->waiting);
        set_waiting(peers, peer, false);
        host_begin_turn(host, contenders);
        Nanos go_at = may_go_at(host, peer);
        bool goes = go_at <= host->now;
        if (goes && has_work(peer)) take_turn(host, peer);

        if (has_work(peer) && (goes || peer->link != NULL)) {
            set_waiting(peers, peer, true);
            wake_at = sooner(wake_at, go_at);
        } else if (peer->link == NULL) {
            peer_destroy(host, peer);
        }
    }
    return wake_at;
}
