#include "library/cars.h"

#include "core/base/trig.h"

/* Leaves them in `scratch`. A train that is not on the track has none. */
static uint32_t read_bogies(CarHistory *history, const World *world, TrainId id) {
    ARRAY_RESERVE(&history->scratch,
                  2 * (size_t)world_train_definition(world, id).consist->cars.count);
    return world_train_bogies(world, id, history->scratch.items);
}

static uint32_t train_slots(const World *world) {
    return world_registry(world, KIND_TRAIN)->slot_count;
}

void car_history_note(CarHistory *history, const World *world) {
    car_history_forget(history);
    for (TrainId id = 0; history->wanted && id < train_slots(world); id++) {
        TrainDigest digest = world_train_digest(world, id);
        uint32_t count = digest.serial != 0 ? read_bogies(history, world, id) : 0;
        ARRAY_PUSH(&history->trains, (PastTrain){digest.serial, digest.changed.definition,
                                                 history->bogies.count, count});
        for (uint32_t i = 0; i < count; i++)
            ARRAY_PUSH(&history->bogies, history->scratch.items[i]);
    }
}

void car_history_forget(CarHistory *history) {
    history->trains.count = history->bogies.count = 0;
}

void car_history_free(CarHistory *history) {
    ARRAY_FREE(&history->trains);
    ARRAY_FREE(&history->bogies);
    ARRAY_FREE(&history->scratch);
}

static void blend_with_past(CarHistory *history, TrainId id, TrainDigest digest, uint32_t count,
                            double share) {
    if (id >= history->trains.count) return;
    const PastTrain *past = &history->trains.items[id];
    if (past->serial != digest.serial || past->definition != digest.changed.definition ||
        past->bogie_count != count) {
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        Point from = history->bogies.items[past->first_bogie + i], *to = &history->scratch.items[i];
        *to = (Point){from.x + (to->x - from.x) * share, from.y + (to->y - from.y) * share,
                      from.z + (to->z - from.z) * share};
    }
}

static SbCar car_on(const Car *car, Point front, Point rear) {
    return (SbCar){
        .x = (front.x + rear.x) / 2,
        .y = (front.y + rear.y) / 2,
        .z = (front.z + rear.z) / 2,
        .heading = degrees(trig_wrap(trig_atan2(front.y - rear.y, front.x - rear.x))),
        .pitch = degrees(trig_atan2(front.z - rear.z, point_plan_distance(front, rear))),
        .length = car->length,
    };
}

size_t cars_read(CarHistory *history, const World *world, double share, SbCar *cars,
                 size_t capacity) {
    size_t total = 0;
    history->wanted = true;
    for (TrainId id = 0; id < train_slots(world); id++) {
        TrainDigest digest = world_train_digest(world, id);
        if (digest.serial == 0) continue;
        uint32_t count = read_bogies(history, world, id);
        blend_with_past(history, id, digest, count, share);
        const Car *built = world_train_definition(world, id).consist->cars.items;
        for (uint32_t number = 0; number < count / 2; number++, total++) {
            if (total >= capacity) continue;
            const Point *bogies = &history->scratch.items[2 * (size_t)number];
            bool flipped = built[number].flipped;
            cars[total] = car_on(&built[number], bogies[flipped], bogies[!flipped]);
            cars[total].train = id;
            cars[total].number = number;
        }
    }
    return total;
}
