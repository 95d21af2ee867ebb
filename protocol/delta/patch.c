/* Brings one table of a subscriber's mirror up to date: first what is gone, then what is new to it,
 * then what changed. */
#include "protocol/delta/region.h"
#include "protocol/json/write.h"
#include "protocol/state/encode.h"

typedef struct {
    Subscriber *subscriber;
    Publisher *publisher;
    const World *world;
    Parts *parts;
    Kind kind;
    bool due;
    /* The publisher's scratch. Lists of slots are ascending once they are complete. */
    IdList *edited, *stale_meta, *candidates, *entered;
    NameList *gone;
} Table;

static void remove_ids(IdList *sorted, const IdList *unwanted) {
    if (unwanted->count == 0) return;
    uint32_t kept = 0;
    ARRAY_EACH (const uint32_t, id, sorted) {
        if (!id_list_has(unwanted, *id)) sorted->items[kept++] = *id;
    }
    sorted->count = kept;
}

static void append_ids(IdList *list, const IdList *more) {
    ARRAY_EACH (const uint32_t, id, more) ARRAY_PUSH(list, *id);
}

/* Whether the mirror holds the living thing in that slot. */
static bool is_shown(const Table *table, uint32_t slot) {
    const Subscriber *subscriber = table->subscriber;
    if (subscriber->listed) return id_list_has(&subscriber->shown[table->kind], slot);
    return world_thing(table->world, table->kind, slot)->serial <= subscriber->serials[table->kind];
}

static void read_edits(Table *table) {
    Subscriber *subscriber = table->subscriber;
    Publisher *publisher = table->publisher;
    IdList *shown = &subscriber->shown[table->kind], *dropped = &publisher->scratch.dropped;
    dropped->count = 0;
    for (uint64_t i = subscriber->edits_seen - publisher->first_edit; i < publisher->edits.count;
         i++) {
        const Change *change = &publisher->edits.items[i];
        if (change->kind != table->kind || (change->blades_only && !subscriber->interest.positions))
            continue;
        if (!change->removed) {
            if (table->edited->count == 0 || ARRAY_LAST(table->edited) != change->id)
                ARRAY_PUSH(table->edited, change->id);
            if (change->meta_replaced) ARRAY_PUSH(table->stale_meta, change->id);
        } else if (!subscriber->listed || id_list_has(shown, change->id)) {
            ARRAY_PUSH(table->gone, change->name);
            ARRAY_PUSH(dropped, change->id);
        }
    }
    id_list_sort_unique(table->edited);
    id_list_sort_unique(table->stale_meta);
    id_list_sort_unique(dropped);
    remove_ids(shown, dropped);
}

/* Lists the things that may have come into view or gone out of it. */
static void gather_candidates(Table *table) {
    Subscriber *subscriber = table->subscriber;
    const Interest *interest = &subscriber->interest;
    IdList *candidates = table->candidates;
    bool mirrors_all = !subscriber->listed && !subscriber->starting;
    if (subscriber->moved && (!interest->bounded || mirrors_all)) {
        uint32_t slots = world_registry(table->world, table->kind)->slot_count;
        for (uint32_t slot = 0; slot < slots; slot++) ARRAY_PUSH(candidates, slot);
        return;
    }
    append_ids(candidates, table->edited);
    if (interest->bounded && table->kind == KIND_TRAIN) {
        ARRAY_EACH (const uint32_t, id, table->edited) {
            if (world_thing(table->world, KIND_TRAIN, *id)) region_note_train(subscriber, *id);
        }
        if (table->due) region_gather_trains(subscriber, candidates);
    } else if (subscriber->moved) {
        append_ids(candidates, &subscriber->shown[table->kind]);
        region_gather(table->publisher, interest->region, table->kind, candidates);
    }
    id_list_sort_unique(candidates);
}

/* Fills `entered`, adds to `gone`, and keeps the subscriber's list of what it has. */
static void sort_candidates(Table *table) {
    Subscriber *subscriber = table->subscriber;
    const Interest *interest = &subscriber->interest;
    IdList *shown = &subscriber->shown[table->kind], *left = &table->publisher->scratch.left;
    left->count = 0;
    ARRAY_EACH (const uint32_t, slot, table->candidates) {
        const Thing *thing = world_thing(table->world, table->kind, *slot);
        if (thing == NULL) continue;
        bool was = is_shown(table, *slot);
        bool is =
            !interest->bounded || region_holds(table->world, interest->region, table->kind, *slot);
        if (is && !was) ARRAY_PUSH(table->entered, *slot);
        if (was && !is) {
            ARRAY_PUSH(table->gone, thing->id);
            ARRAY_PUSH(left, *slot);
        }
        if (was && is && interest->bounded && !subscriber->listed) ARRAY_PUSH(shown, *slot);
    }
    remove_ids(shown, left);
    if (interest->bounded && table->entered->count > 0) {
        append_ids(shown, table->entered);
        id_list_sort_unique(shown);
    }
}

/* Whether this delta has already written the slot's thing whole. */
static inline bool was_entered(const Table *table, uint32_t slot) {
    return table->entered->count > 0 && id_list_has(table->entered, slot);
}

/* NULL if the slot is empty or was entered. */
static inline const Thing *thing_to_update(const Table *table, uint32_t slot) {
    return was_entered(table, slot) ? NULL : world_thing(table->world, table->kind, slot);
}

/* Whether the mirror held the slot's thing before this delta, and still will after it. */
static bool stays(const Table *table, uint32_t slot) {
    const Subscriber *subscriber = table->subscriber;
    if (subscriber->interest.bounded && !id_list_has(&subscriber->shown[table->kind], slot))
        return false;
    return thing_to_update(table, slot) != NULL;
}

static inline Buffer *begin_member(const Table *table, const Text *name) {
    Buffer *out = parts_begin_item(table->parts, (int)table->kind);
    char *cursor = json_format_id(buffer_room(out, JSON_ID_BYTES + 1), name);
    json_end_at(out, json_format_raw(cursor, ":"));
    return out;
}

static inline Buffer *begin_thing(const Table *table, const Thing *thing) {
    Buffer *out = begin_member(table, thing->id);
    json_raw(out, "{");
    return out;
}

static inline void end_thing(const Table *table, Buffer *out) {
    json_raw(out, "}");
    parts_end_item(table->parts);
}

static int compare_names(const void *left, const void *right) {
    return strcmp((*(Text *const *)left)->chars, (*(Text *const *)right)->chars);
}

/* A merge patch cannot replace an object, only merge into it. So a thing that was made again, or
 * whose meta was replaced, is cleared in one part of the delta and written in the next. */
static void write_removals(const Table *table) {
    const Registry *registry = world_registry(table->world, table->kind);
    bool rewritten = false;
    ARRAY_SORT(table->gone, compare_names);
    ARRAY_EACH (Text *, name, table->gone) {
        if (name > table->gone->items && compare_names(name - 1, name) == 0) continue;
        json_raw(begin_member(table, *name), "null");
        parts_end_item(table->parts);
        rewritten |= id_list_has(table->entered, registry_find(registry, (*name)->chars));
    }
    ARRAY_EACH (const uint32_t, slot, table->stale_meta) {
        const Thing *thing = world_thing(table->world, table->kind, *slot);
        if (!stays(table, *slot) || thing->meta == NULL) continue;
        Buffer *out = begin_thing(table, thing);
        json_put_raw(out, "meta", "null");
        end_thing(table, out);
        rewritten = true;
    }
    if (rewritten) parts_cut(table->parts);
}

/* A set of facets, as bits. */
typedef unsigned Facets;

#define FACET_BIT(facet) (1U << (facet))
#define STANDING_FACETS (FACET_BIT(FACET_DEFINITION) | FACET_BIT(FACET_STATUS))

static Facets moving_facets(const Subscriber *subscriber) {
    if (subscriber->interest.detail == DETAIL_BOGIES) return FACET_BIT(FACET_MOVEMENT);
    return FACET_BIT(FACET_PATH) | FACET_BIT(FACET_LAW);
}

static void write_facets(const Table *table, Buffer *out, TrainId id, Facets facets) {
    if (table->publisher->trains.items[id].stored) facets &= ~FACET_BIT(FACET_PATH);
    for (Facet facet = 0; facet < FACET_COUNT; facet++) {
        if (facets & FACET_BIT(facet)) publisher_write_facet(table->publisher, out, id, facet);
    }
}

static void write_whole(const Table *table, uint32_t slot, bool over_old) {
    Buffer *out = begin_thing(table, world_thing(table->world, table->kind, slot));
    if (table->kind == KIND_TRAIN) {
        write_facets(table, out, slot, STANDING_FACETS | moving_facets(table->subscriber));
        if (table->publisher->trains.items[slot].explained)
            encode_train_standing(out, table->world, slot, false);
        if (!over_old) encode_train_drive(out, table->world, slot, false);
    } else {
        publisher_write_thing(table->publisher, out, table->kind, slot);
    }
    if (table->kind == KIND_JUNCTION && table->subscriber->interest.positions)
        encode_position(out, table->world, slot, world_blades(table->world, slot), over_old);
    if (over_old) encode_absent(out, table->world, table->kind, slot);
    end_thing(table, out);
}

static Facets facets_changed(const TrainView *view, Facets among, uint64_t since_edition) {
    Facets changed = 0;
    for (Facet facet = 0; facet < FACET_COUNT; facet++) {
        if (view->changed_in[facet] > since_edition) changed |= FACET_BIT(facet);
    }
    return changed & among;
}

static void clear_place(Buffer *out, Detail detail) {
    if (detail == DETAIL_MOTION) {
        json_put_raw(out, "path", "null");
    } else {
        json_put_raw(out, "head", "null");
        json_put_raw(out, "bogies", "null");
        json_put_raw(out, "turnouts", "null");
    }
}

/* For a train of which only the bogies detail's movement is new: nearly all of such a stream. */
ALWAYS_INLINE void update_movement(const Table *table, TrainId id) {
    if (was_entered(table, id)) return;
    if (publisher_ready_stencil(table->publisher, id)) {
        publisher_write_stencil(table->publisher, parts_begin_item(table->parts, KIND_TRAIN), id);
        parts_end_item(table->parts);
        return;
    }
    const Thing *thing = world_thing(table->world, KIND_TRAIN, id);
    if (thing == NULL) return;
    Buffer *out = begin_thing(table, thing);
    publisher_write_facet(table->publisher, out, id, FACET_MOVEMENT);
    end_thing(table, out);
}

/* In a bounded mirror, the train must be one that is shown. */
static void update_train(const Table *table, TrainId id) {
    const Subscriber *subscriber = table->subscriber;
    const TrainView *view = &table->publisher->trains.items[id];
    Facets facets = facets_changed(view, STANDING_FACETS, subscriber->status_edition);
    /* Between due ticks, movement goes only with what would make no sense without it: bogies with
     * their cars, and a path with `reversed`. */
    Facets escorts = subscriber->interest.detail == DETAIL_MOTION ? STANDING_FACETS
                                                                  : FACET_BIT(FACET_DEFINITION);
    if (table->due || facets & escorts) {
        facets |= facets_changed(view, moving_facets(subscriber), subscriber->movement_edition);
    }
    if (facets == FACET_BIT(FACET_MOVEMENT)) {
        update_movement(table, id);
        return;
    }
    const Thing *thing = facets == 0 ? NULL : thing_to_update(table, id);
    if (thing == NULL) return;

    Buffer *out = begin_thing(table, thing);
    write_facets(table, out, id, facets);
    if (facets & FACET_BIT(FACET_DEFINITION)) encode_absent(out, table->world, KIND_TRAIN, id);
    if (facets & FACET_BIT(FACET_DEFINITION) && view->stored)
        clear_place(out, subscriber->interest.detail);
    if (view->standing_edition > subscriber->status_edition)
        encode_train_standing(out, table->world, id, true);
    if (facets & FACET_BIT(FACET_STATUS) &&
        world_train_activity(table->world, id).waiting_for == NULL) {
        json_put_raw(out, "waiting_for", "null");
    }
    end_thing(table, out);
}

PREFETCHER prefetch_movement(const Table *table, TrainId soon, TrainId later) {
    const Stencil *stencil = table->publisher->trains.items[soon].stencil;
    if (stencil) {
        stencil_prefetch(stencil);
    } else {
        world_train_prefetch(table->world, soon, later);
    }
}

/* Those with a new status have been written already. */
static void update_moved_trains(const Table *table, const IdList *moved) {
    /* Waiting for a train's bogies to come from memory would take longer than writing them. */
    enum { AHEAD = 3 };
    const Editions *statuses = &table->publisher->status_editions;
    uint64_t status_edition = table->subscriber->status_edition;
    for (const TrainId *id = moved->items, *end = id + moved->count; id < end; id++) {
        if (end - id > 2 * AHEAD) prefetch_movement(table, id[AHEAD], id[2 * AHEAD]);
        if (!editions_newer(statuses, *id, status_edition)) update_movement(table, *id);
    }
}

static void update_changed_trains(const Table *table) {
    const Subscriber *subscriber = table->subscriber;
    Publisher *publisher = table->publisher;
    IdList *changed = &publisher->scratch.changed;
    if (table->due && subscriber->interest.detail == DETAIL_MOTION) {
        editions_list(&publisher->motion_editions, subscriber->movement_edition, changed);
    } else {
        editions_list(&publisher->status_editions, subscriber->status_edition, changed);
    }
    ARRAY_EACH (const TrainId, id, changed) update_train(table, *id);
    if (table->due && subscriber->interest.detail == DETAIL_BOGIES) {
        editions_list(&publisher->movement_editions, subscriber->movement_edition, changed);
        update_moved_trains(table, changed);
    }
}

static void update_shown_trains(const Table *table) {
    const Subscriber *subscriber = table->subscriber;
    const Editions *editions = &table->publisher->motion_editions;
    bool every_move = table->due && subscriber->interest.detail == DETAIL_BOGIES;
    ARRAY_EACH (const uint32_t, id, &subscriber->shown[KIND_TRAIN]) {
        if (every_move || editions_newer(editions, *id, subscriber->movement_edition))
            update_train(table, *id);
    }
}

static void write_updates(const Table *table) {
    const Subscriber *subscriber = table->subscriber;
    if (table->kind != KIND_TRAIN) {
        ARRAY_EACH (const uint32_t, slot, table->edited) {
            if (stays(table, *slot)) write_whole(table, *slot, true);
        }
    } else if (subscriber->interest.bounded) {
        update_shown_trains(table);
    } else {
        update_changed_trains(table);
    }
}

void patch_table(Subscriber *subscriber, Parts *parts, Kind kind, bool due) {
    Publisher *publisher = subscriber->publisher;
    bool edited = subscriber->edits_seen < publisher_edit_count(publisher);
    if (kind != KIND_TRAIN && !edited && !subscriber->moved) return;
    if (!kind_has_table(publisher->world, kind)) return;
    Table table = {.subscriber = subscriber,
                   .publisher = publisher,
                   .world = publisher->world,
                   .parts = parts,
                   .kind = kind,
                   .due = due,
                   .edited = &publisher->scratch.edited,
                   .stale_meta = &publisher->scratch.stale_meta,
                   .candidates = &publisher->scratch.candidates,
                   .entered = &publisher->scratch.entered,
                   .gone = &publisher->scratch.gone};
    table.edited->count = table.stale_meta->count = table.candidates->count = 0;
    table.entered->count = table.gone->count = 0;

    if (edited && !subscriber->starting) read_edits(&table);
    gather_candidates(&table);
    sort_candidates(&table);
    write_removals(&table);
    ARRAY_EACH (const uint32_t, slot, table.entered) write_whole(&table, *slot, false);
    if (subscriber->starting || (kind == KIND_SIGNAL && subscriber->serials[kind] == 0))
        parts_touch(parts, (int)kind);
    if (!subscriber->starting) write_updates(&table);
    subscriber->serials[kind] = world_registry(table.world, kind)->next_serial;
    if (!subscriber->interest.bounded) subscriber->shown[kind].count = 0;
}
