/* The worlds of this process, each with its clock and its room. */
#pragma once

#include "protocol/service.h"
#include "protocol/state/state_writer.h"
#include "server/store/logbook.h"
#include "server/tick/clock.h"
#include "server/tick/metrics.h"
#include "server/tick/room.h"

typedef struct Host Host;

/* What other threads may know of a world: how it was when its latest batch went. */
typedef struct {
    uint64_t tick;
    uint32_t tick_rate, tracks, trains;
    bool paused;
    double speed;
    Handover handover;
    char *damage; /* why it is set aside, or NULL */
} WorldSummary;

/* See state_reply.h. */
typedef struct {
    Peer *reader; /* NULL if none is under way */
    StateWriter writer;
    Buffer text;
} StateReply;

struct HostedWorld {
    Text *id;        /* never changes, and is never shared */
    uint64_t serial; /* tells it from an earlier world of that id */
    Room room;
    atomic_bool removal_wanted, census_wanted;

    /* Under the host's lock. */
    WorldSummary summary;
    Census census;

    /* For the thread that holds the room. */
    World *world; /* an empty one if it is set aside */
    Service *service;
    Clock clock;
    Logbook logbook;
    StateReply state_reply;
    char *damage; /* why it is set aside; then nothing is written over what is stored */
    bool frozen;  /* its clock is stopped because it must not change */
    bool paused_before_freeze;
    bool finished;            /* it has been stored for the last time */
    bool closed;              /* it goes when this turn ends */
    uint64_t storage_changes; /* of the relay's, that it has followed */
    Nanos recorder_paid_until;
    WorldCounters counters_before; /* of the worlds that it has replaced */

    /* Changes go out to the members in rotation, over as many slices as that takes. */
    uint32_t next_member;
    uint32_t owed;       /* how many, from `next_member` on, this rotation has yet to reach */
    bool owes_tick;      /* it carries a tick, and the next tick waits for it */
    Nanos rotation_time; /* that it has taken so far */
    bool edited;         /* since it began, so another must follow */
    Nanos quiet_until;   /* but not before this, unless a tick comes */
    Nanos retry_at;      /* for members that were passed over; else NEVER */
};

typedef struct {
    ARRAY(HostedWorld *) all; /* oldest first */
    Names by_id;
    uint64_t last_serial;
    _Atomic uint32_t count; /* for threads that do not hold the lock */
} Worlds;

/* Under the host's lock */

/* NULL if there is none. */
HostedWorld *worlds_find(const Worlds *worlds, const char *id);
/* The same, with RAIL_NOT_FOUND. */
HostedWorld *worlds_require(const Worlds *worlds, const char *id, RailError *error);
/* Takes the world. The id must be free. */
HostedWorld *worlds_add(Host *host, const char *id, World *world, bool paused);
/* Frees the id of a world that is closed. */
void worlds_unlist(Host *host, HostedWorld *hosted);
/* For the thread that holds the room. */
void hosted_summarize(HostedWorld *hosted);

/* For the thread that holds the room */

WorldSummary hosted_summary(const HostedWorld *hosted);
/* Takes the world, and destroys the one that it had. Subscribers start afresh. Set its clock next.
 */
void hosted_replace(HostedWorld *hosted, World *world);
/* The same, but the world that it had is half changed, so its memory is given up. */
void hosted_abandon(HostedWorld *hosted, World *world);
/* Replaces it with a world that a client has put in its place, which is then stored. */
void hosted_install(Worker *worker, HostedWorld *hosted, World *world, StoredClock clock);
/* Closes it and deletes what is stored of it, if it may still be removed. */
void hosted_remove(Worker *worker, HostedWorld *hosted);
/* Tells its members, who stay connected and go to the lobby. */
void hosted_close(Worker *worker, HostedWorld *hosted);
/* NULL clears it. Otherwise its subscribers are told, and are sent nothing more. */
void hosted_set_damage(Worker *worker, HostedWorld *hosted, const char *damage);
/* Call after an edit, so that the members hear of it. */
void hosted_touch(HostedWorld *hosted);

/* Their peers must have left or been freed. */
void hosted_destroy(HostedWorld *hosted);
void worlds_free(Worlds *worlds);
