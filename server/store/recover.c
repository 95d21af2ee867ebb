#include "server/store/recover.h"

#include "server/guard.h"
#include "server/store/journal.h"

void recover_read(Database *database, const char *id, Recovered *recovered) {
    WorldRow row;
    *recovered = (Recovered){.outcome = RECOVERED_NOTHING};
    if (tables_get_world(database, id, &row)) {
        recovered->outcome = RECOVERED_WORLD;
        recovered->header = row.header;
        tables_read_chunks(database, row.snapshot, &recovered->snapshot);
        tables_read_chunks(database, row.journal, &recovered->journal);
    }
    if (!database_finish_reading(database, &recovered->problem))
        recovered->outcome = RECOVERED_DAMAGED;
}

static RecoveryOutcome rebuild(Recovered *recovered) {
    World *world = world_load(recovered->snapshot.bytes, recovered->snapshot.length,
                              &recovered->load, &recovered->problem);
    recovered->snapshot_bytes = recovered->snapshot.length;
    buffer_free(&recovered->snapshot);
    if (world == NULL) return RECOVERED_DAMAGED;
    uint64_t tick = recovered->header.tick;
    recovered->replayed = recovered->journal.length > 0 || world_tick(world) != tick;
    bool exact = !recovered->load.converted && recovered->load.mended == 0;
    JournalOutcome outcome =
        journal_apply(world, &recovered->journal, tick, exact, &recovered->problem);
    if (outcome == JOURNAL_FAILED) {
        world_destroy(world);
        return RECOVERED_DAMAGED;
    }
    recovered->world = world;
    return outcome == JOURNAL_FAULTY ? RECOVERED_FAULTY : RECOVERED_WORLD;
}

static void try_to_rebuild(void *context) {
    Recovered *recovered = context;
    recovered->outcome = rebuild(recovered);
}

void recover_rebuild(Recovered *recovered) {
    if (recovered->outcome == RECOVERED_WORLD &&
        !guard_run(try_to_rebuild, recovered, &recovered->problem)) {
        recovered->outcome = RECOVERED_DAMAGED;
    }
    buffer_free(&recovered->snapshot);
    buffer_free(&recovered->journal);
}
