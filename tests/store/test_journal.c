/* A claimed command is one that another version of the simulation accepted, with its trains
 * elsewhere, and that this one would refuse. */
#include <criterion/criterion.h>

#include "tests/store/scene.h"

/* Forced replay is what follows a fault, too. */
static World *rebuild(const Scene *scene, bool expect_fault) {
    World *world = world_create(20, 0);
    RailError problem = {0};
    JournalOutcome outcome =
        journal_apply(world, &scene->journal, world_tick(scene->world), true, &problem);
    cr_assert_eq(outcome, expect_fault ? JOURNAL_FAULTY : JOURNAL_APPLIED, "%s", problem.message);
    cr_assert_null(world_validate(world));
    return world;
}

static const Train *train_named(const World *world, const char *name) {
    TrainId id = registry_find(&world->railway.train_registry, name);
    cr_assert_neq(id, NO_ID, "%s is lost", name);
    return railway_train(&world->railway, id);
}

static const char *track_under(const World *world, const char *name) {
    TrackId id = train_head(train_named(world, name)).track;
    return network_track(&world->railway.network, id)->thing.id->chars;
}

Test(journal, gives_the_same_world_again) {
    Scene scene = scene_new();
    for (int n = 0; n < 4; n++) {
        scene_add_shuttle(&scene, n);
        journal_run_to(scene.world, world_tick(scene.world) + 777);
        journal_append_hash(&scene.journal, scene.world);
    }
    World *world = rebuild(&scene, false);
    cr_assert_eq(world_hash(world), world_hash(scene.world));
    cr_assert_gt(world->railway.events.last_seq, 4);
    world_destroy(world);
    scene_free(&scene);
}

Test(journal, a_wrong_hash_is_a_fault_only_within_one_version) {
    Scene scene = scene_new();
    scene_add_shuttle(&scene, 0);
    journal_run_to(scene.world, 50);
    railway_train(&scene.world->railway, 0)->motion.odometer += 1e-9;
    journal_append_hash(&scene.journal, scene.world);
    scene_add_shuttle(&scene, 1);
    for (int exact = 0; exact < 2; exact++) {
        World *world = world_create(20, 0);
        RailError problem;
        cr_assert_eq(journal_apply(world, &scene.journal, 50, exact, &problem),
                     exact ? JOURNAL_FAULTY : JOURNAL_APPLIED);
        cr_assert(!exact || strstr(problem.message, "at tick 50 of its journal, its hash"));
        train_named(world, "train1");
        world_destroy(world);
    }
    scene_free(&scene);
}

Test(journal, a_record_means_what_it_meant_in_its_own_version) {
    Scene scene = scene_new();
    scene_add_shuttle(&scene, 0);
    journal_run_to(scene.world, 200);
    scene_do(&scene, "{'method':'drive','params':{'train':'train0','speed':5,'direction':'back'}}");
    cr_assert(train_named(scene.world, "train0")->orders.drive.back);
    scene_do(&scene, "{'method':'drive','params':{'train':'train0','speed':5}}");
    cr_assert_not(train_named(scene.world, "train0")->orders.drive.back);
    scene_free(&scene);
}

Test(journal, a_train_in_the_way_of_a_new_one_moves_and_keeps_all_else) {
    Scene scene = scene_new();
    scene_add_shuttle(&scene, 0);
    scene_claim(&scene, "{'method':'add_train','made':['t7'],'params':{'stop':'west0',"
                        "'cars':[{'length':20}]}}");
    scene_claim(&scene,
                "{'method':'set_schedule','params':{'train':'t7','orders':[{'stop':'west0'}]}}");
    scene_claim(&scene, "{'method':'add_train','made':['t8'],'params':{'stop':'east0',"
                        "'cars':[{'length':20}]}}");
    World *world = rebuild(&scene, true);
    const Train *moved = train_named(world, "train0");
    cr_assert_eq(moved->orders.schedule.orders.count, 2);
    cr_assert_eq(moved->orders.schedule.orders.items[1].dwell, 5);
    cr_assert_eq(moved->stock.consist.cars.count, 2);
    cr_assert_str_eq(moved->thing.owner->chars, "ada");
    cr_assert_str_eq(moved->thing.meta->chars, "{\"cargo\":1.23456}");
    cr_assert_eq(train_head(train_named(world, "t7")).at, 60);
    cr_assert_eq(train_named(world, "t7")->orders.schedule.orders.count, 1);
    cr_assert_eq(train_head(train_named(world, "t8")).at, 560);
    world_destroy(world);
    scene_free(&scene);
}

Test(journal, a_train_on_lifted_track_goes_to_the_nearest_with_room) {
    Scene scene = scene_new();
    for (int n = 0; n < 3; n++) scene_add_shuttle(&scene, n);
    journal_run_to(scene.world, 300);
    scene_claim(&scene, "{'method':'transaction','params':{'commands':["
                        "{'method':'remove_stop','params':{'stop':'east1'}},"
                        "{'method':'remove_track','params':{'track':'line2'}}]}}");
    journal_run_to(scene.world, 600);
    World *world = rebuild(&scene, true);
    cr_assert_eq(world_count(world, KIND_TRACK), 2);
    cr_assert_str_eq(track_under(world, "train2"), "line1");
    cr_assert_eq(train_named(world, "train2")->orders.schedule.orders.count, 2);
    world_destroy(world);
    scene_free(&scene);
}

#define SHORT_LINE                                                                 \
    "{'method':'lay_track','params':{'id':'%s','from':{'x':0,'y':%d,'heading':0}," \
    "'pieces':[{'length':100}]}}"
#define TRAIN_AT \
    "{'method':'add_train','params':{'id':'%s','track':'%s','at':%d,'cars':[{'length':%d}]}}"

Test(journal, trains_are_packed_closer_when_no_gap_is_long_enough) {
    Scene scene = scene_new();
    scene_do(&scene, SHORT_LINE, "kept", 0);
    scene_do(&scene, SHORT_LINE, "lifted", 50);
    scene_do(&scene, TRAIN_AT, "middle", "kept", 65, 30);
    scene_do(&scene, TRAIN_AT, "long", "lifted", 80, 60);
    scene_claim(&scene, "{'method':'remove_track','params':{'track':'lifted'}}");
    World *world = rebuild(&scene, true);
    cr_assert_str_eq(track_under(world, "long"), "kept");
    cr_assert_str_eq(track_under(world, "middle"), "kept");
    world_destroy(world);
    scene_free(&scene);
}

Test(journal, a_train_that_was_lengthened_goes_where_that_fits) {
    Scene scene = scene_new();
    scene_do(&scene, SHORT_LINE, "line", 0);
    scene_do(&scene, TRAIN_AT, "t", "line", 25, 20);
    scene_claim(&scene,
                "{'method':'set_train','params':{'train':'t','cars':[{'length':20,'count':4}]}}");
    World *world = rebuild(&scene, true);
    cr_assert_eq(train_named(world, "t")->stock.consist.cars.count, 4);
    world_destroy(world);
    scene_free(&scene);
}

Test(journal, nothing_is_dropped_in_silence) {
    Scene scene = scene_new();
    scene_do(&scene, SHORT_LINE, "line", 0);
    scene_do(&scene, TRAIN_AT, "homeless", "line", 25, 20);
    scene_claim(&scene, "{'method':'remove_track','params':{'track':'line'}}");
    World *world = world_create(20, 0);
    RailError error;
    cr_assert_eq(journal_apply(world, &scene.journal, 0, false, &error), JOURNAL_FAILED);
    cr_assert(strstr(error.message, "homeless"), "%s", error.message);
    world_destroy(world);
    scene_free(&scene);
}
