/* What a train costs among many, beside the same among a tenth as many. */
#include "tests/bench/bench.h"

#define TRAINS 50000
#define WARM_UP_TICKS 1200
#define TICKS 1200

static void report_snapshot(World *world) {
    Buffer bytes = {0};
    world_save(world, &bytes);
    world_step(world);
    bytes.length = 0;
    double started = cpu_seconds();
    world_save(world, &bytes);
    printf("  a snapshot: %.1f MB in %.0f ms, into a buffer that has been used before\n",
           (double)bytes.length / 1e6, 1e3 * (cpu_seconds() - started));
    buffer_free(&bytes);
}

/* Seconds a train-tick. */
static double run_grid(uint32_t trains) {
    World *world = scene_grid(trains);
    scene_fill_grid(world, trains);
    printf("%u trains on the grid:\n", trains);
    Samples times = {0};
    step_until_planned(world, &times);
    report_ticks("planning them all", &times);
    while (world->railway.tick < WARM_UP_TICKS) world_step(world);

    double started = cpu_seconds();
    for (int i = 0; i < TICKS; i++) timed_step(world, &times);
    double each = (cpu_seconds() - started) / TICKS / trains;
    report_ticks("running", &times);
    uint32_t moving = 0;
    ARRAY_EACH (const Train, train, &world->railway.trains) moving += train->speed > 0;
    printf("  %.1f ns a train-tick, with %.0f%% moving\n", 1e9 * each, 100.0 * moving / trains);
    report_snapshot(world);
    world_destroy(world);
    return each;
}

bool bench_ticks(double scale) {
    double few = run_grid((uint32_t)(scale * TRAINS / 10));
    double many = run_grid((uint32_t)(scale * TRAINS));
    printf("  a train costs %.2f x as much among ten times as many\n", many / few);
    return verdict(many <= 2 * few, "at most 2 x");
}
