#include "server/store/check.h"

#include <inttypes.h>
#include <stdio.h>

#include "protocol/json/write.h"
#include "server/log.h"
#include "server/store/recover.h"

static void describe_sound(Buffer *line, const Recovered *found) {
    const World *world = found->world;
    buffer_printf(line, "sound: tick %" PRIu64 ", %u tracks, %u trains", world_tick(world),
                  world_count(world, KIND_TRACK), world_count(world, KIND_TRAIN));
    if (found->load.converted)
        buffer_printf(line, "; stored by simulation version %u", found->load.simulation);
    if (found->load.mended > 0)
        buffer_printf(line, "; loading mends %u things", found->load.mended);
}

static bool describe(Buffer *line, const Recovered *found) {
    if (found->outcome != RECOVERED_WORLD) {
        buffer_append_text(line, found->outcome == RECOVERED_FAULTY ? "faulty: " : "damaged: ");
        log_append_printable(line, found->outcome == RECOVERED_NOTHING ? "its id is malformed"
                                                                       : found->problem.message);
        return false;
    }
    bool own_mend = found->load.mended > 0 && found->load.simulation == SIMULATION_VERSION;
    const char *broken_rule =
        own_mend ? "it loads only once it is mended" : world_validate(found->world);
    if (broken_rule) {
        buffer_printf(line, "faulty: %s", broken_rule);
    } else {
        describe_sound(line, found);
    }
    return broken_rule == NULL;
}

static bool check_world(Database *database, const char *id) {
    Recovered found;
    recover_read(database, id, &found);
    recover_rebuild(&found);
    Buffer line = {0};
    json_string(&line, id);
    buffer_append_text(&line, " is ");
    bool sound = describe(&line, &found);
    printf("%.*s\n", (int)line.length, line.bytes);
    buffer_free(&line);
    world_destroy(found.world);
    return sound;
}

static bool check_folder(const Folder *folder, uint32_t *unsound, RailError *error) {
    if (!database_exists(folder)) return folder_fail(folder, error, "holds no worlds");
    Database *database = database_open(folder, error);
    if (database == NULL) return false;
    WorldIds ids = {0};
    tables_list_worlds(database, &ids);
    bool listed = database_finish_reading(database, error);
    for (uint32_t i = 0; listed && i < ids.count; i++)
        *unsound += !check_world(database, ids.items[i]->chars);
    world_ids_free(&ids);
    database_close(database);
    return listed;
}

int check_main(const char *data) {
    if (data == NULL) {
        log_error("check needs --data, not --memory");
        return EXIT_FAILURE;
    }
    Folder folder;
    RailError error;
    uint32_t unsound = 0;
    bool checked =
        folder_open_existing(&folder, data, &error) && check_folder(&folder, &unsound, &error);
    if (!checked) log_error("%s", error.message);
    folder_close(&folder);
    return checked && unsound == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
