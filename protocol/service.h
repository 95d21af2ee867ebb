/* A world as clients see it: it runs their requests, counts what each owner has, and keeps their
 * subscriptions. All of it belongs to the world's thread. */
#pragma once

#include "core/world.h"
#include "protocol/message.h"

typedef struct Service Service;
typedef struct Subscriber Subscriber;

/* Borrows the world. While it does, edit the world only through service_run; step it freely. */
Service *service_create(World *world);
/* Its subscribers must have been freed or moved. */
void service_destroy(Service *service);
/* Tells it the clock to show to clients. It starts as running at speed 1. */
void service_set_clock(Service *service, bool paused, double speed);

/* Reuse one from call to call. A zeroed one is ready. */
typedef struct {
    bool ok;
    Failure failure; /* unless ok */
    Buffer result;   /* if ok */
    bool changed;    /* the world was edited */
    /* If changed: one line of JSON, for journal_replay. */
    Buffer record;
    bool publish; /* publish to the caller with PUBLISH_ALL before the reply */
} Outcome;

/* Runs one tick of a world that is not still. */
void service_step(Service *service);

/* Runs an admitted request whose method has a `run`. `subscriber` is where the connection keeps its
 * subscription, at first NULL; pass NULL itself for a transport that cannot carry deltas. */
void service_run(Service *service, const Request *request, const Caller *caller,
                 Subscriber **subscriber, Outcome *outcome);
void reply_outcome(Buffer *out, const Request *request, const Outcome *outcome);
void outcome_free(Outcome *outcome);

/* Applies a record to a world that has no service, on any thread, free of permissions, quotas and
 * limits on counts. It checks the record as it would a request, and clears `changes`. */
bool journal_replay(World *world, const char *text, size_t length, RailError *error);

/* The same for a world whose trains are not where they were when the record was written. New things
 * get the ids that were made up at first, and trains in the way are moved: see world_force. */
bool journal_force(World *world, const char *text, size_t length, RailError *error);

typedef enum {
    /* After every tick, and after edits and changes of the clock: what `every` lets through. It
     * costs almost nothing when there is nothing to send. Leave it out while the reader is behind;
     * the next delta is built from the state as it then is. */
    PUBLISH_DUE,
    /* Before the reply to `step`, `set_clock` and an outcome that asks for it: everything. */
    PUBLISH_ALL,
} PublishMode;

/* Takes each notification, with no newline. The bytes last only for the call. */
typedef struct {
    void (*send)(void *context, const char *bytes, size_t length);
    void *context;
} DeltaSink;

/* Does the part of publishing that all of a world's subscribers share, so that it can be timed
 * apart. subscriber_publish does it too if need be. */
void subscriber_prepare(Subscriber *subscriber);
/* False, with nothing sent, if the subscriber is lost. */
bool subscriber_publish(Subscriber *subscriber, PublishMode mode, DeltaSink sink);
/* Events that it has yet to be sent are no longer kept, so its connection must be closed. */
bool subscriber_is_lost(const Subscriber *subscriber);
/* For a world that was replaced: the next delta has `reset`, and events go on from now. */
void subscriber_move(Subscriber *subscriber, Service *service);
/* Takes NULL too. */
void subscriber_free(Subscriber *subscriber);
