/* Worlds that were stored in a state that is not valid. */
#include <stdio.h>

#include "tests/core/scene.h"

/* Without the scene's watch, which would stop at the damage. */
static void set_up(void) {
    world = world_create(20, 1);
}

static void tear_down(void) {
    world_destroy(world);
}

TestSuite(mending, .init = set_up, .fini = tear_down);

/* Makes it the scene's world, which must be valid. */
static LoadReport load(const void *bytes, size_t length) {
    LoadReport report;
    World *loaded = world_load(bytes, length, &report, &refusal);
    cr_assert_not_null(loaded, "%s", refusal.message);
    cr_assert_null(world_validate(loaded));
    world_destroy(world);
    world = loaded;
    return report;
}

static LoadReport reload(void) {
    Buffer bytes = {0};
    world_save(world, &bytes);
    LoadReport report = load(bytes.bytes, bytes.length);
    buffer_free(&bytes);
    return report;
}

/* Each is what version 0.1.0 saved after the script of that name in tests/edges/scripts. */
Test(mending, what_the_first_release_stored_wrongly_opens_whole) {
    static const struct {
        const char *path;
        uint32_t stops, trains, mended;
    } files[] = {
        {SOURCE_DIR "/tests/core/format-1/sliver-on-removed-track", 0, 1, 1},
        {SOURCE_DIR "/tests/core/format-1/car-shorter-than-a-join", 0, 1, 1},
        {SOURCE_DIR "/tests/core/format-1/stop-on-the-longest-track", 1, 0, 0},
        {SOURCE_DIR "/tests/core/format-1/stop-astride-a-join", 1, 1, 0},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        char bytes[4096];
        FILE *file = fopen(files[i].path, "rb");
        cr_assert_not_null(file);
        size_t length = fread(bytes, 1, sizeof bytes, file);
        fclose(file);
        cr_assert_eq(load(bytes, length).mended, files[i].mended, "%s", files[i].path);
        cr_assert_eq(world_count(world, KIND_STOP), files[i].stops);
        cr_assert_eq(world_count(world, KIND_TRAIN), files[i].trains);
        cr_assert_eq(reload().mended, 0);
    }
}

Test(mending, a_train_of_the_wrong_length_keeps_its_head_and_its_orders) {
    TrackId line = lay_line(1000);
    add_stop(world, "east", line, 900, 100, NULL);
    TrainId train = add_train(world, "t", 3, forward_at(line, 300));
    give_orders_like(world, train, "east", (Order){0}, false);
    Motion *motion = &train_of(train)->motion;
    motion->body_length = 0.001;
    for (int i = 0; i < 6; i++) motion->bogies[i] = (Bogie){0};

    LoadReport report = reload();
    cr_assert_not_null(strstr(report.first_mend, "train \"t\""), "%s", report.first_mend);
    cr_assert_float_eq(world_train_head(world, train).at, 300, 1e-9);
    for (int tick = 0; tick < 2000; tick++) world_step(world);
    cr_assert_float_eq(world_train_head(world, train).at, 900 + 1.5 * CAR_LENGTH, 1e-3);
}

Test(mending, a_stop_that_runs_off_its_track_is_laid_again) {
    StopId id = add_stop(world, "end", lay_line(1000), 950, 100, NULL);
    stops_get(&world->railway.stops, id)->spans.items[0].to += 0.01;
    cr_assert_eq(reload().mended, 1);
    cr_assert_float_eq(stops_get(world_stops(world), id)->length, 100, 1e-9);
}
