/* Prints a seed's railway for `switchback --load`. Its names are made here and need no escapes. */
#include <stdio.h>

#include "tests/simulator/simulator.h"

static const char *direction_name(Direction direction) {
    return direction == FORWARD ? "forward" : "backward";
}

static void show_track(const Track *track) {
    Pose start = track->pieces.items[0].start;
    printf("{\"method\":\"lay_track\",\"params\":{\"id\":\"%s\",\"one_way\":%s,"
           "\"from\":{\"x\":%.17g,\"y\":%.17g,\"heading\":%.17g},\"pieces\":[",
           track->thing.id->chars, track->one_way ? "true" : "false", start.point.x, start.point.y,
           degrees(start.heading));
    ARRAY_EACH (const Piece, piece, &track->pieces) {
        if (piece != track->pieces.items) printf(",");
        if (piece->curvature == 0) {
            printf("{\"length\":%.17g}", piece->shape.length);
        } else {
            printf("{\"radius\":%.17g,\"angle\":%.17g}", piece->shape.radius,
                   piece->shape.angle_deg);
        }
    }
    printf("]}}\n");
}

static void show_train(const World *world, const Train *train) {
    Place head = train_head(train);
    printf("{\"method\":\"add_train\",\"params\":{\"id\":\"%s\",\"cars\":[{\"length\":%g,\"count\":"
           "%u}],"
           "\"track\":\"%s\",\"at\":%.17g,\"direction\":\"%s\",\"max_speed\":%.17g}}\n",
           train->thing.id->chars, CAR_LENGTH, train->stock.consist.cars.count,
           world_track(world, head.track)->thing.id->chars, head.at, direction_name(head.direction),
           train->stock.performance.max_speed);
    printf("{\"method\":\"set_schedule\",\"params\":{\"train\":\"%s\",\"orders\":[",
           train->thing.id->chars);
    ARRAY_EACH (const Order, order, &train->orders.schedule.orders) {
        printf("%s{\"station\":\"%s\",\"dwell\":%g}",
               order == train->orders.schedule.orders.items ? "" : ",", order->target->chars,
               order->dwell);
    }
    printf("]}}\n");
}

void show_script(const World *world) {
    const Railway *railway = &world->railway;
    ARRAY_EACH (const Track, track, &railway->network.tracks) {
        if (track->thing.id) show_track(track);
    }
    ARRAY_EACH (const Stop, stop, &railway->stops.all) {
        printf("{\"method\":\"add_stop\",\"params\":{\"id\":\"%s\",\"track\":\"%s\",\"at\":%.17g,"
               "\"length\":%g,\"station\":\"%s\"}}\n",
               stop->thing.id->chars, world_track(world, stop->track)->thing.id->chars, stop->at,
               stop->length, stop->station->chars);
    }
    ARRAY_EACH (const Train, train, &railway->trains) show_train(world, train);
}

static void show_state(const Run *run, const Train *train) {
    static const char *const statuses[STATUS_COUNT] = {"idle",    "running",  "dwelling",
                                                       "waiting", "no_route", "stalled"};
    const World *world = run->world;
    Place head = train_head(train);
    const Track *track = world_track(world, head.track);
    printf("# %s, %.0f m: %s at %.1f m/s on %s at %.1f of %.1f, %s", train->thing.id->chars,
           train->stock.consist.length, statuses[train->status], train->motion.speed,
           track->thing.id->chars, head.at, track->length, direction_name(head.direction));
    if (train->orders.current < train->orders.schedule.orders.count) {
        printf(", for %s",
               train->orders.schedule.orders.items[train->orders.current].target->chars);
    }
    if (train->id < run->tallies.count) {
        Tally tally = run->tallies.items[train->id];
        printf("; %u arrivals, the last at %.0f s", tally.arrivals,
               (double)tally.last_arrival_tick * world->railway.tick_seconds);
    }
    ARRAY_EACH (const TrainId, other, &train->traffic.waiting_for) {
        const Text *name = world_train(world, *other)->thing.id;
        if (train->status == STATUS_WAITING)
            printf("; waits for %s", name ? name->chars : "nobody");
    }
    printf("\n");
}

void show_trains(const Run *run) {
    ARRAY_EACH (const Train, train, &run->world->railway.trains) {
        if (train->thing.id) show_state(run, train);
    }
}
