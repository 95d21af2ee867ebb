#include "server/store/make_way.h"

#include <math.h>

#include "core/world_state.h"
#include "protocol/service.h"

/* Room is tried at this spacing, and at no more than this many places on a track. */
#define SEARCH_STEP 1.0
#define MAX_PLACES_A_TRACK 2000.0

/* A train that is off the rails. */
typedef struct {
    Thing thing;
    Consist consist;
    Performance performance;
    Traction traction;
    Schedule schedule;
    uint32_t order;
    bool driven;
    Drive drive;
    Point place;
} Lifted;

typedef ARRAY(Lifted) LiftedTrains;

/* The train will be back, so no client should hear that it was removed. */
static void remove_quietly(World *world, TrainId id) {
    Events kept = world->railway.events;
    world->railway.events = (Events){0};
    world_remove_train(world, id);
    events_free(&world->railway.events);
    world->railway.events = kept;
}

static Lifted lift(World *world, TrainId id) {
    const Train *train = railway_train(&world->railway, id);
    const Schedule *schedule = &train->orders.schedule;
    Place head = train_head(train);
    Lifted lifted = {
        .thing = {text_share(train->thing.id), text_share(train->thing.owner),
                  text_share(train->thing.meta), train->thing.serial},
        .consist = consist_make(train->stock.consist.cars.items, train->stock.consist.cars.count),
        .performance = train->stock.performance,
        .traction = traction_copy(&train->stock.traction),
        .schedule = schedule_make(schedule->orders.items, schedule->orders.count, schedule->repeat),
        .order = train->orders.current < schedule->orders.count ? train->orders.current : 0,
        .driven = train_is_driven(train),
        .drive = train->orders.drive,
        .place = track_point(network_track(&world->railway.network, head.track), head.at),
    };
    remove_quietly(world, id);
    return lifted;
}

static void lifted_free(Lifted *lifted) {
    thing_free(&lifted->thing);
    consist_free(&lifted->consist);
    ARRAY_FREE(&lifted->traction.force);
    schedule_free(&lifted->schedule);
}

static const char *chars_of(const Text *text) {
    return text ? text->chars : NULL;
}

static bool put_at(World *world, const Lifted *lifted, Place nose, TrainId *id) {
    const Thing *thing = &lifted->thing;
    TrainDef def = {.label = {thing->id->chars, chars_of(thing->owner), chars_of(thing->meta)},
                    .cars = lifted->consist.cars.items,
                    .car_count = lifted->consist.cars.count,
                    .performance = lifted->performance,
                    .traction = lifted->traction.mass > 0 ? &lifted->traction : NULL,
                    .stop = NO_ID,
                    .nose = nose};
    RailError error;
    return world_add_train(world, &def, id, &error);
}

static bool give_orders(World *world, const Lifted *lifted, TrainId id, RailError *error) {
    const Schedule *schedule = &lifted->schedule;
    ScheduleDef def = {.orders = schedule->orders.items,
                       .order_count = schedule->orders.count,
                       .repeat = schedule->repeat,
                       .first_order = lifted->order,
                       .unchecked = true};
    if (lifted->driven) return world_drive(world, id, lifted->drive, error);
    return def.order_count == 0 || world_set_schedule(world, id, &def, error);
}

/* Trains go as near to the track's start as they fit, which leaves most room for others. With a
 * `record`, only a place at which it then applies will do. */
static bool put_on_track(World *world, const Lifted *lifted, TrackId track, const JsonSlice *record,
                         TrainId *id) {
    double length = network_track(&world->railway.network, track)->length;
    uint32_t places = (uint32_t)fmin(ceil(length / SEARCH_STEP), MAX_PLACES_A_TRACK);
    for (uint32_t i = 1; i <= places; i++) {
        Place nose = {track, FORWARD, i == places ? length : length * i / places};
        if (!put_at(world, lifted, nose, id)) continue;
        RailError error;
        if (!record || journal_replay_named(world, record->bytes, record->length, &error))
            return true;
        remove_quietly(world, *id);
    }
    return false;
}

static void queue_tracks_by_distance(const Network *network, Point from, Heap *nearest) {
    for (TrackId id = 0; id < network->tracks.count; id++) {
        const Track *track = network_track(network, id);
        if (track->thing.id == NULL) continue;
        Point middle = track_point(track, track->length / 2);
        double reach = hypot(middle.x - from.x, middle.y - from.y) - track->length / 2;
        heap_push(nearest, reach, id);
    }
}

static bool put_back(World *world, const Lifted *lifted, const JsonSlice *record,
                     RailError *error) {
    Heap nearest = {0};
    queue_tracks_by_distance(&world->railway.network, lifted->place, &nearest);
    TrainId id = NO_ID;
    bool placed = false;
    while (!placed && nearest.count > 0) {
        placed = put_on_track(world, lifted, heap_pop(&nearest).value, record, &id);
    }
    ARRAY_FREE(&nearest);
    return placed ? give_orders(world, lifted, id, error)
                  : rail_fail(error, RAIL_DOES_NOT_FIT, "",
                              "there is no room left for train \"%s\"", lifted->thing.id->chars);
}

static bool put_all_back(World *world, LiftedTrains *trains, RailError *error) {
    while (trains->count > 0 && put_back(world, &ARRAY_LAST(trains), NULL, error)) {
        lifted_free(&trains->items[--trains->count]);
    }
    return trains->count == 0;
}

static int shortest_first(const void *a, const void *b) {
    const Lifted *left = a, *right = b;
    double difference = left->consist.length - right->consist.length;
    if (difference != 0) return difference < 0 ? -1 : 1;
    return left->thing.serial < right->thing.serial ? -1 : 1;
}

/* For when the gaps between trains are each too short: packs them all again, the longest first. */
static bool repack(World *world, LiftedTrains *trains, RailError *error) {
    for (TrainId id = 0; id < world->railway.trains.count; id++) {
        if (railway_train(&world->railway, id)->thing.id) ARRAY_PUSH(trains, lift(world, id));
    }
    ARRAY_SORT(trains, shortest_first);
    return put_all_back(world, trains, error);
}

/* For a change to a train, such as more cars, that does not fit where it now is. */
static bool move_and_change(World *world, TrainId id, JsonSlice record, RailError *error) {
    Lifted lifted = lift(world, id);
    bool changed = put_back(world, &lifted, &record, error);
    lifted_free(&lifted);
    return changed;
}

static bool force(World *world, JsonSlice record, const cJSON *json, LiftedTrains *lifted,
                  RailError *error) {
    const Registry *trains = &world->railway.train_registry;
    const char *method = cJSON_GetStringValue(json_member(json, "method"));
    const char *name = cJSON_GetStringValue(json_member(json_member(json, "params"), "train"));
    TrainId subject = name ? registry_find(trains, name) : NO_ID;
    while (error->reason == RAIL_OCCUPIED) {
        TrainId in_the_way = registry_find(trains, error->train);
        if (in_the_way == NO_ID || in_the_way == subject) break;
        ARRAY_PUSH(lifted, lift(world, in_the_way));
        if (journal_replay_named(world, record.bytes, record.length, error)) return true;
    }
    if (subject == NO_ID || method == NULL) return false;
    if (strcmp(method, "set_train") == 0) return move_and_change(world, subject, record, error);
    /* These only steer a train from where it was, and leave nothing that could be missed. */
    return strcmp(method, "release") == 0 || strcmp(method, "skip_order") == 0 ||
           strcmp(method, "drive") == 0;
}

bool make_way_for(World *world, JsonSlice record, RailError *error) {
    JsonFault fault;
    cJSON *json = json_parse(record.bytes, record.length, JSON_TRUSTED, &fault);
    LiftedTrains lifted = {0};
    bool applied = force(world, record, json, &lifted, error) &&
                   (put_all_back(world, &lifted, error) || repack(world, &lifted, error));
    ARRAY_EACH (Lifted, train, &lifted) lifted_free(train);
    ARRAY_FREE(&lifted);
    cJSON_Delete(json);
    return applied;
}
