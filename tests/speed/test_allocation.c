/* The linker sends the core's calls to the allocator through the wrappers here. */
#include <criterion/criterion.h>

#include "tests/bench/scenes.h"

/* With more than this to sort, glibc's qsort allocates. */
#define SORTED_ON_THE_STACK 1024

static uint64_t allocations;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void __real_qsort(void *items, size_t count, size_t size, int (*order)(const void *, const void *));

void *__wrap_malloc(size_t size) {
    allocations++;
    return __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size) {
    allocations++;
    return __real_calloc(count, size);
}

void *__wrap_realloc(void *block, size_t size) {
    allocations++;
    return __real_realloc(block, size);
}

void __wrap_qsort(void *items, size_t count, size_t size,
                  int (*order)(const void *, const void *)) {
    allocations += count * size >= SORTED_ON_THE_STACK;
    __real_qsort(items, count, size, order);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void run(World *world, double seconds) {
    for (uint64_t i = railway_ticks(&world->railway, seconds); i > 0; i--) world_step(world);
}

/* Arrays keep their room, so the tick is steady once each has grown to the most that the timetable
 * asks of it. An hour holds every kind of tick that the timetable has, many times over. */
static void expect_an_hour_with_no_allocation(World *world) {
    while (world->railway.events.last_seq < MAX_EVENTS_KEPT)
        railway_report(&world->railway, EVENT_PASSED, world_train(world, 0), NULL);
    cr_assert_gt(allocations, 0, "the wrappers are not linked");
    WorldCounters before = {0};
    for (int hour = 0; hour < 12 && allocations > 0; hour++) {
        before = world_counters(world);
        allocations = 0;
        run(world, 3600);
    }
    cr_assert_eq(allocations, 0, "%ju allocations in the twelfth hour", (uintmax_t)allocations);
    WorldCounters after = world_counters(world);
    cr_assert(after.searches > before.searches + 10 && after.bookings > before.bookings + 10);
    world_destroy(world);
}

Test(allocation, none_in_the_steady_ticks_of_a_grid) {
    World *world = scene_grid(24);
    scene_fill_grid(world, 12);
    expect_an_hour_with_no_allocation(world);
}

Test(allocation, none_while_trains_pass_and_reverse_on_a_single_line) {
    World *world = world_create(20, 1);
    TrackId line = lay(world, "line", pose_at(0, 0, 0), PIECES(STRAIGHT(3000)));
    must(try_lay_beside(world, "loop", pose_on(world, line, 1300, FORWARD), 400, true) != NO_ID);
    add_stop(world, "west", line, 150, 200, NULL);
    add_stop(world, "east", line, 2850, 200, NULL);
    Order dwell = {.dwell = 10};
    give_orders_like(world, add_train(world, "up", 4, (Place){line, FORWARD, 300}), "east west",
                     dwell, true);
    give_orders_like(world, add_train(world, "down", 6, (Place){line, BACKWARD, 2700}), "west east",
                     dwell, true);
    expect_an_hour_with_no_allocation(world);
}
