#include "core/route/stops.h"

#include "core/base/limits.h"
#include "core/track/walk.h"

/* A transaction may add stops while those that it removed still have their slots. */
#define MAX_STOP_SLOTS (2 * MAX_STOPS)

/* No train halts less than this past a join. A path could lose so short a span and keep its way
 * back, which would then not meet it. */
#define LEAST_HALT_PAST_JOIN (4 * SAME_PLACE)

static const IdList no_stops;

void stops_init(Stops *stops) {
    *stops = (Stops){.registry = {.noun = "stop", .prefix = "stop"}};
}

Stop stop_copy(const Stop *stop) {
    Stop copy = *stop;
    copy.thing = thing_copy(&stop->thing);
    text_share(copy.station);
    ARRAY_UNSHARE(&copy.spans);
    return copy;
}

void stop_free(Stop *stop) {
    thing_free(&stop->thing);
    text_release(stop->station);
    ARRAY_FREE(&stop->spans);
    *stop = (Stop){0};
}

void stops_free(Stops *stops) {
    ARRAY_EACH (Stop, stop, &stops->all) stop_free(stop);
    ARRAY_EACH (IdList, list, &stops->by_track) ARRAY_FREE(list);
    ARRAY_EACH (IdList, list, &stops->platforms) ARRAY_FREE(list);
    ARRAY_FREE(&stops->all);
    ARRAY_FREE(&stops->by_track);
    ARRAY_FREE(&stops->platforms);
    ARRAY_FREE(&stops->spare_platform_lists);
    names_free(&stops->station_names);
    registry_free(&stops->registry);
}

const IdList *stops_on_track(const Stops *stops, TrackId track) {
    return track < stops->by_track.count ? &stops->by_track.items[track] : &no_stops;
}

const IdList *stops_of_station(const Stops *stops, const char *station) {
    uint32_t index = names_find(&stops->station_names, station);
    return index == NO_ID ? &no_stops : &stops->platforms.items[index];
}

/* Each owner's part of a station is filed too, under a name that no station can have. */
typedef struct {
    char chars[2 * MAX_ID_BYTES + 2];
} OwnStationName;

static OwnStationName own_station_name(const Text *station, const Text *owner) {
    OwnStationName name;
    memcpy(name.chars, station->chars, station->length);
    name.chars[station->length] = '\n';
    memcpy(name.chars + station->length + 1, owner->chars, owner->length + 1);
    return name;
}

const IdList *stops_of_station_for(const Stops *stops, const Text *station, const Text *owner) {
    const IdList *own =
        owner ? stops_of_station(stops, own_station_name(station, owner).chars) : &no_stops;
    return own->count > 0 ? own : stops_of_station(stops, station->chars);
}

IdList stops_of_order(const Stops *stops, const Order *order, const Text *owner, StopId *single) {
    if (order->kind == ORDER_STATION) return *stops_of_station_for(stops, order->target, owner);
    if (order->kind == ORDER_COUPLE) return no_stops;
    *single = registry_find(&stops->registry, order->target->chars);
    return (IdList){single, *single != NO_ID, 1};
}

bool stop_serves(const Stop *stop, const Order *order) {
    return order->kind != ORDER_COUPLE &&
           text_equal(order->kind == ORDER_STATION ? stop->station : stop->thing.id, order->target);
}

static uint32_t sorted_position(const IdList *list, StopId id) {
    uint32_t low = 0, high = list->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (list->items[middle] < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void set_member(IdList *list, StopId id, bool member) {
    uint32_t index = sorted_position(list, id);
    bool present = index < list->count && list->items[index] == id;
    if (member && !present) ARRAY_INSERT(list, index, id);
    if (!member && present) ARRAY_REMOVE(list, index);
}

static void index_by_name(Stops *stops, Text *station, StopId id, bool member) {
    IdList *spare = &stops->spare_platform_lists;
    uint32_t index = names_find(&stops->station_names, station->chars);
    if (index == NO_ID) {
        index = spare->count > 0 ? spare->items[--spare->count] : stops->platforms.count++;
        ARRAY_RESERVE(&stops->platforms, stops->platforms.count);
        names_put(&stops->station_names, station, index);
    }
    set_member(&stops->platforms.items[index], id, member);
    if (stops->platforms.items[index].count > 0) return;
    names_remove(&stops->station_names, station->chars);
    ARRAY_PUSH(spare, index);
}

static void index_by_station(Stops *stops, StopId id, bool member) {
    const Stop *stop = stops_get(stops, id);
    if (stop->station == NULL) return;
    index_by_name(stops, stop->station, id, member);
    if (stop->thing.owner == NULL) return;
    Text *name = text_new(own_station_name(stop->station, stop->thing.owner).chars);
    index_by_name(stops, name, id, member);
    text_release(name);
}

static void index_stop(Stops *stops, StopId id, bool member) {
    ARRAY_EACH (const Span, span, &stops_get(stops, id)->spans) {
        ARRAY_RESERVE(&stops->by_track, span->track + 1);
        stops->by_track.count = stops->by_track.capacity;
        set_member(&stops->by_track.items[span->track], id, member);
    }
    index_by_station(stops, id, member);
}

static void store_stop(Stops *stops, StopId id, Stop stop) {
    ARRAY_RESERVE(&stops->all, id + 1);
    if (stops->all.count <= id) stops->all.count = id + 1;
    *stops_get(stops, id) = stop;
    index_stop(stops, id, true);
}

/* Appends the line that leads away from `place`, up to `wanted` metres. Returns its length. */
static double follow_line(const Network *network, Place place, double wanted, bool over_joins,
                          Spans *line) {
    TrackId home = place.track;
    for (;;) {
        double end = place.direction == FORWARD ? network_track(network, place.track)->length : 0;
        spans_append(line, (Span){place.track, place.direction, place.at, end, 0});
        double length = way_end_s(WAY(line));
        if (!over_joins || length >= wanted || line->count >= MAX_STOP_TRACKS / 2) return length;
        Stride stride = stride_from(network, (Place){place.track, place.direction, end});
        const Legs *exits = stride_exits(network, &stride);
        if (exits->count != 1 || junction_is_turnout(network_junction(network, stride.junction)) ||
            exits->items[0].track == home) {
            return length;
        }
        place = (Place){exits->items[0].track, exits->items[0].direction, exits->items[0].at};
    }
}

static bool lay_stop(Stop *stop, const Network *network, double length, RailError *error) {
    Spans behind = {0}, ahead = {0};
    double wanted = length < 0 ? INFINITY : length / 2;
    Place centre = {stop->track, BACKWARD, stop->at};
    double room = follow_line(network, centre, wanted, stop->over_joins, &behind);
    centre.direction = FORWARD;
    room = lesser(room, follow_line(network, centre, wanted, stop->over_joins, &ahead));
    bool fits = length < 0 || wanted <= room + LENGTH_ROUNDING;
    double half = lesser(wanted, room);
    stop->length = 2 * half;
    if (fits && half >= SAME_PLACE) {
        spans_truncate(&behind, half);
        spans_append_retrace(&behind, half);
        spans_append_way(&stop->spans, WAY(&behind), half, 2 * half);
        spans_append_way(&stop->spans, WAY(&ahead), 0, half);
        ARRAY_EACH (Span, span, &stop->spans) span->start_s -= half;
    } else if (fits) {
        spans_append(&stop->spans, (Span){stop->track, FORWARD, stop->at, stop->at, 0});
    }
    ARRAY_FREE(&behind);
    ARRAY_FREE(&ahead);
    return fits || rail_fail(error, RAIL_DOES_NOT_FIT, "length",
                             "a stop centred at %.3f can be at most %.3f m long, not %g", stop->at,
                             2 * room, length);
}

bool stops_add(Stops *stops, const Network *network, const StopDef *def, StopId *added,
               RailError *error) {
    const Track *track = network_track(network, def->track);
    if (!registry_check_room(&stops->registry, MAX_STOP_SLOTS, error)) return false;
    if (!track_check_at(track, def->at, error)) return false;
    Stop stop = {.track = def->track,
                 .at = clamp(def->at, 0, track->length),
                 .over_joins = def->over_joins,
                 .depot = def->depot,
                 .limited = def->limited,
                 .limit = def->limit};
    if (stop.at < LEAST_HALT_PAST_JOIN) stop.at = 0;
    if (stop.at > track->length - LEAST_HALT_PAST_JOIN) stop.at = track->length;
    if (!lay_stop(&stop, network, def->length, error)) return false;
    *added = registry_add(&stops->registry, def->label, &stop.thing, error);
    if (*added == NO_ID) {
        stop_free(&stop);
        return false;
    }
    stop.station = text_new(def->station);
    store_stop(stops, *added, stop);
    return true;
}

bool stop_is_valid(const Stop *stop, const Network *network) {
    Way way = WAY(&stop->spans);
    if (!way_is_on_track(network, way)) return false;
    double half = stop->length / 2;
    double centre_s = way_find(way, stop->track, stop->at, half - LENGTH_ROUNDING, INFINITY);
    return fabs(centre_s - half) < LENGTH_ROUNDING &&
           fabs(way.items[0].start_s) < LENGTH_ROUNDING &&
           fabs(way_end_s(way) - stop->length) < LENGTH_ROUNDING;
}

void stops_lay_again(Stops *stops, const Network *network, StopId id) {
    Stop *stop = stops_get(stops, id);
    index_stop(stops, id, false);
    stop->at = lesser(stop->at, network_track(network, stop->track)->length);
    stop->spans.count = 0;
    RailError error;
    if (!lay_stop(stop, network, stop->length, &error)) lay_stop(stop, network, -1, &error);
    index_stop(stops, id, true);
}

void stops_unlist(Stops *stops, StopId id) {
    stops_get(stops, id)->lifted = true;
    registry_unlist(&stops->registry, &stops_get(stops, id)->thing);
    index_stop(stops, id, false);
}

void stops_relist(Stops *stops, StopId id) {
    stops_get(stops, id)->lifted = false;
    registry_relist(&stops->registry, &stops_get(stops, id)->thing, id);
    index_stop(stops, id, true);
}

void stops_release(Stops *stops, StopId id) {
    stop_free(stops_get(stops, id));
    registry_release(&stops->registry, &stops_get(stops, id)->thing, id);
}

void stops_set_station(Stops *stops, StopId id, const char *station) {
    index_by_station(stops, id, false);
    text_replace(&stops_get(stops, id)->station, text_new(station));
    index_by_station(stops, id, true);
}

void stop_approach(const Stop *stop, Direction direction, double train_length, Spans *spans) {
    double half = lesser(train_length, stop->length) / 2;
    double from_s = stop->length / 2 - half, to_s = stop->length / 2 + half;
    Way part = way_between(WAY(&stop->spans), from_s, to_s);
    spans->count = 0;
    for (uint32_t i = 0; i < part.count; i++) {
        Span span =
            span_clip(&part.items[direction == FORWARD ? i : part.count - 1 - i], from_s, to_s);
        if (direction == BACKWARD) span = span_reversed(&span);
        span.start_s = 0;
        spans_append(spans, span);
    }
    if (spans->count > 1 && span_length(&ARRAY_LAST(spans)) < LEAST_HALT_PAST_JOIN) spans->count--;
    if (spans->count == 0)
        spans_append(spans, (Span){stop->track, direction, stop->at, stop->at, 0});
}

enum { STOP_DEPOT = 1, STOP_LIMIT };

static void stop_code(Stop *stop, Codec *codec) {
    codec_u32(codec, "stop track", &stop->track, UINT32_MAX);
    codec_f64(codec, "stop at", &stop->at, 0, MAX_TRACK_LENGTH + 1);
    codec_f64(codec, "stop length", &stop->length, 0, MAX_TRACK_LENGTH * MAX_STOP_TRACKS);
    codec_text(codec, "station", &stop->station, MAX_ID_BYTES);
    codec_bool(codec, "over joins", &stop->over_joins);
    codec_u64(codec, "last departure", &stop->departure_tick, MAX_COUNTER);
    spans_code(&stop->spans, codec);
    codec_tagged_flag(codec, STOP_DEPOT, &stop->depot);
    if (codec_tagged(codec, STOP_LIMIT, stop->limited)) {
        if (codec_reading(codec)) stop->limited = true;
        codec_u32(codec, "stop limit", &stop->limit, MAX_TRAINS);
    }
    codec_end_record(codec);
}

void stops_code(Stops *stops, const Network *network, Codec *codec) {
    uint32_t count = registry_code(&stops->registry, codec, MAX_STOP_SLOTS);
    if (!codec_reading(codec)) {
        ARRAY_EACH (Stop, stop, &stops->all) {
            if (stop->thing.id == NULL) continue;
            registry_code_thing(&stops->registry, codec, &stop->thing,
                                (StopId)(stop - stops->all.items), MAX_STOP_SLOTS);
            stop_code(stop, codec);
        }
        return;
    }
    for (uint32_t i = 0; i < count && !codec->fault; i++) {
        Stop stop = {0};
        StopId id = registry_code_thing(&stops->registry, codec, &stop.thing, 0, MAX_STOP_SLOTS);
        if (id == NO_ID) return;
        stop_code(&stop, codec);
        /* Such a stop is laid again before it is used, and until then is on no track's list. */
        if (codec->fault || !way_is_on_track(network, WAY(&stop.spans))) stop.spans.count = 0;
        store_stop(stops, id, stop);
    }
}
