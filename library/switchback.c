#include "library/switchback.h"

#include "core/base/limits.h"
#include "library/requests.h"

#define LONGEST_FRAME_SECONDS 1.0
/* Keeps 60 frames of 1/60 s from coming to a hair under 20 ticks. */
#define TICK_ROUNDING 1e-9

SbWorld *sb_open(uint32_t tick_rate, uint64_t seed) {
    if (tick_rate < 1 || tick_rate > MAX_TICK_RATE) return NULL;
    SbWorld *session = memory_new(1, sizeof *session);
    session->locale = plain_locale_create();
    session_set_world(session, world_create(tick_rate, seed), (StoredClock){true, 1});
    return session;
}

void sb_close(SbWorld *world) {
    if (world != NULL) session_free(world);
    free(world);
}

void sb_send(SbWorld *world, const char *json, size_t length) {
    plain_locale_enter(world->locale);
    session_serve(world, json, length);
    plain_locale_leave(world->locale);
}

const char *sb_receive(SbWorld *world, size_t *length) {
    size_t unwanted;
    return outbox_take(&world->outbox, length != NULL ? length : &unwanted);
}

uint32_t sb_advance(SbWorld *world, double seconds) {
    if (world->clock.paused || !(seconds > 0)) return 0;
    double ticks_a_second = world->clock.speed * world_tick_rate(world->world);
    world->owed_ticks += lesser(seconds, LONGEST_FRAME_SECONDS) * ticks_a_second;
    uint32_t ticks = (uint32_t)(world->owed_ticks + TICK_ROUNDING);
    if (ticks == 0) return 0;
    world->owed_ticks = greater(0, world->owed_ticks - ticks);
    plain_locale_enter(world->locale);
    session_run(world, ticks - 1);
    car_history_note(&world->history, world->world);
    session_run(world, 1);
    plain_locale_leave(world->locale);
    return ticks;
}

const void *sb_save(SbWorld *world, size_t *length) {
    world->saved.length = 0;
    image_save(world->world, world->clock, &world->saved);
    *length = world->saved.length;
    return world->saved.bytes;
}

const char *sb_load(SbWorld *world, const void *bytes, size_t length) {
    const Buffer image = {.bytes = (char *)bytes, .length = length};
    plain_locale_enter(world->locale);
    bool loaded = session_load(world, &image, &world->load_error);
    if (loaded) session_publish(world, PUBLISH_ALL);
    plain_locale_leave(world->locale);
    return loaded ? NULL : world->load_error.message;
}

size_t sb_read_cars(SbWorld *world, SbCar *cars, size_t capacity) {
    return cars_read(&world->history, world->world, world->owed_ticks, cars, capacity);
}

const char *sb_train_id(SbWorld *world, uint32_t train) {
    const Thing *thing = world_thing(world->world, KIND_TRAIN, train);
    return thing != NULL ? thing->id->chars : NULL;
}
