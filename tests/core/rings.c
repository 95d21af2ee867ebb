/* Track that comes back on itself and has nowhere to pass: the first thing that a player builds. */
#include <stdio.h>

#include "tests/core/scene.h"

SCENE_SUITE(rings);

#define OVAL_LENGTH (2000 + 400 * PI)

/* With stops s0, s1 and so on, evenly spaced. */
static TrackId lay_oval(uint32_t stops) {
    TrackId oval = lay(world, "oval", pose_at(0, 0, 0),
                       PIECES(STRAIGHT(1000), ARC(200, 180), STRAIGHT(1000), ARC(200, 180)));
    for (uint32_t i = 0; i < stops; i++) {
        char id[16];
        snprintf(id, sizeof id, "s%u", i);
        add_stop(world, id, oval, 200 + i * OVAL_LENGTH / stops, 120, NULL);
    }
    return oval;
}

Test(rings, trains_that_face_one_way_follow_each_other_round) {
    TrackId oval = lay_oval(2);
    for (int i = 0; i < 8; i++) add_regular(3, forward_at(oval, 100 + 400 * i), false, "s0 s1");
    expect_all_keep_arriving(1500, 5);
    cr_assert_eq(count_events(NO_ID, EVENT_REROUTED), 0);
}

Test(rings, a_train_that_queues_within_its_approach_still_halts) {
    TrackId oval = lay_oval(2);
    add_regular(2, forward_at(oval, 220), false, "s0 s1");
    add_regular(5, forward_at(oval, 170), false, "s0 s1");
    expect_all_keep_arriving(1000, 8);
}

Test(rings, random_trains_on_an_oval_all_keep_arriving) {
    static const char *const orders[] = {"s0 s1", "s1 s3", "s2 s1 s0", "s3 s0 s1 s2", "s2 s0"};
    /* The last two have trains that cannot reverse, with others facing them in between. */
    static const uint64_t seeds[] = {1, 2, 3, 4, 5, 6, 7, 8, 831, 978};
    for (size_t n = 0; n < COUNT_OF(seeds); n++) {
        uint64_t random = seeds[n];
        scene_replace(world_create(2, 0));
        TrackId oval = lay_oval(4);
        uint32_t count = 2 + random_below(&random, 6);
        for (uint32_t i = 0; i < count; i++) {
            Place nose = {oval, random_below(&random, 2) ? FORWARD : BACKWARD,
                          (i + 0.5) * OVAL_LENGTH / count};
            bool can_reverse = nose.direction == BACKWARD || random_below(&random, 4) > 0;
            add_regular(2 + random_below(&random, 3), nose, can_reverse,
                        orders[random_below(&random, COUNT_OF(orders))]);
        }
        expect_all_keep_arriving(3600, 6);
    }
}

Test(rings, a_full_ring_is_a_deadlock_until_a_train_is_removed) {
    TrackId ring = lay(world, "ring", pose_at(0, 0, 0), PIECES(ARC(4 * 104 / (2 * PI), 360)));
    cr_assert(world_set_one_way(world, ring, true, &refusal));
    add_stop(world, "a", ring, 60, 40, NULL);
    add_stop(world, "b", ring, 270, 40, NULL);
    for (int i = 0; i < 4; i++) add_regular(5, forward_at(ring, 102 + 104 * i), false, "a b");
    run(300);
    cr_assert_eq(count_events(NO_ID, EVENT_DEADLOCK), 1);
    cr_assert_eq(last_event(NO_ID, EVENT_DEADLOCK)->trains.count, 4);
    world_remove_train(world, 3);
    run_until(0, EVENT_ARRIVED);
}

Test(rings, a_train_left_alone_takes_the_cheapest_way_again) {
    TrackId oval = lay_oval(4);
    TrainId shuttle = add_regular(2, forward_at(oval, 220), true, "s1 s0");
    TrainId one = add_regular(2, forward_at(oval, 2000), false, "s0 s1");
    TrainId two = add_regular(2, forward_at(oval, 3000), false, "s0 s1");
    expect_all_keep_arriving(1800, 3);
    world_remove_train(world, one);
    world_remove_train(world, two);
    run(200);
    uint32_t reversals = count_events(shuttle, EVENT_REVERSED);
    run(400);
    cr_assert_geq(count_events(shuttle, EVENT_REVERSED), reversals + 3);
}

/* Each train has two calls in the turning loop, so its plan ends before it would meet the other. */
Test(rings, trains_that_cannot_reverse_never_enter_a_turning_loop_head_on) {
    TrackId line = lay_line(2000);
    TrackId east = try_lay_between(world, "east", pose_at(2000, 0, 0), pose_at(2000, 0, 180), 150);
    TrackId west = try_lay_between(world, "west", pose_at(0, 0, 180), pose_at(0, 0, 0), 150);
    must(line != NO_ID && east != NO_ID && west != NO_ID);
    add_stop(world, "e", east, 550, 120, NULL);
    add_stop(world, "w0", west, 330, 120, NULL);
    add_stop(world, "w1", west, 550, 120, NULL);
    add_stop(world, "w2", west, 770, 120, NULL);
    add_regular(2, forward_at(east, 570), false, "w1 w0");
    add_regular(2, forward_at(west, 790), false, "e w2");
    expect_all_keep_arriving(3600, 6);
}

Test(rings, one_shuttle_does_not_keep_a_plain_ring_to_itself) {
    TrackId ring = lay(world, "ring", pose_at(0, 0, 0),
                       PIECES(STRAIGHT(1000), ARC(200, 180), STRAIGHT(1000), ARC(200, 180)));
    add_stop(world, "a", ring, 300, 100, NULL);
    add_stop(world, "b", ring, 1500, 100, NULL);
    TrainId trains[3];
    trains[0] = add_regular(4, forward_at(ring, 200), true, "a b");
    trains[1] = add_regular(4, forward_at(ring, 900), true, "b a");
    trains[2] = add_regular(4, backward_at(ring, 1600), true, "b a");
    run(3600);
    for (size_t i = 0; i < COUNT_OF(trains); i++)
        cr_assert_geq(count_events(trains[i], EVENT_ARRIVED), 5, "train %zu is starved", i);
}
