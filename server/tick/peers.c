#include "server/tick/peers.h"

#include "core/base/memory.h"
#include "server/tick/faults.h"
#include "server/tick/requests.h"
#include "server/tick/state_reply.h"

/* A player's deltas stop while they still have this much time, so that their requests go first. */
#define TIME_KEPT_FOR_REQUESTS (100 * MILLISECOND)
/* A client that is new, or was served this lately, may be awaiting each reply in turn. */
#define HURRIED_WITHIN (50 * MILLISECOND)

/* Membership */

static void set_waiting(Room *room, Peer *peer, bool waiting) {
    if (peer->waiting == waiting) return;
    peer->waiting = waiting;
    if (waiting) {
        TAILQ_INSERT_TAIL(&room->waiting, peer, in_waiting);
        room->waiting_count++;
    } else {
        TAILQ_REMOVE(&room->waiting, peer, in_waiting);
        room->waiting_count--;
    }
}

static bool awaits_state(const Peer *peer) {
    return peer->hosted != NULL && peer->hosted->state_reply.reader == peer;
}

void peer_unsubscribe(Peer *peer) {
    if (awaits_state(peer)) state_reply_drop(peer->hosted);
    subscriber_free(peer->subscriber);
    peer->subscriber = NULL;
}

/* A change of members upsets the rotation of news, so one that is under way needs another. */
static void restart_rotation(HostedWorld *hosted) {
    if (hosted == NULL || hosted->owed == 0) return;
    if (hosted->owed > hosted->room.members.count) hosted->owed = hosted->room.members.count;
    hosted_touch(hosted);
}

static void join(Room *room, Peer *peer) {
    peer->leaving = false;
    peer->hosted = room->hosted;
    if (room->hosted) {
        snprintf(peer->world_id, sizeof peer->world_id, "%s", room->hosted->id->chars);
        peer->no_world.reason = RAIL_OK;
    }
    peer->member_index = room->members.count;
    ARRAY_PUSH(&room->members, peer);
    restart_rotation(room->hosted);
    set_waiting(room, peer, true);
}

static void part(Room *room, Peer *peer) {
    peer_unsubscribe(peer);
    set_waiting(room, peer, false);
    peer->hosted = NULL;
    peer->transfer.stage = COPY_NOT_BEGUN;
    Peer *last = room->members.items[--room->members.count];
    room->members.items[peer->member_index] = last;
    last->member_index = peer->member_index;
    restart_rotation(room->hosted);
}

void peer_leave(Worker *worker, Peer *peer, const char *world) {
    part(worker->room, peer);
    peer->leaving = true;
    snprintf(peer->destination, sizeof peer->destination, "%s", world ? world : "");
    ARRAY_PUSH(&worker->leavers, peer);
}

static void send_to(Host *host, Peer *peer, Room *room, Nanos now) {
    peer->room = room;
    ARRAY_PUSH(&room->arrivals, peer);
    agenda_wake(&host->agenda, room, now);
}

void peers_hand_over(Worker *worker) {
    Host *host = worker->host;
    Room *room = worker->room;
    bool closed = room->hosted && room->hosted->closed;
    if (worker->leavers.count == 0 && !closed) return;
    ARRAY_EACH (Peer *, leaver, &worker->leavers) {
        HostedWorld *hosted = worlds_find(&host->worlds, (*leaver)->destination);
        send_to(host, *leaver, hosted ? &hosted->room : &host->lobby, worker->now);
    }
    worker->leavers.count = 0;
    if (closed) {
        ARRAY_EACH (Peer *, late, &room->arrivals) send_to(host, *late, &host->lobby, worker->now);
    }
    uint32_t kept = 0;
    ARRAY_EACH (const Letter, letter, &room->letters) {
        if (letter->peer->room == room) {
            room->letters.items[kept++] = *letter;
        } else {
            ARRAY_PUSH(&letter->peer->room->letters, *letter);
        }
    }
    room->letters.count = kept;
}

/* Coming and going */

Peer *peer_create(Host *host, Link *link) {
    Peer *peer = memory_new(1, sizeof *peer);
    const char *world = link ? link->greeting.world : DEFAULT_WORLD;
    peer->link = link;
    peer->caller.role = link != NULL && host->gate->needs_token ? ROLE_GUEST : ROLE_ADMIN;
    snprintf(peer->world_id, sizeof peer->world_id, "%s", world);
    snprintf(peer->first_world_id, sizeof peer->first_world_id, "%s", world);
    peer->room = &host->lobby;
    ARRAY_PUSH(&host->lobby.arrivals, peer);
    return peer;
}

static void peer_destroy(Host *host, Peer *peer) {
    peer_unsubscribe(peer);
    players_disconnect(&host->players, peer->player);
    for (uint32_t i = peer->queue_start; i < peer->queue.count; i++)
        relay_free_message(host->relay, peer->queue.items[i]);
    ARRAY_FREE(&peer->queue);
    buffer_free(&peer->batch_reply);
    buffer_free(&peer->transfer.image);
    free(peer);
}

void peers_free(Host *host, Room *room) {
    ARRAY_EACH (const Letter, letter, &room->letters) relay_free_mail(host->relay, &letter->mail);
    ARRAY_EACH (Peer *, peer, &room->members) peer_destroy(host, *peer);
    ARRAY_EACH (Peer *, peer, &room->arrivals) peer_destroy(host, *peer);
}

bool peer_identify(Worker *worker, Peer *peer, const Claims *claims, RailError *error) {
    const Options *options = worker->host->options;
    Players *players = &worker->host->players;
    Player *player = NULL;
    if (claims->role != ROLE_ADMIN) {
        player = players_connect(players, claims->player, peer->player, options->player_connections,
                                 worker->now);
        if (player == NULL) {
            return rail_fail(error, RAIL_LIMIT, "", "this player is at the limit of %u connections",
                             options->player_connections);
        }
    }
    players_disconnect(players, peer->player);
    peer->player = player;
    peer->claims = *claims;
    peer->caller = (Caller){
        .role = claims->role,
        .player = peer->claims.player,
        .team = claims->team[0] != '\0' ? peer->claims.team : NULL,
        .methods = &peer->claims.methods,
        .quota = {.track_length = 1000.0 * options->player_track_km,
                  .tracks = options->player_tracks,
                  .stops = options->player_stops,
                  .signals = options->player_signals,
                  .trains = options->player_trains,
                  .bytes = (uint64_t)options->player_memory << 20},
    };
    return true;
}

/* Output */

void peer_dismiss(Worker *worker, Peer *peer, Farewell farewell) {
    if (peer->link != NULL) batch_address(worker->batch, peer->link)->farewell = farewell;
    peer->dismissed = true;
    peer_unsubscribe(peer);
}

void peer_send(Worker *worker, Peer *peer, const char *bytes, size_t length) {
    if (peer->link == NULL || peer->dismissed) return;
    buffer_append(&worker->batch->output, bytes, length);
    buffer_append_text(&worker->batch->output, "\n");
    batch_address(worker->batch, peer->link);
}

void peer_send_buffer(Worker *worker, Peer *peer, Buffer *text) {
    if (text->length < MIB || peer->link == NULL || peer->dismissed) {
        peer_send(worker, peer, text->bytes, text->length);
    } else {
        if (worker->batch->output.length > 0) {
            peer_note_unfinished(worker, peer);
            worker_flush(worker);
        }
        buffer_append_text(text, "\n");
        buffer_swap(&worker->batch->output, text);
        batch_address(worker->batch, peer->link);
    }
    buffer_free(text);
}

typedef struct {
    Worker *worker;
    Peer *peer;
    PublishMode mode;
    bool lost;
} Reader;

static void send_delta(void *context, const char *bytes, size_t length) {
    Reader *reader = context;
    peer_send(reader->worker, reader->peer, bytes, length);
}

static void write_delta(void *context) {
    Reader *reader = context;
    DeltaSink sink = {send_delta, reader};
    reader->lost = !subscriber_publish(reader->peer->subscriber, reader->mode, sink);
}

void peer_publish(Worker *worker, Peer *peer, PublishMode mode) {
    if (peer->subscriber == NULL) return;
    Reader reader = {worker, peer, mode, false};
    if (hosted_attempt(worker, peer->hosted, "a delta", write_delta, &reader) && reader.lost)
        peer_dismiss(worker, peer, FAREWELL_TOO_SLOW);
}

Nanos peer_may_be_sent_news_at(Worker *worker, const Peer *peer) {
    if (peer->link->unsent >= UNSENT_BYTES_TO_THIN || awaits_state(peer))
        return worker->now + SLOW_READER_RETRY;
    if (peer->player == NULL) return 0;
    return player_rested_at(&worker->host->players, peer->player, TIME_KEPT_FOR_REQUESTS,
                            worker->now);
}

/* Mail */

void peer_post(Host *host, Peer *peer, Mail mail, Nanos now) {
    ARRAY_PUSH(&peer->room->letters, (Letter){peer, mail});
    agenda_wake(&host->agenda, peer->room, now);
}

static void greet(Worker *worker, Peer *peer) {
    const Greeting *greeting = &peer->link->greeting;
    RailError error;
    if (greeting->has_claims && !peer_identify(worker, peer, &greeting->claims, &error)) {
        peer_dismiss(worker, peer, FAREWELL_FULL);
    }
}

/* A client may send commands and close at once, so those that are queued are still run. */
static void release(Worker *worker, Peer *peer) {
    if (peer->link != NULL) batch_address(worker->batch, peer->link)->released = true;
    peer->link = NULL;
    peer->closed = true;
    peer_unsubscribe(peer);
}

static void take_letter(Worker *worker, Peer *peer, const Mail *mail) {
    if (mail->kind == MAIL_OPENED) {
        greet(worker, peer);
    } else if (mail->kind == MAIL_CLOSED) {
        release(worker, peer);
    } else {
        if (peer->player) player_charge(&worker->host->players, peer->player, mail->parse_time);
        ARRAY_PUSH(&peer->queue, mail->message);
    }
    set_waiting(worker->room, peer, true);
}

void peers_take_letters(Worker *worker) {
    ARRAY_EACH (Peer *, peer, &worker->arrivals) join(worker->room, *peer);
    ARRAY_EACH (const Letter, letter, &worker->letters)
        take_letter(worker, letter->peer, &letter->mail);
    worker->arrivals.count = worker->letters.count = 0;
}

/* Slices */

static bool has_work(const Peer *peer) {
    /* Closing the connection is how a long `step` is called off. */
    bool called_off = peer->stepping && peer->closed;
    return peer->queue_start < peer->queue.count && !peer->dismissed && !called_off;
}

static void finish_message(Worker *worker, Peer *peer) {
    Message *message = peer->queue.items[peer->queue_start++];
    if (peer->link != NULL) {
        Delivery *delivery = batch_address(worker->batch, peer->link);
        delivery->answered++;
        delivery->answered_cost += message != NULL ? message->cost : 0;
    }
    relay_free_message(worker->host->relay, message);
    if (peer->queue_start * 2 < peer->queue.count) return;
    peer->queue.count -= peer->queue_start;
    memmove(peer->queue.items, peer->queue.items + peer->queue_start,
            peer->queue.count * sizeof *peer->queue.items);
    peer->queue_start = 0;
}

static bool answer_metrics(Worker *worker, Peer *peer) {
    peer->deferred = !metrics_await_census(worker, &peer->census_ends);
    if (!peer->deferred && peer->link != NULL) metrics_write(worker, &worker->batch->output);
    return !peer->deferred;
}

static void take_slice(Worker *worker, Peer *peer) {
    Nanos started = worker->now;
    do {
        const Message *message = peer->queue.items[peer->queue_start];
        if (message ? peer_work_on(worker, peer, message) : answer_metrics(worker, peer))
            finish_message(worker, peer);
    } while (!worker_slice_is_over(worker) && has_work(peer) && !peer->deferred &&
             !worker_is_congested(worker));
    peer_note_unfinished(worker, peer);
    worker->batch->hurried |= peer->served_at == 0 || started - peer->served_at < HURRIED_WITHIN;
    peer->served_at = worker->now;
    if (peer->player) player_charge(&worker->host->players, peer->player, worker->now - started);
}

/* Not after `worker->now` if it may go at once. */
static Nanos may_go_at(Worker *worker, Peer *peer) {
    if (worker->host->stopping || peer->stepping || peer->removing || awaits_state(peer)) return 0;
    if (peer->link != NULL && peer->link->unsent >= UNSENT_BYTES_TO_WAIT) {
        return worker->now + SLOW_READER_RETRY;
    }
    return peer->player ? player_rested_at(&worker->host->players, peer->player, 0, worker->now)
                        : 0;
}

/* Edits and other states could not run while a state was written. If its end left the round to go
 * on, the next state would begin before those at the head of the list had a turn, and so for ever.
 */
static void skip_rest_of_round(Room *room, uint32_t left) {
    for (; left > 0; left--) {
        Peer *peer = TAILQ_FIRST(&room->waiting);
        set_waiting(room, peer, false);
        set_waiting(room, peer, true);
    }
}

Nanos peers_serve(Worker *worker) {
    Room *room = worker->room;
    Nanos wake_at = NEVER;
    for (uint32_t contenders = room->waiting_count, i = 0; i < contenders; i++) {
        if (worker_is_congested(worker)) return worker->now + CONGESTION_RETRY;
        Peer *peer = TAILQ_FIRST(&room->waiting);
        /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): a peer leaves the list before it is freed */
        set_waiting(room, peer, false);
        worker_begin_slice(worker, contenders);
        Nanos go_at = may_go_at(worker, peer);
        bool goes = go_at <= worker->now, was_reading = awaits_state(peer);
        peer->deferred = false;
        if (goes && has_work(peer)) take_slice(worker, peer);
        if (was_reading && !awaits_state(peer)) {
            skip_rest_of_round(room, contenders - 1 - i);
            contenders = 0;
            wake_at = worker->now;
        }
        if (peer->leaving) continue;

        if (has_work(peer) && (goes || !peer->closed)) {
            set_waiting(room, peer, true);
            wake_at = sooner(wake_at, peer->deferred ? worker->now + OTHER_ROOM_RETRY : go_at);
        } else if (peer->closed) {
            part(room, peer);
            peer_destroy(worker->host, peer);
        }
    }
    return wake_at;
}
