#include "tests/support/shunt.h"

#include "tests/support/layout.h"
#include "tests/support/region.h"

typedef struct {
    World *world;
    uint64_t *random;
    Train *train;
} Shunter;

static uint32_t below(const Shunter *shunter, uint32_t count) {
    return random_below(shunter->random, count);
}

bool order_coupling(World *world, TrainId id, TrainId partner) {
    Order order = {.kind = ORDER_COUPLE, .target = world_train(world, partner)->thing.id};
    return world_set_schedule(world, id, &(ScheduleDef){.orders = &order, .order_count = 1},
                              &refusal);
}

/* Often one that has no power, which is what most fetching is for. */
static TrainId any_partner(const Shunter *shunter) {
    TrainId id = any_train(shunter->world, shunter->random);
    for (int i = 0; i < 4 && !world_train(shunter->world, id)->stock.unpowered; i++)
        id = any_train(shunter->world, shunter->random);
    return id;
}

static bool uncouple(Shunter *shunter) {
    Uncoupling how = {.front_cars = 1 + below(shunter, shunter->train->stock.consist.cars.count)};
    how.keeps_rear = below(shunter, 3) == 0;
    return world_uncouple(shunter->world, shunter->train->id, how, &(TrainId){0}, &refusal);
}

static bool couple(Shunter *shunter) {
    for (TrainId other = 0; other < shunter->world->railway.trains.count; other++) {
        if (world_thing(shunter->world, KIND_TRAIN, other) &&
            world_couple(shunter->world, shunter->train->id, other, &refusal))
            return true;
    }
    return false;
}

/* It goes on to a stop, and may leave some cars there. */
static bool fetch(Shunter *shunter) {
    StopId stop = any_stop(shunter->world, shunter->random);
    Order orders[] = {{.kind = ORDER_COUPLE,
                       .target = world_train(shunter->world, any_partner(shunter))->thing.id},
                      {.target = stops_get(world_stops(shunter->world), stop)->thing.id,
                       .front_cars = below(shunter, 4)}};
    ScheduleDef def = {.orders = orders, .order_count = COUNT_OF(orders)};
    return world_set_schedule(shunter->world, shunter->train->id, &def, &refusal);
}

static bool drive(Shunter *shunter) {
    Drive wish = {.speed = random_between(shunter->random, 0, 20)};
    wish.turn = (Turn)below(shunter, TURN_RANDOM + 1);
    wish.back = below(shunter, 2) == 0;
    wish.couple = below(shunter, 4) > 0;
    if (below(shunter, 3) == 0) {
        wish.by_throttle = true;
        wish.speed = MAX_SPEED;
        wish.throttle = below(shunter, 3) / 2.0;
        wish.brake = below(shunter, 4) == 0 ? 0.3 : 0;
    }
    return world_drive(shunter->world, shunter->train->id, wish, &refusal);
}

static bool new_round(Shunter *shunter) {
    return !shunter->train->stock.unpowered &&
           region_give_round(shunter->world, shunter->train->id, shunter->random);
}

static Place place_ahead(const Shunter *shunter) {
    Way path = WAY(&shunter->train->route.path);
    double ahead = random_between(shunter->random, 0, below(shunter, 2) ? 8 : 600);
    return way_place(path, lesser(shunter->train->motion.head_s + ahead, way_end_s(path)));
}

static bool add_signal(Shunter *shunter) {
    return world_add_signal(shunter->world, &(SignalDef){.place = place_ahead(shunter)},
                            &(SignalId){0}, &refusal);
}

static bool change_signal(Shunter *shunter) {
    uint32_t count = world_count(shunter->world, KIND_SIGNAL);
    SignalId id = count > 0 ? below(shunter, count) : 0;
    if (world_thing(shunter->world, KIND_SIGNAL, id) == NULL) return false;
    if (below(shunter, 4) == 0) {
        world_remove_signal(shunter->world, id);
    } else {
        world_hold_signal(shunter->world, id,
                          !signals_get(world_signals(shunter->world), id)->hold);
    }
    return true;
}

static bool lock_turnout(Shunter *shunter) {
    const Network *network = world_network(shunter->world);
    const Marks *marks = &network_track(network, place_ahead(shunter).track)->marks;
    JunctionId id = marks->items[below(shunter, marks->count)].junction;
    const Leg *legs[2] = {0};
    for (int side = 0; side < 2; side++) {
        const Legs *all = &network_junction(network, id)->sides[side];
        if (all->count > 1 && side_lock(all) == NULL)
            legs[side] = &all->items[below(shunter, all->count)];
    }
    return world_lock_junction(shunter->world, id, legs, &refusal);
}

static bool try_and_undo(Shunter *shunter) {
    TrainId id = shunter->train->id;
    world_begin(shunter->world);
    uncouple(shunter);
    shunter->train = world_train(shunter->world, id);
    if (below(shunter, 2)) couple(shunter);
    world_roll_back(shunter->world);
    return false;
}

#define JOB(function) \
    { #function, function }

Meddling shunt(World *world, uint64_t *random) {
    static const struct {
        const char *name;
        bool (*make)(Shunter *shunter); /* false if it left no trace */
    } jobs[] = {JOB(uncouple),     JOB(uncouple),    JOB(couple),     JOB(fetch),
                JOB(fetch),        JOB(fetch),       JOB(drive),      JOB(drive),
                JOB(new_round),    JOB(new_round),   JOB(add_signal), JOB(change_signal),
                JOB(lock_turnout), JOB(try_and_undo)};
    Shunter shunter = {world, random, world_train(world, any_train(world, random))};
    uint32_t index = random_below(random, COUNT_OF(jobs));
    bool changed = jobs[index].make(&shunter);
    world_clear_changes(world);
    return (Meddling){jobs[index].name, !changed, NO_ID};
}
