/* Whether ten times the railway costs ten times as much: to start its trains, and to take it apart.
 */
#include "tests/bench/bench.h"

#define FEW_TRACKS 10000
#define TRACKS_A_TRAIN 10
#define TRACK_LENGTH 200.0
#define FIRST_TICKS 100
/* Of the cost of a track or a train. A large world does not fit in the cache. */
#define MOST_RISE 2.0

typedef struct {
    double first_ticks, removals; /* seconds */
} Costs;

static World *busy_grid(uint32_t tracks) {
    World *world = scene_grid(tracks);
    scene_fill_grid(world, tracks / TRACKS_A_TRAIN);
    return world;
}

static void add_shuttle(World *world, Pose start) {
    PieceShape piece = STRAIGHT(TRACK_LENGTH);
    TrackId first = NO_ID, last = NO_ID;
    for (int i = 0; i < TRACKS_A_TRAIN; i++, start.point.x += TRACK_LENGTH) {
        TrackDef def = {.start = start, .pieces = &piece, .piece_count = 1};
        must(world_lay_track(world, &def, &last, &refusal));
        if (i == 0) first = last;
    }
    StopId ends[] = {add_stop(world, NULL, last, 100, 100, NULL),
                     add_stop(world, NULL, first, 100, 100, NULL)};
    char orders[2 * (MAX_ID_BYTES + 1)];
    snprintf(orders, sizeof orders, "%s %s", world_thing(world, KIND_STOP, ends[0])->id->chars,
             world_thing(world, KIND_STOP, ends[1])->id->chars);
    TrainId train = try_add_train(world, train_def(NULL, 2, (Place){first, FORWARD, 100}));
    must(train != NO_ID);
    give_orders_like(world, train, orders, (Order){.dwell = 20}, true);
}

static World *shuttles(uint32_t tracks) {
    World *world = world_create(20, 1);
    for (uint32_t i = 0; i < tracks / TRACKS_A_TRAIN; i++)
        add_shuttle(world, pose_at(0, 10.0 * i, 0));
    world_clear_changes(world);
    return world;
}

static Costs measure(World *world) {
    double started = cpu_seconds();
    for (int tick = 0; tick < FIRST_TICKS; tick++) world_step(world);
    Costs costs = {.first_ticks = cpu_seconds() - started};
    Samples unused = {0};
    step_until_planned(world, &unused);
    ARRAY_FREE(&unused);

    uint32_t slots = world_registry(world, KIND_TRACK)->slot_count;
    started = cpu_seconds();
    for (TrackId id = 5; id < slots; id += 10) {
        world_remove_track(world, id, &refusal);
        world_clear_changes(world);
    }
    costs.removals = cpu_seconds() - started;
    world_destroy(world);
    return costs;
}

static bool compare(const char *name, World *(*make)(uint32_t tracks), uint32_t tracks) {
    Costs few = measure(make(tracks)), many = measure(make(10 * tracks));
    double ticks = many.first_ticks / few.first_ticks, removals = many.removals / few.removals;
    printf("%s, %u tracks against %u:\n", name, 10 * tracks, tracks);
    printf("  the first %d ticks, %.0f ms against %.1f ms; %.1f x\n", FIRST_TICKS,
           1e3 * many.first_ticks, 1e3 * few.first_ticks, ticks);
    printf("  removing a tenth, %.0f ms against %.1f ms; %.1f x\n", 1e3 * many.removals,
           1e3 * few.removals, removals);
    return verdict(greater(ticks, removals) <= 10 * MOST_RISE, "at most 20 x");
}

bool bench_growth(double scale) {
    uint32_t tracks = (uint32_t)(scale * FEW_TRACKS);
    bool met = compare("Shuttles", shuttles, tracks);
    return compare("The grid", busy_grid, tracks) && met;
}
