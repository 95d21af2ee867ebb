#include "library/session.h"

#include "core/base/limits.h"

/* With this much unread, the caller is sent only the deltas that keep its events from being lost.
 * With the most, it is sent none. */
enum { BEHIND_BYTES = 16 << 20, MOST_UNREAD_BYTES = 256 << 20 };

void session_set_clock(SbWorld *session, StoredClock clock) {
    session->clock = clock;
    session->owed_ticks = 0;
    service_set_clock(session->service, clock.paused, clock.speed);
    car_history_forget(&session->history);
}

void session_set_world(SbWorld *session, World *world, StoredClock clock) {
    Service *service = service_create(world);
    if (session->subscriber != NULL) subscriber_move(session->subscriber, service);
    service_destroy(session->service);
    if (session->world != NULL) world_destroy(session->world);
    session->world = world;
    session->service = service;
    session->published_seq = world_events(world)->last_seq;
    session_set_clock(session, clock);
}

bool session_load(SbWorld *session, const Buffer *image, RailError *error) {
    ImageReport report;
    World *world = image_load(image, &report, error);
    if (world == NULL) return false;
    report.clock.paused |= session->clock.paused;
    session_set_world(session, world, report.clock);
    return true;
}

static void post_delta(void *outbox, const char *bytes, size_t length) {
    outbox_post(outbox, bytes, length);
}

void session_publish(SbWorld *session, PublishMode mode) {
    if (session->subscriber == NULL) return;
    uint64_t seq = world_events(session->world)->last_seq;
    size_t unread = outbox_unread(&session->outbox);
    bool events_can_wait = seq - session->published_seq < MAX_EVENTS_KEPT / 2;
    if (mode == PUBLISH_DUE && unread > (events_can_wait ? BEHIND_BYTES : MOST_UNREAD_BYTES))
        return;
    session->published_seq = seq;
    if (subscriber_is_lost(session->subscriber))
        subscriber_move(session->subscriber, session->service);
    subscriber_publish(session->subscriber, mode, (DeltaSink){post_delta, &session->outbox});
}

void session_run(SbWorld *session, uint64_t ticks) {
    while (ticks > 0) {
        if (world_is_still(session->world)) {
            world_skip(session->world, ticks);
            ticks = 0;
        } else {
            service_step(session->service);
            ticks--;
        }
        session_publish(session, PUBLISH_DUE);
    }
}

void session_free(SbWorld *session) {
    subscriber_free(session->subscriber);
    service_destroy(session->service);
    world_destroy(session->world);
    buffer_free(&session->transfer.image);
    outcome_free(&session->outcome);
    outbox_free(&session->outbox);
    car_history_free(&session->history);
    buffer_free(&session->saved);
    plain_locale_destroy(session->locale);
}
