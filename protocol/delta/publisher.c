#include "protocol/delta/publisher.h"

#include "core/base/memory.h"
#include "protocol/delta/subscriber.h"
#include "protocol/json/write.h"
#include "protocol/state/encode.h"

enum {
    /* A subscriber that is further behind is sent the whole state afresh. */
    MAX_EDITS_BEHIND = 1 << 18,
    /* A store of fragments that is larger than this, and mostly unused, is given back. */
    ROOMY_FRAGMENTS = 1 << 20,
};

/* Going into a depot or out counts as this far, so that every region looks at its trains again. */
#define RELOCATION_METRES 1000.0

void publisher_init(Publisher *publisher, const World *world) {
    *publisher = (Publisher){.world = world, .clock = {.speed = 1}, .stale = true};
}

static void drop_edits(Publisher *publisher, uint32_t count) {
    if (count == 0) return;
    Change *edits = publisher->edits.items;
    for (uint32_t i = 0; i < count; i++) text_release(edits[i].name);
    publisher->edits.count -= count;
    publisher->first_edit += count;
    memmove(edits, edits + count, publisher->edits.count * sizeof *edits);
}

static void free_scratch(Publisher *publisher) {
    buffer_free(&publisher->scratch.part);
    buffer_free(&publisher->scratch.spare);
    ARRAY_FREE(&publisher->scratch.edited);
    ARRAY_FREE(&publisher->scratch.stale_meta);
    ARRAY_FREE(&publisher->scratch.dropped);
    ARRAY_FREE(&publisher->scratch.candidates);
    ARRAY_FREE(&publisher->scratch.entered);
    ARRAY_FREE(&publisher->scratch.left);
    ARRAY_FREE(&publisher->scratch.found);
    ARRAY_FREE(&publisher->scratch.changed);
    ARRAY_FREE(&publisher->scratch.gone);
    ARRAY_FREE(&publisher->scratch.pieces);
}

void publisher_free(Publisher *publisher) {
    drop_edits(publisher, publisher->edits.count);
    ARRAY_FREE(&publisher->edits);
    ARRAY_FREE(&publisher->subscribers);
    ARRAY_EACH (TrainView, view, &publisher->trains) {
        free(view->outlook);
        free(view->stencil);
    }
    ARRAY_FREE(&publisher->trains);
    ARRAY_EACH (Forecast, forecast, &publisher->forecasts) forecast_free(forecast);
    ARRAY_FREE(&publisher->forecasts);
    editions_free(&publisher->status_editions);
    editions_free(&publisher->movement_editions);
    editions_free(&publisher->motion_editions);
    buffer_free(&publisher->fragments);
    for (Kind kind = 0; kind < KIND_TRAIN; kind++) ARRAY_FREE(&publisher->fixed_fragments[kind]);
    for (Facet facet = 0; facet < FACET_COUNT; facet++)
        ARRAY_FREE(&publisher->facet_fragments[facet]);
    ARRAY_FREE(&publisher->stencil_fragments);
    free_scratch(publisher);
    ShownClock clock = publisher->clock;
    publisher_init(publisher, publisher->world);
    publisher->clock = clock;
}

/* Forgets what all have seen, each time that the list has doubled. */
static void trim_edits(Publisher *publisher) {
    if (publisher->edits.count < publisher->trim_at) return;
    uint64_t end = publisher_edit_count(publisher), oldest = end;
    for (uint32_t i = 0; i < publisher->subscribers.count; i++) {
        Subscriber *subscriber = publisher->subscribers.items[i];
        if (end - subscriber->edits_seen > MAX_EDITS_BEHIND) subscriber_restart(subscriber);
        if (subscriber->edits_seen < oldest) oldest = subscriber->edits_seen;
    }
    drop_edits(publisher, (uint32_t)(oldest - publisher->first_edit));
    publisher->trim_at = 2 * publisher->edits.count + 256;
}

void publisher_note_changes(Publisher *publisher, const Changes *changes) {
    if (publisher->subscribers.count == 0) return;
    publisher->stale = true;
    trim_edits(publisher);
    ARRAY_EACH (const Change, change, changes) {
        if (change->blades_only && publisher->watching_positions == 0) continue;
        Change edit = *change;
        edit.name = change->removed ? text_share(change->name) : NULL;
        ARRAY_PUSH(&publisher->edits, edit);
    }
}

static inline void mark(Publisher *publisher, TrainId id, Facet facet) {
    uint64_t edition = publisher->trains.items[id].changed_in[facet] = publisher->edition;
    editions_note(facet == FACET_MOVEMENT ? &publisher->movement_editions
                                          : &publisher->motion_editions,
                  id, edition);
    if (facet == FACET_DEFINITION || facet == FACET_STATUS)
        editions_note(&publisher->status_editions, id, edition);
}

static bool outlook_changed(const World *world, TrainId id, TrainView *view) {
    if (view->outlook == NULL) view->outlook = memory_new(1, sizeof *view->outlook);
    Outlook now = world_outlook(world, id), before = *view->outlook;
    *view->outlook = now;
    return outlooks_differ(&now, &before);
}

static void review_forecast(Publisher *publisher, TrainId id, bool fresh, bool redefined,
                            bool replanned) {
    const World *world = publisher->world;
    Forecast *forecast = &publisher->forecasts.items[id];
    TrainMovement train = world_train_movement(world, id);
    bool anew = fresh || (redefined && train.speed == 0);
    if (anew || !forecast_law_holds(forecast, world, &train)) {
        forecast_renew_law(forecast, world, &train);
        mark(publisher, id, FACET_LAW);
    }
    if (train.path.count == 0) {
        if (anew) mark(publisher, id, FACET_PATH);
    } else if (anew || !forecast_path_holds(forecast, world, id, &train, replanned)) {
        forecast_renew_path(forecast, world, id, &train);
        mark(publisher, id, FACET_PATH);
    }
}

/* While a train runs it has no `why`, and nothing need be said of that. */
static void review_status(Publisher *publisher, TrainId id, const TrainDigest *train) {
    TrainView *view = &publisher->trains.items[id];
    bool explained =
        train->stored || world_train_activity(publisher->world, id).why.cause != CAUSE_NONE;
    if (explained || view->explained) view->standing_edition = publisher->edition;
    view->explained = explained;
    mark(publisher, id, FACET_STATUS);
}

static void drop_stencil(TrainView *view) {
    view->rolling_on = false;
    if (view->stencil == NULL) return;
    free(view->stencil);
    view->stencil = NULL;
}

/* Returns how far the train has rolled since it was last looked at. */
static double review_train(Publisher *publisher, TrainId id, const TrainDigest *train) {
    TrainView *view = &publisher->trains.items[id];
    bool fresh = view->serial != train->serial;
    bool relocated = view->stored != train->stored;
    bool redefined = fresh || relocated || view->seen.definition != train->changed.definition;
    bool placed = redefined || view->seen.placement != train->changed.placement;
    bool moved = placed || view->seen.progress != train->changed.progress;
    bool replanned = view->seen.path != train->changed.path;
    bool has_new_status = view->seen.status != train->changed.status;
    view->seen = train->changed;
    /* A stencil has a copy of a span of the path, too. */
    if (placed || replanned || publisher->watching[DETAIL_BOGIES] == 0) {
        drop_stencil(view);
    } else {
        view->rolling_on = moved && !train->driven;
    }
    if (redefined) mark(publisher, id, FACET_DEFINITION);
    if (redefined || has_new_status) review_status(publisher, id, train);
    if (publisher->watching[DETAIL_BOGIES] > 0) {
        bool new_view = train->driven && (outlook_changed(publisher->world, id, view) || replanned);
        if (moved || new_view) mark(publisher, id, FACET_MOVEMENT);
    }
    bool anew = fresh || relocated || publisher->forecasts_stale;
    if (publisher->watching[DETAIL_MOTION] > 0 && (anew || moved || replanned)) {
        review_forecast(publisher, id, anew, redefined, replanned);
    }

    double rolled = fresh ? 0 : train->progress.odometer - view->progress.odometer;
    if (relocated) rolled += RELOCATION_METRES;
    view->stored = train->stored;
    view->progress = train->progress;
    view->serial = train->serial;
    return rolled;
}

/* Not after a tick, nor while drivers' outlooks are sent, which any edit may alter. */
static bool only_stamped_trains_changed(const Publisher *publisher) {
    const World *world = publisher->world;
    return publisher->trains.count > 0 && publisher->reviewed_tick == world_tick(world) &&
           world_train_change_count(world) - publisher->stamps_seen <= TRAIN_CHANGES_KEPT &&
           !publisher->forecasts_stale && publisher->watching[DETAIL_BOGIES] == 0;
}

static void review_trains(Publisher *publisher) {
    const World *world = publisher->world;
    uint32_t slots = world_registry(world, KIND_TRAIN)->slot_count;
    bool few = only_stamped_trains_changed(publisher);
    uint64_t count = few ? world_train_change_count(world) - publisher->stamps_seen : slots;
    if (slots > publisher->trains.count) {
        ARRAY_RESERVE(&publisher->trains, slots);
        editions_grow(&publisher->status_editions, slots);
        editions_grow(&publisher->movement_editions, slots);
        editions_grow(&publisher->motion_editions, slots);
        publisher->trains.count = slots;
    }
    if (publisher->watching[DETAIL_MOTION] > 0 && slots > publisher->forecasts.count) {
        ARRAY_RESERVE(&publisher->forecasts, slots);
        publisher->forecasts.count = slots;
    }
    double furthest = 0;
    for (uint32_t i = 0; i < count; i++) {
        TrainId id = few ? world_changed_train(world, publisher->stamps_seen + i) : i;
        if (id >= slots) continue;
        TrainDigest train = world_train_digest(world, id);
        if (train.serial == 0) {
            drop_stencil(&publisher->trains.items[id]);
        } else {
            furthest = greater(furthest, review_train(publisher, id, &train));
        }
    }
    publisher->travel += furthest;
    publisher->forecasts_stale = false;
    publisher->reviewed_tick = world_tick(world);
    publisher->stamps_seen = world_train_change_count(world);
}

void publisher_refresh(Publisher *publisher) {
    uint64_t revision = world_revision(publisher->world);
    if (!publisher->stale && (publisher->still || revision == publisher->revision)) return;
    Buffer *fragments = &publisher->fragments;
    if (fragments->capacity > ROOMY_FRAGMENTS + 64 * publisher->trains.count * sizeof(Point) &&
        fragments->length < fragments->capacity / 4) {
        buffer_free(fragments);
    }
    fragments->length = 0;
    publisher->edition++;
    publisher->revision = revision;
    publisher->still = world_is_still(publisher->world);
    publisher->stale = false;
    review_trains(publisher);
}

static bool is_current(const Publisher *publisher, const Fragment *fragment) {
    return fragment->edition == publisher->edition;
}

static void append_fragment(const Publisher *publisher, const Fragment *fragment, Buffer *out) {
    buffer_append(out, publisher->fragments.bytes + fragment->offset, fragment->length);
}

/* A fragment is encoded straight into the first delta that needs it, and kept if there is anybody
 * else who might. False if it has yet to be encoded. */
static bool recall(const Publisher *publisher, const Fragment *fragment, Buffer *out) {
    if (!is_current(publisher, fragment)) return false;
    json_item(out);
    append_fragment(publisher, fragment, out);
    return true;
}

static void keep(Publisher *publisher, Fragment *fragment, const Buffer *out, size_t start) {
    start += out->bytes[start] == ',';
    *fragment = (Fragment){publisher->edition, publisher->fragments.length, out->length - start};
    buffer_append(&publisher->fragments, out->bytes + start, fragment->length);
}

static Fragment *fragment_at(Fragments *fragments, uint32_t slot) {
    ARRAY_RESERVE(fragments, (size_t)slot + 1);
    return &fragments->items[slot];
}

void publisher_write_thing(Publisher *publisher, Buffer *out, Kind kind, uint32_t slot) {
    bool shared = publisher->subscribers.count > 1;
    Fragment *fragment = shared ? fragment_at(&publisher->fixed_fragments[kind], slot) : NULL;
    if (shared && recall(publisher, fragment, out)) return;
    size_t start = out->length;
    encode_thing(out, publisher->world, kind, slot);
    if (shared) keep(publisher, fragment, out, start);
}

static void encode_facet(const Publisher *publisher, Buffer *out, TrainId id, Facet facet) {
    const World *world = publisher->world;
    switch (facet) {
    case FACET_DEFINITION: encode_train_definition(out, world, id); break;
    case FACET_STATUS: encode_train_status(out, world, id); break;
    case FACET_MOVEMENT: encode_train_movement(out, world, id); break;
    case FACET_PATH: {
        TrainMovement train = world_train_movement(world, id);
        encode_path(out, &publisher->forecasts.items[id], world_network(world), &train);
        break;
    }
    default: encode_law(out, &publisher->forecasts.items[id].law); break;
    }
}

void publisher_write_facet(Publisher *publisher, Buffer *out, TrainId id, Facet facet) {
    bool shared = publisher->subscribers.count > 1;
    Fragment *fragment = shared ? fragment_at(&publisher->facet_fragments[facet], id) : NULL;
    if (shared && recall(publisher, fragment, out)) return;
    size_t start = out->length;
    encode_facet(publisher, out, id, facet);
    if (shared) keep(publisher, fragment, out, start);
}

void publisher_write_stencil(Publisher *publisher, Buffer *out, TrainId id) {
    const TrainView *view = &publisher->trains.items[id];
    bool shared = publisher->subscribers.count > 1;
    Fragment *fragment = shared ? fragment_at(&publisher->stencil_fragments, id) : NULL;
    if (shared && is_current(publisher, fragment)) {
        append_fragment(publisher, fragment, out);
        return;
    }
    size_t start = out->length;
    stencil_write(out, view->stencil, &view->progress);
    if (shared) keep(publisher, fragment, out, start);
}
