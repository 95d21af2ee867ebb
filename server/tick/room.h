/* A room is what one tick thread works on at a time: a world with its clients, or the lobby, where
 * clients are until they need a world. */
#pragma once

#include <sys/queue.h>

#include "server/relay.h"

typedef struct HostedWorld HostedWorld;

/* Mail that has been matched to its client. */
typedef struct {
    Peer *peer;
    Mail mail;
} Letter;

typedef ARRAY(Letter) Letters;
typedef ARRAY(Peer *) PeerArray;
typedef TAILQ_HEAD(PeerList, Peer) PeerList;

typedef struct {
    HostedWorld *hosted; /* NULL for the lobby */

    /* For the thread that holds the room. */
    PeerArray members;
    PeerList waiting; /* the members that have requests */
    uint32_t waiting_count;

    /* Under the host's lock. */
    PeerArray arrivals;
    Letters letters;
    bool held;
    Nanos wake_at;         /* when it next wants a turn, or NEVER */
    uint32_t agenda_index; /* while it wants one and is not held */
} Room;

/* The rooms that want a turn, as a binary heap by `wake_at`. Under the host's lock. */
typedef struct {
    ARRAY(Room *) heap;
    uint32_t held_count;
} Agenda;

void room_init(Room *room, HostedWorld *hosted);
/* Frees its lists, but not the peers or messages in them. */
void room_free(Room *room);

/* Gives the room a turn no later than that, or when its present turn ends. */
void agenda_wake(Agenda *agenda, Room *room, Nanos at);
Nanos agenda_next(const Agenda *agenda);
/* How many rooms are due, counting no further than `most`. */
uint32_t agenda_count_due(const Agenda *agenda, Nanos now, uint32_t most);
/* The room that has been due for longest, which the caller then holds; or NULL. */
Room *agenda_take(Agenda *agenda, Nanos now);
/* For a room that is new, or has been taken off the agenda. */
void agenda_hold(Agenda *agenda, Room *room);
/* A room that wants to go on at once goes behind those that are due already. */
void agenda_release(Agenda *agenda, Room *room, Nanos wake_at, Nanos now);
/* Releases a room that will have no more turns. */
void agenda_retire(Agenda *agenda);
