/* Forced edits: the trains in an edit's way are lifted, and put back elsewhere once it is made. */
#include "core/edit/trains.h"
#include "core/train/motion.h"

/* Room is tried at this spacing, and at no more than this many places on a track. */
#define SEARCH_STEP 1.0
#define MAX_PLACES_A_TRACK 2000.0

typedef struct {
    Train train; /* a copy */
    Point place;
} Lifted;

typedef ARRAY(Lifted) LiftedTrains;

/* The train will be back, so no client should hear that it was removed. */
static void remove_quietly(World *world, TrainId id) {
    edit_begin(world);
    edit_remove_train(world, id, false);
    edit_finish(world);
}

static Lifted lift(World *world, TrainId id) {
    const Train *train = railway_train(&world->railway, id);
    Lifted lifted = {train_copy(train),
                     network_pose(&world->railway.network, train_head(train)).point};
    remove_quietly(world, id);
    return lifted;
}

static void lifted_free(Lifted *lifted) {
    train_free(&lifted->train);
    thing_free(&lifted->train.thing);
}

static const char *chars_of(const Text *text) {
    return text ? text->chars : NULL;
}

static bool put_at(World *world, const Train *was, Place nose, TrainId *id) {
    const Thing *thing = &was->thing;
    TrainDef def = {.label = {thing->id->chars, chars_of(thing->owner), chars_of(thing->meta)},
                    .cars = was->stock.consist.cars.items,
                    .car_count = was->stock.consist.cars.count,
                    .performance = was->stock.performance,
                    .stop = NO_ID,
                    .nose = nose};
    RailError error;
    if (!world_add_train(world, &def, id, &error)) return false;
    Train *train = railway_train(&world->railway, *id);
    stock_free(&train->stock);
    train->stock = stock_copy(&was->stock);
    motion_carry_over(&train->motion, &was->motion);
    return true;
}

static bool give_orders(World *world, const Train *was, TrainId id, RailError *error) {
    const Schedule *schedule = &was->orders.schedule;
    if (train_is_driven(was)) return world_drive(world, id, was->orders.drive, error);
    ScheduleDef def = {.orders = schedule->orders.items,
                       .order_count = schedule->orders.count,
                       .repeat = schedule->repeat,
                       .first_order = was->orders.current,
                       .unchecked = true};
    /* One that had finished is at its last order, and finishes again by skipping that. */
    return def.order_count == 0 ||
           (world_set_schedule(world, id, &def, error) &&
            (train_is_scheduled(was) || world_skip_order(world, id, error)));
}

/* Trains go as near to the track's start as they fit, which leaves most room for others. With an
 * `edit`, only a place at which it then applies will do. */
static bool put_on_track(World *world, const Train *was, TrackId track, const ForcedEdit *edit,
                         TrainId *id) {
    double length = network_track(&world->railway.network, track)->length;
    uint32_t places = (uint32_t)lesser(ceil(length / SEARCH_STEP), MAX_PLACES_A_TRACK);
    for (uint32_t i = 1; i <= places; i++) {
        Place nose = {track, FORWARD, i == places ? length : length * i / places};
        if (!put_at(world, was, nose, id)) continue;
        RailError error;
        if (edit == NULL || edit->apply(world, edit->context, &error)) return true;
        remove_quietly(world, *id);
    }
    return false;
}

static void queue_tracks_by_distance(const Network *network, Point from, Heap *nearest) {
    for (TrackId id = 0; id < network->tracks.count; id++) {
        const Track *track = network_track(network, id);
        if (track->thing.id == NULL) continue;
        Point middle = track_point(track, track->length / 2);
        heap_push(nearest, point_distance(middle, from) - track->length / 2, id);
    }
}

static bool put_back(World *world, const Lifted *lifted, const ForcedEdit *edit, RailError *error) {
    Heap nearest = {0};
    queue_tracks_by_distance(&world->railway.network, lifted->place, &nearest);
    TrainId id = NO_ID;
    bool placed = false;
    while (!placed && nearest.count > 0) {
        placed = put_on_track(world, &lifted->train, heap_pop(&nearest).value, edit, &id);
    }
    ARRAY_FREE(&nearest);
    return placed
               ? give_orders(world, &lifted->train, id, error)
               : rail_fail(error, RAIL_DOES_NOT_FIT, "", "there is no room left for train \"%s\"",
                           lifted->train.thing.id->chars);
}

static bool put_all_back(World *world, LiftedTrains *trains, RailError *error) {
    while (trains->count > 0 && put_back(world, &ARRAY_LAST(trains), NULL, error)) {
        lifted_free(&trains->items[--trains->count]);
    }
    return trains->count == 0;
}

static int shortest_first(const void *a, const void *b) {
    const Train *left = &((const Lifted *)a)->train, *right = &((const Lifted *)b)->train;
    double difference = left->stock.consist.length - right->stock.consist.length;
    if (difference != 0) return difference < 0 ? -1 : 1;
    return left->thing.serial < right->thing.serial ? -1 : 1;
}

static bool is_on_track(const World *world, TrainId id) {
    return id != NO_ID && railway_train(&world->railway, id)->route.path.count > 0;
}

/* For when the gaps between trains are each too short: packs them all again, the longest first. */
static bool repack(World *world, LiftedTrains *trains, RailError *error) {
    for (TrainId id = 0; id < world->railway.trains.count; id++) {
        if (is_on_track(world, id)) ARRAY_PUSH(trains, lift(world, id));
    }
    ARRAY_SORT(trains, shortest_first);
    return put_all_back(world, trains, error);
}

static bool move_and_apply(World *world, const ForcedEdit *edit, RailError *error) {
    Lifted lifted = lift(world, edit->subject);
    bool applied = put_back(world, &lifted, edit, error);
    lifted_free(&lifted);
    return applied;
}

static bool clear_and_apply(World *world, const ForcedEdit *edit, LiftedTrains *lifted,
                            RailError *error) {
    while (!edit->apply(world, edit->context, error)) {
        TrainId in_the_way =
            error->reason == RAIL_OCCUPIED ? world_find(world, KIND_TRAIN, error->train) : NO_ID;
        if (!is_on_track(world, in_the_way) || in_the_way == edit->subject) {
            bool moves =
                edit->last_resort == FORCE_MOVE_SUBJECT && is_on_track(world, edit->subject);
            return moves ? move_and_apply(world, edit, error)
                         : edit->last_resort == FORCE_PASS_OVER;
        }
        ARRAY_PUSH(lifted, lift(world, in_the_way));
    }
    return true;
}

bool world_force(World *world, const ForcedEdit *edit, RailError *error) {
    LiftedTrains lifted = {0};
    bool applied = clear_and_apply(world, edit, &lifted, error) &&
                   (put_all_back(world, &lifted, error) || repack(world, &lifted, error));
    ARRAY_EACH (Lifted, train, &lifted) lifted_free(train);
    ARRAY_FREE(&lifted);
    return applied;
}
