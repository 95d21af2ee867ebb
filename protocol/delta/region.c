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

bool region_holds(const World *world, Box region, Kind kind, uint32_t slot) {
    const Network *network = world_network(world);
    if (kind == KIND_TRAIN) return world_train_reaches(world, slot, region);
    if (kind == KIND_STOP)
        return stop_reaches(network, stops_get(world_stops(world), slot), region);
    if (kind == KIND_JUNCTION || kind == KIND_SIGNAL) {
        Pose pose = kind == KIND_JUNCTION
                        ? network_junction(network, slot)->pose
                        : network_pose(network, signals_get(world_signals(world), slot)->place);
        return depth_in(region, pose.point.x, pose.point.y) >= 0;
    }
    const Track *track = network_track(network, slot);
    return track_reaches(track, (Interval){0, track->length}, region);
}

static void gather_on_track(const World *world, TrackId id, Kind kind, IdList *candidates) {
    if (kind == KIND_TRACK) {
        ARRAY_PUSH(candidates, id);
    } else if (kind == KIND_STOP) {
        ARRAY_EACH (const uint32_t, stop, stops_on_track(world_stops(world), id))
            ARRAY_PUSH(candidates, *stop);
    } else if (kind == KIND_SIGNAL) {
        signals_list_on_track(world_signals(world), id, candidates);
    } else {
        const Track *track = network_track(world_network(world), id);
        ARRAY_EACH (const Mark, mark, &track->marks) ARRAY_PUSH(candidates, mark->junction);
    }
}

void region_gather(Publisher *publisher, Box region, Kind kind, IdList *candidates) {
    const World *world = publisher->world;
    PieceRefs *pieces = &publisher->scratch.pieces;
    /* A junction may lie a little off its tracks. */
    network_pieces_in(world_network(world), box_grown(region, 2 * JOIN_DISTANCE), pieces);
    TrackId previous = NO_ID;
    ARRAY_EACH (const PieceRef, piece, pieces) {
        if (piece->track != previous) gather_on_track(world, piece->track, kind, candidates);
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
    world_trains_in(publisher->world, box_grown(subscriber->interest.region, margin),
                    &publisher->scratch.pieces, found);
    subscriber->near.count = 0;
    subscriber->near_safe_travel = -1;
    ARRAY_EACH (const uint32_t, id, found) ARRAY_PUSH(&subscriber->near, (NearTrain){*id, -1, -1});
    subscriber->near_until = publisher->travel + 0.9 * margin;
    ARRAY_EACH (const uint32_t, id, &subscriber->shown[KIND_TRAIN]) ARRAY_PUSH(candidates, *id);
}

static double body_length(const World *world, TrainId id) {
    TrainMovement train = world_train_movement(world, id);
    return train.head_s - train.tail_s;
}

/* How far a train can roll and stay wholly outside, or partly inside. It is halved because a tail
 * can outrun the head, as the train straightens after a tight curve. */
static double safe_distance(const World *world, TrainId id, Box region) {
    Place head = world_train_head(world, id);
    Point point = track_point(network_track(world_network(world), head.track), head.at);
    double depth = depth_in(region, point.x, point.y);
    return greater(0, (depth >= 0 ? depth : -depth - body_length(world, id)) / 2 - JOIN_DISTANCE);
}

static void look_at_near_train(const Subscriber *subscriber, NearTrain *near, IdList *candidates) {
    const Publisher *publisher = subscriber->publisher;
    const World *world = publisher->world;
    double odometer = publisher->trains.items[near->id].progress.odometer;
    if (odometer > near->safe_odometer && world_thing(world, KIND_TRAIN, near->id)) {
        near->safe_odometer =
            odometer + safe_distance(world, near->id, subscriber->interest.region);
        ARRAY_PUSH(candidates, near->id);
    }
    near->safe_travel = publisher->travel + (near->safe_odometer - odometer);
}

void region_gather_trains(Subscriber *subscriber, IdList *candidates) {
    double travel = subscriber->publisher->travel, least = INFINITY;
    if (travel >= subscriber->near_until) find_near_trains(subscriber, candidates);
    if (travel <= subscriber->near_safe_travel) return;
    ARRAY_EACH (NearTrain, near, &subscriber->near) {
        if (travel > near->safe_travel) look_at_near_train(subscriber, near, candidates);
        least = lesser(least, near->safe_travel);
    }
    subscriber->near_safe_travel = least;
}

void region_note_train(Subscriber *subscriber, TrainId id) {
    const World *world = subscriber->publisher->world;
    Box surroundings = box_grown(subscriber->interest.region, 2 * NEAR_MARGIN);
    if (region_holds(world, surroundings, KIND_TRAIN, id)) subscriber->near_until = -1;
}

static double distance_from_event(const Network *network, const Event *event, Place place) {
    return point_plan_distance(network_pose(network, place).point, (Point){event->x, event->y, 0});
}

static bool has_moved_since(const World *world, TrainId train, const Event *event) {
    return event->tick + 1 < world_tick(world) &&
           distance_from_event(world_network(world), event, world_train_head(world, train)) >
               SAME_PLACE;
}

/* A halted train covers as much of its stop behind the centre as ahead of it. */
static bool halt_reaches(const World *world, Box region, const Event *event) {
    StopId id = world_find(world, KIND_STOP, event->stop->chars);
    if (id == NO_ID) return false;
    const Stop *stop = stops_get(world_stops(world), id);
    const Track *track = network_track(world_network(world), stop->track);
    double half =
        distance_from_event(world_network(world), event, (Place){stop->track, FORWARD, stop->at});
    Interval covered = {greater(0, stop->at - half), lesser(track->length, stop->at + half)};
    return half <= stop->length / 2 + JOIN_DISTANCE && track_reaches(track, covered, region);
}

/* An event records only where the head was. The rest is told by the train, or else by its stop. */
bool region_holds_event(const World *world, Box region, const Event *event) {
    double depth = depth_in(region, event->x, event->y);
    if (depth >= 0) return true;
    const Text *name = event->trains.count > 0 ? event->trains.items[0] : event->train;
    TrainId train = name ? world_find(world, KIND_TRAIN, name->chars) : NO_ID;
    if (train == NO_ID || has_moved_since(world, train, event)) {
        return event->stop && !event_names_other(event) && halt_reaches(world, region, event);
    }
    ARRAY_EACH (Text *const, other, &event->trains) {
        TrainId stuck = world_find(world, KIND_TRAIN, (*other)->chars);
        if (stuck != NO_ID && world_train_reaches(world, stuck, region)) return true;
    }
    return -depth <= body_length(world, train) && world_train_reaches(world, train, region);
}
