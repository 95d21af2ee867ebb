#include "protocol/delta/region.h"

#include "protocol/state/things.h"

/* Trains within this many metres of a region are followed one by one. */
#define NEAR_MARGIN 200.0

/* How far inside the box a point is; negative outside it. */
static double depth_in(Box box, double x, double y) {
    return lesser(lesser(x - box.min_x, box.max_x - x), lesser(y - box.min_y, box.max_y - y));
}

static bool stop_reaches(const Network *network, const Stop *stop, Box region) {
    ARRAY_EACH (const Span, span, &stop->spans) {
        if (track_reaches(network_track(network, span->track), span_interval(span), region))
            return true;
    }
    return track_reaches(network_track(network, stop->track), (Interval){stop->at, stop->at},
                         region);
}

bool region_holds(const Railway *railway, Box region, Kind kind, uint32_t slot) {
    const Network *network = &railway->network;
    if (kind == KIND_TRAIN) return train_reaches(railway_train(railway, slot), network, region);
    if (kind == KIND_STOP) return stop_reaches(network, stops_get(&railway->stops, slot), region);
    if (kind == KIND_JUNCTION) {
        Point point = network_junction(network, slot)->pose.point;
        return depth_in(region, point.x, point.y) >= 0;
    }
    const Track *track = network_track(network, slot);
    return track_reaches(track, (Interval){0, track->length}, region);
}

static void gather_on_track(const Railway *railway, TrackId id, Kind kind, IdList *candidates) {
    if (kind == KIND_TRACK) {
        ARRAY_PUSH(candidates, id);
    } else if (kind == KIND_STOP) {
        ARRAY_EACH (const uint32_t, stop, stops_on_track(&railway->stops, id))
            ARRAY_PUSH(candidates, *stop);
    } else {
        const Track *track = network_track(&railway->network, id);
        ARRAY_EACH (const Mark, mark, &track->marks) ARRAY_PUSH(candidates, mark->junction);
    }
}

void region_gather(Publisher *publisher, Box region, Kind kind, IdList *candidates) {
    const Railway *railway = &publisher->world->railway;
    PieceRefs *pieces = &publisher->scratch.pieces;
    /* A junction may lie a little off its tracks. */
    network_pieces_in(&railway->network, box_grown(region, 2 * JOIN_DISTANCE), pieces);
    TrackId previous = NO_ID;
    ARRAY_EACH (const PieceRef, piece, pieces) {
        if (piece->track != previous) gather_on_track(railway, piece->track, kind, candidates);
        previous = piece->track;
    }
}

/* Margins differ, so that subscribers who came together do not all search on the same tick. */
static double margin_of(const Subscriber *subscriber) {
    return NEAR_MARGIN * (1 + (double)(subscriber->index % 64) / 64);
}

static void find_near_trains(Subscriber *subscriber, IdList *candidates) {
    Publisher *publisher = subscriber->publisher;
    IdList *found = &publisher->scratch.found;
    double margin = margin_of(subscriber);
    world_trains_in(publisher->world, box_grown(subscriber->interest.region, margin), found);
    subscriber->near.count = 0;
    ARRAY_EACH (const uint32_t, id, found) ARRAY_PUSH(&subscriber->near, (NearTrain){*id, -1, -1});
    subscriber->near_until = publisher->travel + 0.9 * margin;
    ARRAY_EACH (const uint32_t, id, &subscriber->shown[KIND_TRAIN]) ARRAY_PUSH(candidates, *id);
}

/* How far a train can roll and stay wholly outside, or partly inside. It is halved because a tail
 * can outrun the head, as the train straightens after a tight curve. */
static double safe_distance(const Network *network, const Train *train, Box region) {
    Place head = train_head(train);
    Point point = track_point(network_track(network, head.track), head.at);
    double depth = depth_in(region, point.x, point.y);
    return greater(0,
                   (depth >= 0 ? depth : -depth - train->motion.body_length) / 2 - JOIN_DISTANCE);
}

void region_gather_trains(Subscriber *subscriber, IdList *candidates) {
    const Publisher *publisher = subscriber->publisher;
    const Railway *railway = &publisher->world->railway;
    if (publisher->travel >= subscriber->near_until) find_near_trains(subscriber, candidates);
    ARRAY_EACH (NearTrain, near, &subscriber->near) {
        if (publisher->travel <= near->safe_travel) continue;
        double odometer = publisher->trains.items[near->id].odometer;
        if (odometer > near->safe_odometer && living_thing(railway, KIND_TRAIN, near->id)) {
            const Train *train = railway_train(railway, near->id);
            near->safe_odometer =
                odometer + safe_distance(&railway->network, train, subscriber->interest.region);
            ARRAY_PUSH(candidates, near->id);
        }
        near->safe_travel = publisher->travel + (near->safe_odometer - odometer);
    }
}

void region_note_train(Subscriber *subscriber, TrainId id) {
    const Railway *railway = &subscriber->publisher->world->railway;
    Box surroundings = box_grown(subscriber->interest.region, 2 * NEAR_MARGIN);
    if (region_holds(railway, surroundings, KIND_TRAIN, id)) subscriber->near_until = -1;
}

static const Train *train_named(const Railway *railway, const Text *name) {
    TrainId id = registry_find(&railway->train_registry, name->chars);
    return id == NO_ID ? NULL : railway_train(railway, id);
}

static double distance_from_event(const Network *network, const Event *event, Place place) {
    return point_plan_distance(network_pose(network, place).point, (Point){event->x, event->y, 0});
}

static bool has_moved_since(const Railway *railway, const Train *train, const Event *event) {
    return event->tick + 1 < railway->tick &&
           distance_from_event(&railway->network, event, train_head(train)) > SAME_PLACE;
}

/* A halted train covers as much of its stop behind the centre as ahead of it. */
static bool halt_reaches(const Railway *railway, Box region, const Event *event) {
    StopId id = registry_find(&railway->stops.registry, event->stop->chars);
    if (id == NO_ID) return false;
    const Stop *stop = stops_get(&railway->stops, id);
    const Track *track = network_track(&railway->network, stop->track);
    double half =
        distance_from_event(&railway->network, event, (Place){stop->track, FORWARD, stop->at});
    Interval covered = {greater(0, stop->at - half), lesser(track->length, stop->at + half)};
    return half <= stop->length / 2 + JOIN_DISTANCE && track_reaches(track, covered, region);
}

/* An event records only where the head was. The rest is told by the train, or else by its stop. */
bool region_holds_event(const Railway *railway, Box region, const Event *event) {
    double depth = depth_in(region, event->x, event->y);
    if (depth >= 0) return true;
    const Text *name = event->trains.count > 0 ? event->trains.items[0] : event->train;
    const Train *train = name ? train_named(railway, name) : NULL;
    if (train == NULL || has_moved_since(railway, train, event)) {
        return event->stop && halt_reaches(railway, region, event);
    }
    ARRAY_EACH (Text *const, other, &event->trains) {
        const Train *stuck = train_named(railway, *other);
        if (stuck && train_reaches(stuck, &railway->network, region)) return true;
    }
    return -depth <= train->motion.body_length && train_reaches(train, &railway->network, region);
}
