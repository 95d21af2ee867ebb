/* What the server keeps for a world and for a connection, where there is one of each. */
#pragma once

#include "library/cars.h"
#include "library/outbox.h"
#include "library/plain_locale.h"
#include "protocol/image_transfer.h"
#include "protocol/service.h"

struct SbWorld {
    World *world;
    Service *service;
    StoredClock clock;
    double owed_ticks; /* under 1 between calls */

    Subscriber *subscriber;
    uint64_t published_seq; /* of the latest event when it was last sent a delta */
    bool halt_on_error, halted;
    ImageTransfer transfer;
    Outcome outcome;
    Outbox outbox;

    CarHistory history;
    Buffer saved;
    RailError load_error;
    PlainLocale *locale;
};

/* Takes the world, in place of any before it. */
void session_set_world(SbWorld *session, World *world, StoredClock clock);
void session_set_clock(SbWorld *session, StoredClock clock);
bool session_load(SbWorld *session, const Buffer *image, RailError *error);
/* Runs the ticks, and publishes after each. */
void session_run(SbWorld *session, uint64_t ticks);
void session_publish(SbWorld *session, PublishMode mode);
void session_free(SbWorld *session);
