#include "server/tick/recovery.h"

#include "server/log.h"
#include "server/tick/freeze.h"
#include "server/tick/peers.h"
#include "server/tick/recorder.h"

void log_load_report(const char *id, const LoadReport *report) {
    bool own = report->simulation == SIMULATION_VERSION;
    if (!own) {
        log_info(
            "world \"%s\" was stored by simulation version %u; its trains plan their ways anew", id,
            report->simulation);
    }
    if (report->mended > 0) {
        log_write(own ? LOG_ERROR : LOG_WARN,
                  "%sworld \"%s\" was not valid as it was stored, and is mended in %u places; the "
                  "first: %s",
                  own ? "a fault in Switchback: " : "", id, report->mended, report->first_mend);
    }
}

static void log_recovery(const char *id, const Recovered *stored) {
    if (stored->outcome == RECOVERED_DAMAGED) {
        log_error("world \"%s\" is set aside, with what is stored of it untouched: %s", id,
                  stored->problem.message);
        return;
    }
    log_load_report(id, &stored->load);
    if (stored->outcome == RECOVERED_FAULTY) {
        log_error("a fault in Switchback: world \"%s\" did not replay as it first ran: %s; it has "
                  "every command, but its trains may be elsewhere",
                  id, stored->problem.message);
    } else if (stored->load.simulation != SIMULATION_VERSION && stored->replayed) {
        log_warn("world \"%s\" was not stopped cleanly by the version that stored it; it has every "
                 "command, but trains that met others may be elsewhere",
                 id);
    }
}

static World *empty_world(const Host *host) {
    return world_create(host->options->tick_rate, 0);
}

static void adopt(Worker *worker, HostedWorld *hosted, const Recovered *stored, bool paused) {
    log_recovery(hosted->id->chars, stored);
    bool damaged = stored->outcome == RECOVERED_DAMAGED;
    hosted_set_damage(worker, hosted, damaged ? stored->problem.message : NULL);
    hosted_replace(hosted, damaged ? empty_world(worker->host) : stored->world);
    Logbook *logbook = &hosted->logbook;
    logbook_reset(logbook);
    if (!damaged) {
        logbook->header = stored->header;
        logbook->snapshot_bytes = stored->snapshot_bytes;
        logbook->replay_time = stored->replayed ? SNAPSHOT_NOW : 0;
        /* If its stored form would not replay to this world, that must not be added to. */
        logbook->founding = stored->load.converted || stored->load.mended > 0 ||
                            stored->outcome == RECOVERED_FAULTY;
        logbook->due = !worker->host->serving && (logbook->founding || stored->replayed);
    }
    hosted_reset_clock(worker, hosted, paused, logbook->header.clock.speed);
}

static void load_world(Worker *worker, const char *id) {
    Host *host = worker->host;
    Recovered stored = {.outcome = RECOVERED_NOTHING};
    if (is_valid_id(id)) store_recover(host->store, id, &stored);
    if (stored.outcome == RECOVERED_NOTHING) {
        log_error("a stored world has the malformed id \"%.64s\", and is left as it is", id);
        return;
    }
    adopt(worker, worlds_add(host, id, empty_world(host), true), &stored,
          stored.header.clock.paused || host->options->paused);
}

bool recovery_load_worlds(Worker *worker, RailError *error) {
    WorldIds ids = {0};
    bool listed = store_list_worlds(worker->host->store, &ids, error);
    for (uint32_t i = 0; listed && i < ids.count; i++) load_world(worker, ids.items[i]->chars);
    world_ids_free(&ids);
    return listed;
}

static void roll_back(Worker *worker, HostedWorld *hosted) {
    Recovered stored;
    store_recover(worker->host->store, hosted->id->chars, &stored);
    worker->batch->write_set.resumes = true;
    if (stored.outcome == RECOVERED_NOTHING) {
        hosted_close(worker, hosted);
        return;
    }
    /* --paused holds only until a client says otherwise. */
    bool chosen = stored.header.clock.paused;
    bool paused = hosted->logbook.header.clock.paused == chosen
                      ? hosted_is_paused_unfrozen(hosted)
                      : chosen || worker->host->options->paused;
    adopt(worker, hosted, &stored, paused);
    recorder_add_world(worker, hosted);
    ARRAY_EACH (Peer *, member, &hosted->room.members) (*member)->step_undone = (*member)->stepping;
}

void recovery_follow_storage(Worker *worker, HostedWorld *hosted) {
    uint64_t changes = worker->host->relay->storage_changes;
    if (changes == hosted->storage_changes) return;
    hosted->storage_changes = changes;
    if (store_claim_loss(worker->host->store, hosted->id->chars)) roll_back(worker, hosted);
    hosted_update_freeze(worker, hosted);
}

void recovery_reopen_removed(Host *host, Nanos now) {
    WorldIds ids = {0};
    store_list_losses(host->store, &ids);
    ARRAY_EACH (Text *, id, &ids) {
        if (worlds_find(&host->worlds, (*id)->chars)) continue;
        HostedWorld *hosted =
            worlds_add(host, (*id)->chars, empty_world(host), host->options->paused);
        agenda_wake(&host->agenda, &hosted->room, now);
    }
    world_ids_free(&ids);
}
