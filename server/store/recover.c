#include "server/store/recover.h"

#include <stdio.h>

#include "protocol/schema.h"
#include "server/store/journal.h"

static bool rebuild(Recovered *recovered, const Buffer *snapshot, const Buffer *journal,
                    const Folder *folder, RailError *error) {
    LoadReport report;
    RailError cause;
    World *world = world_load(snapshot->bytes, snapshot->length, &report, &cause);
    if (world == NULL) {
        const char *kind = cause.reason == RAIL_UNAVAILABLE ? "needs a newer server" : "is damaged";
        return folder_fail(folder, error, "%s: world \"%s\": %s", kind, recovered->id,
                           cause.message);
    }
    recovered->world = world;
    recovered->snapshot_bytes = snapshot->length;
    recovered->replayed = journal->length > 0 || world_tick(world) != recovered->standing.tick;
    recovered->converted = report.converted;
    return journal_apply(world, journal, recovered->standing.tick, &recovered->converted, &cause) ||
           folder_fail(folder, error,
                       "has a journal that this server cannot replay; run the one that wrote it, "
                       "and stop it with SIGTERM: world \"%s\": %s",
                       recovered->id, cause.message);
}

static bool recover_world(Database *database, const Folder *folder, const char *id,
                          Recovered *recovered, RailError *error) {
    Buffer snapshot = {0}, journal = {0};
    Head head = {0};
    if (!is_valid_id(id) || !tables_get_head(database, id, &head)) {
        database_damaged(database, "a world has a malformed id");
    }
    tables_read_chunks(database, head.snapshot, &snapshot);
    tables_read_chunks(database, head.journal, &journal);
    snprintf(recovered->id, sizeof recovered->id, "%s", id);
    recovered->standing = head.standing;
    bool rebuilt = database_finish_reading(database, error) &&
                   rebuild(recovered, &snapshot, &journal, folder, error);
    buffer_free(&snapshot);
    buffer_free(&journal);
    return rebuilt;
}

bool recover_worlds(Database *database, const Folder *folder, RecoveredWorlds *worlds,
                    RailError *error) {
    WorldIds ids = {0};
    tables_list_worlds(database, &ids);
    bool recovered = database_finish_reading(database, error);
    for (uint32_t i = 0; i < ids.count; i++) {
        ARRAY_PUSH(worlds, (Recovered){0});
        recovered = recovered && recover_world(database, folder, ids.items[i]->chars,
                                               &ARRAY_LAST(worlds), error);
        text_release(ids.items[i]);
    }
    ARRAY_FREE(&ids);
    if (!recovered) recovered_worlds_free(worlds);
    return recovered;
}

void recovered_worlds_free(RecoveredWorlds *worlds) {
    ARRAY_EACH (Recovered, recovered, worlds) {
        if (recovered->world) world_destroy(recovered->world);
    }
    ARRAY_FREE(worlds);
}
