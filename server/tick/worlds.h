/* The worlds of this process, each with its clock and its clients. */
#pragma once

#include "protocol/service.h"
#include "server/link.h"
#include "server/store/keeper.h"
#include "server/tick/clock.h"

typedef struct Host Host;

typedef struct HostedWorld {
    Text *id;
    World *world;
    Service *service;
    Clock clock;
    Logbook logbook;
    Nanos wake_at; /* when it next wants a turn */

    /* Changes go out to the members in rotation, over as many turns as that takes. */
    ARRAY(Peer *) members;
    uint32_t next_member;
    uint32_t owed_news; /* how many, from `next_member` on, have not had the latest change */
    uint32_t owed_tick; /* how many of those have not had the latest tick */
    Nanos retry_at;     /* for members that were too far behind; else NEVER */
} HostedWorld;

typedef struct {
    ARRAY(HostedWorld *) all; /* oldest first */
    Names by_id;
    Nanos wake_at; /* no world's is sooner */
    uint32_t rotation;
} Worlds;

static inline uint32_t hosted_track_count(const HostedWorld *hosted) {
    return world_count(hosted->world, KIND_TRACK);
}

/* worlds.c */

/* NULL if there is none. */
HostedWorld *worlds_find(const Worlds *worlds, const char *id);
/* The same, with RAIL_NOT_FOUND. */
HostedWorld *worlds_require(const Worlds *worlds, const char *id, RailError *error);
/* Takes the world. The id must be free. */
HostedWorld *worlds_add(Host *host, const char *id, World *world, bool paused);
/* Tells its members, who stay connected but are then in no world. */
void worlds_remove(Host *host, HostedWorld *hosted);
/* The peers must have been freed. */
void worlds_free(Worlds *worlds);

/* Takes the world, and destroys the one that it had. Subscribers start afresh. Set its clock next.
 */
void hosted_replace(Host *host, HostedWorld *hosted, World *world);
void hosted_join(HostedWorld *hosted, Peer *peer);
/* Ends its subscription too. Does nothing if it is in no world. */
void hosted_leave(Peer *peer);
void hosted_set_clock(Host *host, HostedWorld *hosted, bool paused, double speed);

/* running.c */

/* Gives each world that is due a turn. Returns when the next one will be. */
Nanos worlds_run(Host *host);
/* Call after an edit, so that the members hear of it and the world wakes. */
void hosted_touch(Host *host, HostedWorld *hosted);
/* A world in which nothing moves is left to fall a little behind. Call before showing its tick. */
void hosted_catch_up(Host *host, HostedWorld *hosted);
/* Runs and publishes ticks, counting `*ticks` down, until the turn is over. True when done. */
bool hosted_step(Host *host, HostedWorld *hosted, uint64_t *ticks);
