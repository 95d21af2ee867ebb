/* What a train costs among many, beside the same among a tenth as many. */
#include "tests/bench/bench.h"

#define TRAINS 50000
#define WARM_UP_TICKS 1200
#define TICKS 1200
#define TICKS_A_TURN 100

static double time_save(World *world, Buffer *bytes) {
    world_step(world);
    bytes->length = 0;
    double started = cpu_seconds();
    world_save(world, bytes);
    return cpu_seconds() - started;
}

/* A copy that has never been saved shows what all of the encoding costs. */
static void report_snapshot(World *world) {
    Buffer bytes = {0};
    RailError error;
    world_save(world, &bytes);
    World *copy = world_load(bytes.bytes, bytes.length, NULL, &error);
    double whole = time_save(copy, &bytes), again = time_save(copy, &bytes);
    printf(
        "  a snapshot of %.1f MB takes %.0f ms to encode, and holds up a tick for %.0f ms: %.2f\n",
        (double)bytes.length / 1e6, 1e3 * whole, 1e3 * again, again / whole);
    world_destroy(copy);
    buffer_free(&bytes);
}

typedef struct {
    World *world;
    uint32_t trains;
    Samples times;
    double seconds;
} Grid;

static Grid warm_grid(uint32_t trains) {
    Grid grid = {.world = scene_grid(trains), .trains = trains};
    scene_fill_grid(grid.world, trains);
    printf("%u trains on the grid:\n", trains);
    step_until_planned(grid.world, &grid.times);
    report_ticks("planning them all", &grid.times);
    while (grid.world->railway.tick < WARM_UP_TICKS) world_step(grid.world);
    return grid;
}

static void take_turn(Grid *grid) {
    double started = cpu_seconds();
    for (int i = 0; i < TICKS_A_TURN; i++) timed_step(grid->world, &grid->times);
    grid->seconds += cpu_seconds() - started;
}

/* Returns the seconds that a train-tick took. */
static double finish_grid(Grid *grid) {
    double each = grid->seconds / TICKS / grid->trains;
    printf("%u trains:\n", grid->trains);
    report_ticks("running", &grid->times);
    uint32_t moving = 0;
    ARRAY_EACH (const Train, train, &grid->world->railway.trains) moving += train->motion.speed > 0;
    printf("  %.1f ns a train-tick, with %.0f%% moving\n", 1e9 * each,
           100.0 * moving / grid->trains);
    report_snapshot(grid->world);
    world_destroy(grid->world);
    return each;
}

/* The two take turns, since the speed of a shared machine changes from one second to the next. */
bool bench_ticks(double scale) {
    Grid small = warm_grid((uint32_t)(scale * TRAINS / 10));
    Grid large = warm_grid((uint32_t)(scale * TRAINS));
    for (int ticks = 0; ticks < TICKS; ticks += TICKS_A_TURN) {
        take_turn(&small);
        take_turn(&large);
    }
    double few = finish_grid(&small), many = finish_grid(&large);
    printf("  a train costs %.2f x as much among ten times as many\n", many / few);
    return verdict(many <= 2 * few, "at most 2 x");
}
