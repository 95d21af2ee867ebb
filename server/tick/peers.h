/* Clients as the tick threads see them: who each is, where, and what it has asked for. A peer
 * belongs to the thread that holds its room. */
#pragma once

#include "server/tick/host.h"
#include "server/tick/transfer.h"

struct Peer {
    Room *room; /* where its mail goes; under the host's lock */

    Link *link; /* NULL once its connection has closed, and for a script */
    TAILQ_ENTRY(Peer) in_waiting;
    uint32_t member_index;
    bool waiting;   /* for a slice */
    bool closed;    /* it goes once its queue has been run */
    bool dismissed; /* its connection is being closed, and nothing more of it is run */
    bool leaving;   /* for `destination`, with the next flush */
    char destination[MAX_ID_BYTES + 1]; /* empty for the lobby */

    Claims claims;
    Caller caller;  /* its texts point into `claims` */
    Player *player; /* NULL for an admin or a guest */
    uint32_t guest_requests;

    char world_id[MAX_ID_BYTES + 1];
    char first_world_id[MAX_ID_BYTES + 1]; /* where a `hello` that names no world goes */
    HostedWorld *hosted;                   /* NULL in the lobby */
    RailError no_world; /* why it cannot go to `world_id`; RAIL_OK until that is known */
    Subscriber *subscriber;

    ARRAY(Message *) queue; /* NULL asks for the metrics */
    uint32_t queue_start;
    Nanos served_at;        /* when its last slice ended; 0 before its first */
    uint32_t request_index; /* in the first message of the queue */
    Buffer batch_reply;     /* to that message so far, if it is a batch */
    bool batch_spans_flushes;
    uint64_t failures_before; /* of the store, when the first part of this message's work went */
    bool halt_on_error, halted;

    /* Of the request that it is in. One that cannot finish in a slice is run again. */
    bool admitted;
    bool deferred;   /* it has just found that it must wait for another room */
    bool continuing; /* it has just done a part, and wants to do more */
    bool replied;    /* it has written its own reply */
    bool stepping, step_undone;
    uint64_t ticks_left;
    uint64_t removing; /* the serial of a world */
    Nanos census_ends;
    ImageTransfer transfer;
};

/* Under the host's lock */

/* A guest or an admin, by whether the server needs tokens, on its way to the lobby. `link` may be
 * NULL. */
Peer *peer_create(Host *host, Link *link);
void peer_post(Host *host, Peer *peer, Mail mail, Nanos now);
/* Moves the worker's leavers, and the mail that they have had meanwhile, to their new rooms. */
void peers_hand_over(Worker *worker);

/* For the thread that holds the room */

/* Lets in those who have arrived, and queues what the room's members have sent. */
void peers_take_letters(Worker *worker);
/* Gives each member that has requests a slice. Returns when the next is wanted. */
Nanos peers_serve(Worker *worker);
/* Ends its subscription and sends it to that world, or with NULL to the lobby. If the world has
 * gone by then, it comes to the lobby. The request that it is in is run again there. */
void peer_leave(Worker *worker, Peer *peer, const char *world);
/* For a peer that is sent nothing more of its world. */
void peer_unsubscribe(Peer *peer);
/* Refuses if the player has too many connections. */
bool peer_identify(Worker *worker, Peer *peer, const Claims *claims, RailError *error);
void peer_dismiss(Worker *worker, Peer *peer, Farewell farewell);

/* One message, with no newline. */
void peer_send(Worker *worker, Peer *peer, const char *bytes, size_t length);
/* The same, and frees the text. A large one is not copied, since that would hold up a tick. */
void peer_send_buffer(Worker *worker, Peer *peer, Buffer *text);
/* Does nothing if it has no subscription. Dismisses it if it has missed events. A fault sets its
 * world aside. */
void peer_publish(Worker *worker, Peer *peer, PublishMode mode);
/* After `worker->now` while its deltas are thinned: it is behind with its reading, or its player
 * has had their share of time. It must have a subscription. */
Nanos peer_may_be_sent_news_at(Worker *worker, const Peer *peer);

/* When no thread runs any more. */
void peers_free(Host *host, Room *room);
