#include "server/store/keeper.h"

#include "server/log.h"
#include "server/store/custody.h"
#include "server/store/recording.h"
#include "server/store/store.h"
#include "server/tick/host.h"

/* A recording has a hash after every command and tick, unless that would take over a quarter of the
 * thread's time for longer than a burst. The least cost bounds the size of the file. */
#define HASHING_BURST (8 * SECOND)
#define LEAST_HASH_COST (20 * MICROSECOND)
enum { HASHING_SHARE = 4, HEAD_BYTES = 64 };

static Parcel *parcel_of(const Host *host) {
    return &host->batch->parcel;
}

/* Recording */

static void record_hash_if_affordable(Host *host, HostedWorld *hosted) {
    Nanos started = steady_now(), *paid_until = &hosted->logbook.hashing_paid_until;
    if (*paid_until > started + HASHING_BURST) return;
    recording_add_hash(&parcel_of(host)->recording, hosted->id->chars, hosted->world);
    Nanos cost = later(steady_now() - started, LEAST_HASH_COST);
    *paid_until = later(*paid_until, started) + cost * HASHING_SHARE * host->worlds.all.count;
}

static void record_world(Host *host, HostedWorld *hosted) {
    if (!host->keeper.recording) return;
    Buffer *lines = &parcel_of(host)->recording;
    recording_add_image(lines, hosted->id->chars, hosted->world, hosted->logbook.standing.clock);
    recording_add_hash(lines, hosted->id->chars, hosted->world);
}

/* What happens to worlds */

void keeper_note_standing(Host *host, HostedWorld *hosted) {
    if (host->options->data == NULL || hosted->logbook.due) return;
    hosted->logbook.due = true;
    ARRAY_PUSH(&host->keeper.due, hosted);
}

void keeper_note_world(Host *host, HostedWorld *hosted) {
    hosted->logbook.founding = true;
    keeper_note_standing(host, hosted);
    record_world(host, hosted);
}

static void push_write(Host *host, const HostedWorld *hosted, WorldWrite write) {
    Parcel *parcel = parcel_of(host);
    snprintf(write.id, sizeof write.id, "%s", hosted->id->chars);
    ARRAY_PUSH(&parcel->writes, write);
    parcel->bytes += HEAD_BYTES;
}

static void forget_unwritten(Keeper *keeper, HostedWorld *hosted) {
    for (uint32_t i = keeper->due.count; hosted->logbook.due && i-- > 0;) {
        if (keeper->due.items[i] != hosted) continue;
        ARRAY_REMOVE(&keeper->due, i);
        hosted->logbook.due = false;
    }
    buffer_free(&hosted->logbook.journal);
}

void keeper_note_removal(Host *host, HostedWorld *hosted) {
    forget_unwritten(&host->keeper, hosted);
    if (host->keeper.failing) return; /* it was never stored */
    if (host->options->data) push_write(host, hosted, (WorldWrite){.removed = true});
    if (!host->keeper.recording) return;
    recording_add_hash(&parcel_of(host)->recording, hosted->id->chars, hosted->world);
    recording_add_removal(&parcel_of(host)->recording, hosted->id->chars, hosted->world);
}

void keeper_note_command(Host *host, HostedWorld *hosted, const Buffer *record) {
    keeper_note_standing(host, hosted);
    if (host->keeper.journalling) {
        logbook_add_command(&hosted->logbook, hosted->world, record, steady_now() - host->now);
        parcel_of(host)->bytes += record->length;
    } else {
        hosted->logbook.founding = true;
    }
    if (!host->keeper.recording) return;
    recording_add_command(&parcel_of(host)->recording, hosted->id->chars, hosted->world, record);
    record_hash_if_affordable(host, hosted);
}

void keeper_note_ticks(Host *host, HostedWorld *hosted, Nanos took) {
    Logbook *logbook = &hosted->logbook;
    logbook->replay_time += took;
    if (logbook_is_behind(logbook, hosted->world, host->now)) keeper_note_standing(host, hosted);
    if (host->keeper.recording && took > 0) record_hash_if_affordable(host, hosted);
}

void keeper_note_clock(Host *host, HostedWorld *hosted, bool pause_chosen) {
    StoredClock *clock = &hosted->logbook.standing.clock;
    if (pause_chosen) clock->paused = hosted->clock.paused;
    clock->speed = hosted->clock.speed;
    keeper_note_standing(host, hosted);
}

void keeper_note_reply(Host *host, HostedWorld *hosted) {
    bool unstored = world_tick(hosted->world) != hosted->logbook.standing.tick;
    if (unstored && hosted->clock.paused) keeper_note_standing(host, hosted);
}

/* What may happen */

bool keeper_can_write(const Host *host, RailError *error) {
    if (host->keeper.failing) store_describe_outage(error);
    return !host->keeper.failing;
}

bool keeper_allows_change(const Host *host, const HostedWorld *hosted, RailError *error) {
    return keeper_can_write(host, error) &&
           custody_require_here(&hosted->logbook.standing.custody, error);
}

bool keeper_allows_removal(const Host *host, const HostedWorld *hosted, RailError *error) {
    bool gone = hosted->logbook.standing.custody.state == CUSTODY_GONE;
    return gone ? keeper_can_write(host, error) : keeper_allows_change(host, hosted, error);
}

void keeper_update_hold(Host *host, HostedWorld *hosted) {
    Logbook *logbook = &hosted->logbook;
    RailError why;
    bool held = !keeper_allows_change(host, hosted, &why);
    if (held == logbook->held) return;
    logbook->held = held;
    if (held) logbook->paused_before_hold = hosted->clock.paused;
    hosted_set_clock(host, hosted, held || logbook->paused_before_hold, hosted->clock.speed);
}

static void set_clock(Host *host, HostedWorld *hosted, bool paused, double speed) {
    host_look_at_clock(host);
    hosted->logbook.held = false;
    hosted_set_clock(host, hosted, paused, speed);
    keeper_update_hold(host, hosted);
}

void keeper_replace(Host *host, HostedWorld *hosted, World *world, StoredClock clock) {
    hosted_replace(host, hosted, world);
    hosted->logbook.standing.clock = clock;
    set_clock(host, hosted, clock.paused || host->options->paused, clock.speed);
    keeper_note_world(host, hosted);
}

/* Batches */

/* A JSON-RPC batch that is still being run has results that may be stored apart from its reply. */
static void mark_unfinished_batches(Host *host) {
    const Peer *peer;
    TAILQ_FOREACH(peer, &host->peers.waiting, in_waiting) {
        if (peer->link && peer->batch_reply.length > 0) {
            batch_address(host->batch, peer->link)->in_doubt = true;
        }
    }
}

static void write_world(Host *host, HostedWorld *hosted) {
    Logbook *logbook = &hosted->logbook;
    Keeper *keeper = &host->keeper;
    Buffer snapshot = {0};
    if (logbook_wants_snapshot(logbook, host->worlds.all.count)) {
        if (logbook->snapshot_bytes > SNAPSHOT_CHUNK_BYTES)
            snapshot = store_take_spare(keeper->store);
        snapshot = logbook_take_snapshot(logbook, hosted->world, snapshot);
        keeper->snapshots++;
        keeper->longest_snapshot = later(keeper->longest_snapshot, logbook->snapshot_time);
    }
    push_write(host, hosted, logbook_write(logbook, hosted->world, snapshot, host->now));
}

void keeper_flush(Host *host) {
    Keeper *keeper = &host->keeper;
    for (uint32_t i = 0; i < keeper->due.count; i++) write_world(host, keeper->due.items[i]);
    keeper->due.count = 0;
    if (batch_is_empty(host->batch)) return;
    parcel_of(host)->failures = keeper->failures;
    relay_weigh(host->relay, host->batch);
    store_submit(keeper->store, host->batch);
    host->batch = relay_new_batch(host->relay);
    if (keeper->journalling) mark_unfinished_batches(host);
}

/* Going back to what is stored */

/* Takes the world. */
static void adopt(Host *host, Recovered *stored) {
    HostedWorld *hosted = worlds_find(&host->worlds, stored->id);
    StoredClock clock = stored->standing.clock;
    bool paused = clock.paused || host->options->paused;
    if (hosted == NULL) {
        hosted = worlds_add(host, stored->id, stored->world, paused);
    } else {
        /* --paused holds only until a client says otherwise. */
        const Logbook *logbook = &hosted->logbook;
        bool was_paused = logbook->held ? logbook->paused_before_hold : hosted->clock.paused;
        if (logbook->standing.clock.paused == clock.paused) paused = was_paused;
        hosted_replace(host, hosted, stored->world);
        record_world(host, hosted);
    }
    stored->world = NULL;
    forget_unwritten(&host->keeper, hosted);
    hosted->logbook = (Logbook){.standing = stored->standing,
                                .founding = stored->converted,
                                .snapshot_bytes = stored->snapshot_bytes,
                                .replay_time = stored->replayed ? SNAPSHOT_NOW : 0};
    set_clock(host, hosted, paused, clock.speed);
    if (!stored->converted) return;
    log_warn("world \"%s\" was stored by another version of the simulation; its trains may resume "
             "from other places",
             stored->id);
}

static void drop_worlds_not_in(Host *host, const RecoveredWorlds *stored) {
    for (uint32_t i = host->worlds.all.count; i-- > 0;) {
        HostedWorld *hosted = host->worlds.all.items[i];
        bool kept = false;
        ARRAY_EACH (const Recovered, each, stored) kept |= strcmp(each->id, hosted->id->chars) == 0;
        if (!kept) worlds_remove(host, hosted);
    }
}

static bool load_worlds(Host *host, RailError *error) {
    RecoveredWorlds stored = {0};
    if (!store_recover(host->keeper.store, &stored, error)) return false;
    drop_worlds_not_in(host, &stored);
    ARRAY_EACH (Recovered, each, &stored) adopt(host, each);
    recovered_worlds_free(&stored);
    return true;
}

/* The clients of a world whose removal was not stored have lost their places in it. */
static void dismiss_strays(Host *host) {
    Peer *peer;
    TAILQ_FOREACH(peer, &host->peers.all, in_all) {
        bool stray = peer->hosted == NULL && worlds_find(&host->worlds, peer->world_id);
        if (stray || peer->batch_reply.length > 0) peer_dismiss(host, peer, FAREWELL_STORAGE);
    }
}

static bool is_anyone_stepping(const Host *host) {
    const Peer *peer;
    TAILQ_FOREACH(peer, &host->peers.waiting, in_waiting) {
        if (peer->stepping) return true;
    }
    return false;
}

bool keeper_check(Host *host, RailError *error) {
    Keeper *keeper = &host->keeper;
    if (!keeper->journalling) return true;
    StoreHealth health = store_health(keeper->store);
    if (health.failures != keeper->failures) {
        keeper_flush(host);
        keeper->failures = health.failures;
        keeper->failing = true;
        if (!load_worlds(host, error)) return false;
        dismiss_strays(host);
    }
    /* A step that began before the failure must meet it, however short it was. */
    if (keeper->failing && !health.failing && !is_anyone_stepping(host)) {
        keeper->failing = false;
        host_look_at_clock(host);
        for (uint32_t i = 0; i < host->worlds.all.count; i++) {
            keeper_update_hold(host, host->worlds.all.items[i]);
        }
    }
    return true;
}

/* Starting and stopping */

bool keeper_open(Host *host, RailError *error) {
    host->keeper.store = store_open(host->options->data, host->options->record, error);
    return host->keeper.store && load_worlds(host, error);
}

bool keeper_start(Host *host, RailError *error) {
    Keeper *keeper = &host->keeper;
    if (!store_start(keeper->store, host->relay, error)) return false;
    keeper->journalling = host->options->data != NULL;
    keeper->recording = host->options->record != NULL;
    for (uint32_t i = 0; i < host->worlds.all.count; i++) {
        HostedWorld *hosted = host->worlds.all.items[i];
        if (hosted->logbook.founding || hosted->logbook.replay_time > 0)
            keeper_note_standing(host, hosted);
        record_world(host, hosted);
    }
    keeper_flush(host);
    store_drain(keeper->store);
    StoreHealth health = store_health(keeper->store);
    if (health.failures > 0) *error = health.fault;
    return health.failures == 0;
}

void keeper_stop(Host *host) {
    for (uint32_t i = 0; i < host->worlds.all.count && !host->keeper.failing; i++) {
        HostedWorld *hosted = host->worlds.all.items[i];
        Logbook *logbook = &hosted->logbook;
        if (host->keeper.recording) {
            recording_add_hash(&parcel_of(host)->recording, hosted->id->chars, hosted->world);
        }
        if (logbook->replay_time > 0) logbook->replay_time = SNAPSHOT_NOW;
        if (logbook->replay_time > 0 || logbook->standing.tick != world_tick(hosted->world)) {
            keeper_note_standing(host, hosted);
        }
    }
    keeper_flush(host);
}

void keeper_close(Keeper *keeper) {
    store_close(keeper->store);
    ARRAY_FREE(&keeper->due);
}
