#include <criterion/criterion.h>
#include <ftw.h>
#include <stdio.h>

#include "core/base/hash.h"
#include "server/store/recover.h"
#include "server/store/writer.h"
#include "tests/store/scene.h"

static char path[PATH_MAX];
static Folder folder;
static Writer writer;
static RailError error;

static void open_database(void) {
    writer = (Writer){.database = database_open(&folder, &error)};
    cr_assert(writer.database, "%s", error.message);
}

static void close_database(void) {
    writer_free(&writer);
    database_close(writer.database);
}

static void set_up(void) {
    snprintf(path, sizeof path, "%s/store-XXXXXX", BUILD_DIR);
    cr_assert(mkdtemp(path) && folder_open(&folder, path, &error));
    open_database();
}

static int remove_entry(const char *name, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(name);
}

static void tear_down(void) {
    close_database();
    folder_close(&folder);
    nftw(path, remove_entry, 4, FTW_DEPTH);
}

TestSuite(database, .init = set_up, .fini = tear_down);

/* Takes the write's buffers. */
static void commit(WorldWrite write) {
    write.id[0] = 'w';
    write.header.clock.speed = 1;
    database_begin(writer.database);
    writer_apply(&writer, &write);
    cr_assert(database_commit(writer.database, &error), "%s", error.message);
    buffer_free(&write.journal);
    buffer_free(&write.snapshot);
}

static Buffer filled(size_t length, char letter) {
    Buffer bytes = {0};
    memset(buffer_room(&bytes, length), letter, length);
    bytes.length = length;
    return bytes;
}

/* A snapshot of N letters stands for the first N writes, and each write journals the next one. */
static void assert_stored_writes(size_t count) {
    WorldRow stored;
    Buffer snapshot = {0}, journal = {0};
    cr_assert(tables_get_world(writer.database, "w", &stored));
    cr_assert(tables_read_chunks(writer.database, stored.snapshot, &snapshot));
    cr_assert(tables_read_chunks(writer.database, stored.journal, &journal));
    cr_assert(database_finish_reading(writer.database, &error));
    size_t covered = (uint8_t)snapshot.bytes[0];
    cr_assert_eq(snapshot.bytes[snapshot.length - 1], snapshot.bytes[0]);
    cr_assert_eq(covered + journal.length, count);
    cr_assert(journal.length == 0 || (uint8_t)journal.bytes[0] == covered + 1);
    buffer_free(&snapshot);
    buffer_free(&journal);
}

Test(database, is_whole_however_snapshots_chores_and_restarts_interleave) {
    uint64_t seed = 3;
    commit((WorldWrite){.founding = true, .snapshot = filled(10, 0)});
    for (uint8_t count = 1; count < 40; count++) {
        WorldWrite write = {.journal = filled(1, (char)count)};
        if (random_below(&seed, 3) == 0) {
            write.snapshot = filled(1 + random_below(&seed, 3 * SNAPSHOT_CHUNK_BYTES), (char)count);
            write.founding = random_below(&seed, 4) == 0;
        }
        commit(write);
        for (uint32_t n = random_below(&seed, 3); n > 0; n--)
            cr_assert(writer_do_chore(&writer, &error));
        if (random_below(&seed, 8) == 0) close_database(), open_database();
        assert_stored_writes(count);
    }
    commit((WorldWrite){.removed = true});
    while (writer_has_chores(&writer)) cr_assert(writer_do_chore(&writer, &error));
    cr_assert_eq(database_number(writer.database, "SELECT count(*) FROM chunks"), 0);
    cr_assert_lt(database_number(writer.database, "PRAGMA page_count"), 1100);
}

static Recovered recover(const char *id) {
    Recovered found;
    recover_read(writer.database, id, &found);
    recover_rebuild(&found);
    return found;
}

static void store_scene(Scene *scene, uint8_t simulation) {
    WorldWrite first = {.founding = true};
    World *empty = world_create(20, 0);
    world_save(empty, &first.snapshot);
    world_destroy(empty);
    first.snapshot.bytes[1] = (char)simulation;
    commit(first);
    commit((WorldWrite){.journal = scene->journal, .header.tick = world_tick(scene->world)});
    scene->journal = (Buffer){0};
}

Test(database, a_journal_of_another_simulation_version_yields_every_thing) {
    Scene scene = scene_new();
    scene_add_shuttle(&scene, 0);
    scene_claim(&scene, "{'method':'add_stop','made':['s90'],'params':{'track':'line0','at':300}}");
    scene_claim(&scene,
                "{'method':'add_train','params':{'id':'b','stop':'west0','cars':[{'length':9}]}}");
    scene_claim(&scene,
                "{'method':'add_train','params':{'id':'c','stop':'s90','cars':[{'length':9}]}}");
    journal_run_to(scene.world, 100);
    store_scene(&scene, SIMULATION_VERSION + 1);
    Recovered found = recover("w");
    cr_assert_eq(found.outcome, RECOVERED_WORLD, "%s", found.problem.message);
    cr_assert(found.load.converted);
    cr_assert_eq(registry_count(&found.world->railway.train_registry), 3);
    cr_assert_eq(world_tick(found.world), 100);
    world_destroy(found.world);
    scene_free(&scene);
}

Test(database, a_row_that_is_changed_missing_or_moved_is_damage) {
    const char *damage[] = {
        "UPDATE chunks SET bytes = zeroblob(length(bytes)) WHERE series = 1",
        "UPDATE chunks SET bytes = replace(bytes, 'train0', 'train1') WHERE series = 2",
        "DELETE FROM chunks WHERE series = 2",
        "UPDATE chunks SET series = 3 - series, position = position + 1",
        "UPDATE worlds SET id = 'v'",
        "UPDATE worlds SET head = substr(head, 2)",
    };
    Scene scene = scene_new();
    scene_add_shuttle(&scene, 0);
    store_scene(&scene, SIMULATION_VERSION);
    for (size_t i = 0; i < COUNT_OF(damage); i++) {
        database_begin(writer.database);
        database_query(writer.database, damage[i], "");
        cr_assert(database_ok(writer.database), "%s", damage[i]);
        const char *id = strstr(damage[i], "'v'") ? "v" : "w";
        Recovered found = recover(id);
        cr_assert_eq(found.outcome, RECOVERED_DAMAGED, "%s", damage[i]);
        cr_assert(strstr(found.problem.message, "is damaged") &&
                  strstr(found.problem.message, path));
        WorldWrite removal = {.id = {id[0]}, .removed = true};
        writer_apply(&writer, &removal);
        cr_assert_eq(recover(id).outcome, RECOVERED_NOTHING, "%s", damage[i]);
        database_query(writer.database, "ROLLBACK", "");
    }
    scene_free(&scene);
}
