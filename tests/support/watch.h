/* Checks the rules of motion and of clearance from geometry alone. It knows nothing of zones,
 * claims or bookings, so it can tell when those are wrong. */
#pragma once

#include "core/world_state.h"

typedef struct {
    uint64_t serial; /* 0 for a train that has not been seen */
    double speed, odometer;
    ARRAY(Point) bogies;
    bool moved; /* since clearance was last checked */
    /* It has been uncoupled, or is coupling, and has not yet been seen clear of all others. */
    bool may_touch, touches;
} Sighting;

/* A zeroed one is ready. */
typedef struct {
    ARRAY(Sighting) trains;
    ARRAY(Point) points;
    uint64_t tick, last_event;
    uint32_t clearance_every; /* ticks; 0 for every one */
    bool allow_own_tail;
    Buffer complaint;
} Watch;

/* Call after every tick and every edit. NULL, or what is wrong. */
const char *watch_check(Watch *watch, const World *world);
/* For a train whose cars have been changed. */
void watch_forget(Watch *watch, TrainId id);
void watch_free(Watch *watch);
