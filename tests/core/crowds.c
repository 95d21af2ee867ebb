/* In a world of many trains, those that are held up look ahead less often. It should hardly show.
 */
#include "tests/core/scene.h"

static void open_crowded_scene(void) {
    scene_open();
    TrackId yard = lay(world, "yard", pose_at(0, -5000, 0), PIECES(STRAIGHT(20000)));
    for (int i = 1; i <= 500; i++) add_train(world, NULL, 1, forward_at(yard, 30 * i));
}

TestSuite(crowds, .init = open_crowded_scene, .fini = scene_close);

Test(crowds, a_train_follows_a_slower_one_smoothly) {
    Chase chase = start_chase(300, 10);
    run(150);
    for (int tick = 0; tick < 20; tick++) {
        run(1.0 / TICK_RATE);
        cr_assert_neq(train_of(chase.follower)->traffic.held_up_until, 0);
        expect_near(train_of(chase.follower)->motion.speed, 10, 0.01);
    }
    double gap = chase_gap(chase);
    cr_assert(gap >= 50 && gap < 60, "the gap is %f", gap);
}

/* The seconds that the second of two trains takes to get over a flat crossing. */
static double time_over_crossing(void) {
    TrackId line = lay_line(1200);
    TrackId across = lay(world, "across", pose_at(600, -600, 90), PIECES(STRAIGHT(1200)));
    add_stop(world, "east", line, 1000, 100, NULL);
    add_stop(world, "north", across, 1000, 100, NULL);
    give_orders(world, add_train(world, "first", 10, forward_at(line, 200)), "east");
    TrainId second = add_train(world, "second", 10, forward_at(across, 200));
    give_orders(world, second, "north");
    return run_until(second, EVENT_ARRIVED);
}

Test(crowds, a_crossing_is_taken_as_soon_as_in_an_empty_world) {
    double crowded = time_over_crossing();
    scene_replace(world_create(TICK_RATE, 1));
    expect_near(crowded, time_over_crossing(), 0.5);
}
