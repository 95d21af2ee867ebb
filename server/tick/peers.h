/* Clients as the tick thread sees them: who each is, where, and what it has asked for. */
#pragma once

#include <sys/queue.h>

#include "server/limits.h"
#include "server/relay.h"
#include "server/store/transfer.h"
#include "server/tick/players.h"
#include "server/tick/worlds.h"

struct Peer {
    Link *link; /* NULL once its connection has closed, and for a script */
    TAILQ_ENTRY(Peer) in_all, in_waiting;
    bool waiting;   /* for a turn */
    bool dismissed; /* its connection is being closed, and nothing more of it is run */

    Claims claims;
    Caller actor;   /* its texts point into `claims` */
    Player *player; /* NULL for an admin or a guest */
    uint32_t guest_requests;

    char world_id[MAX_ID_BYTES + 1];
    char first_world_id[MAX_ID_BYTES + 1]; /* where a `hello` that names no world goes */
    HostedWorld *hosted;                   /* NULL if that world is not here */
    RailError no_world;                    /* why not */
    uint32_t member_index;
    Subscriber *subscriber;

    ARRAY(Message *) queue; /* NULL asks for the metrics */
    uint32_t queue_start;
    uint32_t request_index; /* in the first message of the queue */
    Buffer batch_reply;     /* to that message so far, if it is a batch */
    bool stepping;          /* that request is a `step` that has begun */
    uint64_t ticks_left;
    bool halt_on_error, halted;
    Transfer transfer;
};

typedef TAILQ_HEAD(PeerList, Peer) PeerList;

typedef struct {
    PeerList all, waiting;
    uint32_t waiting_count;
} Peers;

/* peers.c */

void peers_init(Peers *peers);
/* Leaves their links alone, which the I/O thread may still be using. */
void peers_free(Host *host);
void peers_take_mail(Host *host, const Mail *mail);
/* Gives each peer that has requests a turn. Returns when the next turn is wanted. */
Nanos peers_serve(Host *host);

/* A guest or an admin in that world, by whether the server needs tokens. `link` may be NULL. */
Peer *peer_create(Host *host, Link *link, const char *world);
void peer_destroy(Host *host, Peer *peer);
/* Refuses if the player has too many connections. */
bool peer_identify(Host *host, Peer *peer, const Claims *claims, RailError *error);
void peer_dismiss(Host *host, Peer *peer, Farewell farewell);

/* One message, with no newline. */
void peer_send(Host *host, Peer *peer, const char *bytes, size_t length);
/* Does nothing if it has no subscription. Dismisses it if it has missed events. */
void peer_publish(Host *host, Peer *peer, PublishMode mode);

/* Whether its deltas should be thinned. It must have a subscription. */
static inline bool peer_is_behind(const Peer *peer) {
    return peer->link->unsent >= UNSENT_BYTES_TO_THIN;
}

/* requests.c */

/* Runs a request, or more of one that has begun. False if it needs another turn; else the result
 * is in `host->outcome`. */
bool peer_run_request(Host *host, Peer *peer, const Request *request);
/* Does the next piece of work on a message, and replies when it is all done, which makes it true.
 */
bool peer_work_on(Host *host, Peer *peer, const Message *message);
