#include "core/track/signals.h"

#include "core/base/limits.h"
#include "core/base/trig.h"

/* A transaction may add signals while those that it removed still have their slots. */
#define MAX_SIGNAL_SLOTS (2 * MAX_SIGNALS)

void signals_init(Signals *signals) {
    *signals = (Signals){.registry = {.noun = "signal", .prefix = "signal"}};
}

void signals_free(Signals *signals) {
    ARRAY_EACH (Signal, signal, &signals->all) thing_free(&signal->thing);
    ARRAY_EACH (IdList, list, &signals->by_track) ARRAY_FREE(list);
    ARRAY_FREE(&signals->all);
    ARRAY_FREE(&signals->by_track);
    registry_free(&signals->registry);
}

static size_t list_index(Place place) {
    return 2 * (size_t)place.track + (place.direction == FORWARD);
}

/* How many of the list come before that place, or stand there with a lower id. */
static uint32_t count_before(const Signals *signals, const IdList *list, Place place, SignalId id) {
    uint32_t low = 0, high = list->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        double past =
            place.direction * (signals_get(signals, list->items[middle])->place.at - place.at);
        if (past < 0 || (past == 0 && list->items[middle] < id)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

SignalRun signals_along(const Signals *signals, Place from, double to) {
    if (list_index(from) >= signals->by_track.count) return (SignalRun){0};
    const IdList *list = &signals->by_track.items[list_index(from)];
    uint32_t first = count_before(signals, list, from, 0);
    uint32_t end = count_before(signals, list, (Place){from.track, from.direction, to}, NO_ID);
    return (SignalRun){ARRAY_FROM(list, first), end > first ? end - first : 0};
}

void signals_list_on_track(const Signals *signals, TrackId track, IdList *found) {
    for (Direction way = BACKWARD; way <= FORWARD; way += 2) {
        double end = way == FORWARD ? INFINITY : -INFINITY;
        SignalRun run = signals_along(signals, (Place){track, way, -end}, end);
        ARRAY_EACH (const SignalId, id, &run) ARRAY_PUSH(found, *id);
    }
}

static void index_signal(Signals *signals, SignalId id, bool member) {
    Place place = signals_get(signals, id)->place;
    ARRAY_RESERVE(&signals->by_track, list_index(place) + 1);
    signals->by_track.count = signals->by_track.capacity;
    IdList *list = &signals->by_track.items[list_index(place)];
    uint32_t index = count_before(signals, list, place, id);
    if (member) {
        ARRAY_INSERT(list, index, id);
    } else {
        ARRAY_REMOVE(list, index);
    }
}

static void store_signal(Signals *signals, SignalId id, Signal signal) {
    ARRAY_RESERVE(&signals->all, id + 1);
    if (signals->all.count <= id) signals->all.count = id + 1;
    *signals_get(signals, id) = signal;
}

/* A train looks at all that stand together each time that it looks at one. */
static bool check_room_beside(const Signals *signals, Place place, RailError *error) {
    Place from = {place.track, place.direction, place.at - place.direction};
    return signals_along(signals, from, place.at + place.direction).count < MAX_SIGNALS_TOGETHER ||
           rail_fail(error, RAIL_LIMIT, "at", "%d signals face that way within a metre already",
                     MAX_SIGNALS_TOGETHER);
}

bool signals_add(Signals *signals, Network *network, const SignalDef *def, SignalId *added,
                 RailError *error) {
    const Track *track = network_track(network, def->place.track);
    Signal signal = {.place = def->place, .hold = def->hold};
    signal.place.at = clamp(def->place.at, 0, track->length);
    if (!registry_check_room(&signals->registry, MAX_SIGNAL_SLOTS, error) ||
        !track_check_at(track, def->place.at, error) ||
        !check_room_beside(signals, signal.place, error))
        return false;
    *added = registry_add(&signals->registry, def->label, &signal.thing, error);
    if (*added == NO_ID) return false;
    store_signal(signals, *added, signal);
    index_signal(signals, *added, true);
    effort_spend_moving(&network->effort,
                        signals->by_track.items[list_index(signal.place)].count * sizeof *added);
    return true;
}

void signals_unlist(Signals *signals, SignalId id) {
    signals_get(signals, id)->lifted = true;
    registry_unlist(&signals->registry, &signals_get(signals, id)->thing);
    index_signal(signals, id, false);
}

void signals_relist(Signals *signals, SignalId id) {
    signals_get(signals, id)->lifted = false;
    registry_relist(&signals->registry, &signals_get(signals, id)->thing, id);
    index_signal(signals, id, true);
}

void signals_release(Signals *signals, SignalId id) {
    registry_release(&signals->registry, &signals_get(signals, id)->thing, id);
    *signals_get(signals, id) = (Signal){0};
}

static void signal_code(Signal *signal, Codec *codec) {
    bool forward = signal->place.direction == FORWARD;
    codec_u32(codec, "signal track", &signal->place.track, MAX_TRACKS);
    codec_f64(codec, "signal at", &signal->place.at, 0, MAX_TRACK_LENGTH + 1);
    codec_bool(codec, "signal direction", &forward);
    codec_bool(codec, "signal hold", &signal->hold);
    codec_end_record(codec);
    if (codec_reading(codec)) signal->place.direction = forward ? FORWARD : BACKWARD;
}

static bool is_on_track(const Network *network, Place place) {
    return place.track < network->tracks.count && network_track(network, place.track)->thing.id &&
           place.at <= network_track(network, place.track)->length;
}

void signals_code(Signals *signals, const Network *network, Codec *codec) {
    uint32_t count = registry_code(&signals->registry, codec, MAX_SIGNAL_SLOTS);
    for (SignalId id = 0; !codec_reading(codec) && id < signals->all.count; id++) {
        Signal *signal = signals_get(signals, id);
        if (signal->thing.id == NULL) continue;
        registry_code_thing(&signals->registry, codec, &signal->thing, id, MAX_SIGNAL_SLOTS);
        signal_code(signal, codec);
    }
    for (uint32_t i = 0; codec_reading(codec) && i < count && !codec->fault; i++) {
        Signal signal = {0};
        SignalId id =
            registry_code_thing(&signals->registry, codec, &signal.thing, 0, MAX_SIGNAL_SLOTS);
        if (id == NO_ID) return;
        signal_code(&signal, codec);
        store_signal(signals, id, signal);
        if (codec_require(codec, is_on_track(network, signal.place), "signal at"))
            index_signal(signals, id, true);
    }
}

bool signals_hold(const Signals *signals, const Network *network) {
    uint32_t listed = 0;
    ARRAY_EACH (const IdList, list, &signals->by_track) {
        for (uint32_t i = 0; i < list->count; i++, listed++) {
            const Signal *signal = signals_get(signals, list->items[i]);
            if (signal->thing.id == NULL || !is_on_track(network, signal->place) ||
                list != &signals->by_track.items[list_index(signal->place)] ||
                count_before(signals, list, signal->place, list->items[i]) != i)
                return false;
        }
    }
    return listed == signals_count(signals);
}
