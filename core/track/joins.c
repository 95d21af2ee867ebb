#include "core/track/joins.h"

#include "core/track/marks.h"
#include "core/track/undo.h"

/* An end that is laid exactly at the tolerance is within it. */
#define NEAR (JOIN_DISTANCE + 1e-8)
#define PARALLEL radians(JOIN_ANGLE_DEG + 1e-8)

bool joins_landing(const Piece *piece, Pose pose, Landing *landing) {
    double along = piece_nearest_in_space(piece, pose.point);
    Pose there = piece_pose(piece, along);
    double rise = piece->shape.grade / 100;
    if (rise != 0) {
        /* On a slope the nearest place in space is a little up or down from the nearest in plan. */
        double shift = (pose.point.z - there.point.z) * rise / (1 + rise * rise);
        along = clamp(along + shift, 0, piece->shape.length);
        there = piece_pose(piece, along);
    }
    double distance = point_distance(there.point, pose.point);
    if (distance > NEAR) return false;
    double off_parallel = fabs(trig_wrap(there.heading - pose.heading) - PI);
    *landing = (Landing){piece->start_at + along, distance, off_parallel > PI / 2};
    return off_parallel <= PARALLEL || off_parallel >= PI - PARALLEL;
}

/* The nearest mark within the joining distance along the track, or NULL. */
static const Mark *mark_near(const Track *track, double at) {
    const Mark *nearest = NULL;
    for (uint32_t i = track_first_mark(track, at - NEAR); i < track->marks.count; i++) {
        const Mark *mark = &track->marks.items[i];
        if (mark->at > at + NEAR) break;
        if (nearest == NULL || fabs(mark->at - at) < fabs(nearest->at - at)) nearest = mark;
    }
    return nearest;
}

bool joins_may_attach(const Network *network, TrackId id, double at, JunctionId junction_id) {
    const Junction *junction = network_junction(network, junction_id);
    for (int side = 0; side < 2; side++) {
        ARRAY_EACH (const Leg, leg, &junction->sides[side]) {
            if (leg->track == id && fabs(leg->at - at) < MIN_LOOP) return false;
        }
    }
    Pose pose = track_pose(network_track(network, id), at);
    return point_distance(pose.point, junction->pose.point) <= MAX_JOIN_GAP &&
           fabs(trig_sincos(pose.heading - junction->pose.heading).cos) >= 0.7;
}

bool joins_mark_fits(const Network *network, const Track *track, const Mark *mark) {
    Pose junction = network_junction(network, mark->junction)->pose;
    Pose pose = track_pose(track, mark->at);
    double along = trig_sincos(pose.heading - junction.heading).cos;
    return point_distance(pose.point, junction.point) <= 2 * MAX_JOIN_GAP &&
           (mark->forward_side ? along : -along) >= 0.5;
}

static bool attach(Network *network, TrackId id, double at, JunctionId junction_id,
                   RailError *error) {
    const Track *track = network_track(network, id);
    const Junction *junction = network_junction(network, junction_id);
    if (junction_leg_count(junction) + mark_leg_count(track, at) > MAX_LEGS) {
        return rail_fail(error, RAIL_LIMIT, NULL, "junction \"%s\" would have more than %d legs",
                         junction->thing.id->chars, MAX_LEGS);
    }
    bool along = trig_sincos(track_pose(track, at).heading - junction->pose.heading).cos > 0;
    undo_attach_mark(network, id, (Mark){at, junction_id, along, 0});
    return true;
}

static JunctionId add_junction_on(Network *network, TrackId id, double at, RailError *error) {
    JunctionId junction =
        undo_add_junction(network, track_pose(network_track(network, id), at), error);
    if (junction != NO_ID) undo_attach_mark(network, id, (Mark){at, junction, 1, 0});
    return junction;
}

/* What an end could join: a junction, or else a place on a track. */
typedef struct {
    JunctionId junction;
    TrackId track;
    double at, distance;
    uint64_t serial;
} Target;

static bool is_better(const Target *a, const Target *b) {
    if (b->track == NO_ID) return true;
    if ((a->junction == NO_ID) != (b->junction == NO_ID)) return a->junction != NO_ID;
    if (fabs(a->distance - b->distance) > 1e-9) return a->distance < b->distance;
    return a->serial < b->serial;
}

/* An end that lies on the middle of its own track is left to joins_gather_ends. */
static Target find_target(const Network *network, TrackId id, Direction outwards,
                          const Neighbours *neighbours) {
    const Track *track = network_track(network, id);
    uint32_t end_piece = outwards == FORWARD ? track->pieces.count - 1 : 0;
    double end_at = outwards == FORWARD ? track->length : 0;
    Pose pose = track_pose(track, end_at);
    Target best = {.junction = NO_ID, .track = NO_ID};
    ARRAY_EACH (const Neighbour, neighbour, neighbours) {
        Landing landing;
        if (neighbour->piece != end_piece) continue;
        if (!joins_landing(network_piece(network, neighbour->other), pose, &landing)) continue;
        const Track *other = network_track(network, neighbour->other.track);
        Target target = {NO_ID, neighbour->other.track, landing.at, landing.distance,
                         other->thing.serial};
        const Mark *mark = mark_near(other, landing.at);
        if (mark) {
            const Junction *junction = network_junction(network, mark->junction);
            if (!joins_may_attach(network, id, end_at, mark->junction)) continue;
            target.junction = mark->junction;
            target.distance = point_distance(junction->pose.point, pose.point);
            target.serial = junction->thing.serial;
        } else if (other == track || mark_leg_count(other, landing.at) < 2) {
            continue;
        }
        if (is_better(&target, &best)) best = target;
    }
    return best;
}

/* A whole circle meets its start with its end, and one piece has only one nearest place. */
static JunctionId own_start_junction(const Network *network, TrackId id) {
    const Track *track = network_track(network, id);
    Piece start = track->pieces.items[0];
    start.shape.length = lesser(start.shape.length, JOIN_DISTANCE);
    start.shape.angle_deg = degrees(start.shape.length * start.curvature);
    Landing landing;
    if (!joins_landing(&start, track_pose(track, track->length), &landing)) return NO_ID;
    JunctionId junction = track->marks.items[0].junction;
    return joins_may_attach(network, id, track->length, junction) ? junction : NO_ID;
}

static bool attach_end(Network *network, TrackId id, Direction outwards,
                       const Neighbours *neighbours, RailError *error) {
    const Track *track = network_track(network, id);
    double at = outwards == FORWARD ? track->length : 0;
    uint32_t index = track_first_mark(track, at);
    if (index < track->marks.count && track->marks.items[index].at == at) return true;

    Target target = find_target(network, id, outwards, neighbours);
    JunctionId junction = target.junction;
    if (junction == NO_ID && outwards == FORWARD) junction = own_start_junction(network, id);
    if (junction == NO_ID) {
        if (target.track == NO_ID) return add_junction_on(network, id, at, error) != NO_ID;
        junction = add_junction_on(network, target.track, target.at, error);
    }
    return junction != NO_ID && attach(network, id, at, junction, error);
}

bool joins_attach_ends(Network *network, TrackId id, const Neighbours *neighbours,
                       RailError *error) {
    return attach_end(network, id, BACKWARD, neighbours, error) &&
           attach_end(network, id, FORWARD, neighbours, error);
}

/* Two junctions that one place on a track would have to belong to become one: the older. */
static bool merge_junctions(Network *network, JunctionId a, JunctionId b, RailError *error) {
    bool a_stays =
        network_junction(network, a)->thing.serial < network_junction(network, b)->thing.serial;
    JunctionId kept = a_stays ? a : b, gone = a_stays ? b : a;
    const Legs *sides = network_junction(network, gone)->sides;
    for (int side = 0; side < 2; side++) {
        ARRAY_EACH (const Leg, leg, &sides[side]) {
            if (!joins_may_attach(network, leg->track, leg->at, kept)) return true;
        }
    }
    for (int side = 0; side < 2; side++) {
        while (sides[side].count > 0) {
            Leg leg = sides[side].items[0];
            undo_detach_mark(network, leg.track, leg.at);
            if (!attach(network, leg.track, leg.at, kept, error)) return false;
        }
    }
    undo_prune_junction(network, gone);
    return true;
}

/* The end of a track, and where it lies on the new one. */
typedef struct {
    Landing landing;
    uint64_t serial;
    TrackId track;
    Direction outwards;
} Arrival;

typedef ARRAY(Arrival) Arrivals;

/* Nearest first, so that of two pieces that an end lies on, the better places its mark. */
static int compare_arrivals(const void *left, const void *right) {
    const Arrival *a = left, *b = right;
    if (a->landing.distance != b->landing.distance) {
        return a->landing.distance < b->landing.distance ? -1 : 1;
    }
    if (a->landing.at != b->landing.at) return a->landing.at < b->landing.at ? -1 : 1;
    if (a->serial != b->serial) return a->serial < b->serial ? -1 : 1;
    return a->outwards - b->outwards;
}

static void find_arrivals(const Network *network, TrackId id, const Neighbours *neighbours,
                          Direction outwards, Arrivals *arrivals) {
    const Track *track = network_track(network, id);
    ARRAY_EACH (const Neighbour, neighbour, neighbours) {
        const Track *other = network_track(network, neighbour->other.track);
        if (network_piece(network, neighbour->other) != track_end_piece(other, outwards)) continue;
        Pose pose = track_pose(other, outwards == FORWARD ? other->length : 0);
        Arrival arrival = {.serial = other->thing.serial, neighbour->other.track, outwards};
        if (joins_landing(&track->pieces.items[neighbour->piece], pose, &arrival.landing)) {
            ARRAY_PUSH(arrivals, arrival);
        }
    }
}

static bool receive(Network *network, TrackId id, const Arrival *arrival, RailError *error) {
    const Track *other = network_track(network, arrival->track);
    uint32_t end = arrival->outwards == FORWARD ? other->marks.count - 1 : 0;
    JunctionId junction = other->marks.items[end].junction;
    double at = arrival->landing.at;
    if (!joins_may_attach(network, id, at, junction)) return true;
    const Mark *mark = mark_near(network_track(network, id), at);
    return mark ? merge_junctions(network, mark->junction, junction, error)
                : attach(network, id, at, junction, error);
}

bool joins_gather_ends(Network *network, TrackId id, const Neighbours *neighbours,
                       RailError *error) {
    Arrivals arrivals = {0};
    find_arrivals(network, id, neighbours, BACKWARD, &arrivals);
    find_arrivals(network, id, neighbours, FORWARD, &arrivals);
    ARRAY_SORT(&arrivals, compare_arrivals);
    bool joined = true;
    for (uint32_t i = 0; joined && i < arrivals.count; i++) {
        joined = receive(network, id, &arrivals.items[i], error);
    }
    ARRAY_FREE(&arrivals);
    return joined;
}

static bool has_only_ends(const Network *network, const Junction *junction) {
    /* A track that passes through has a leg on each side. */
    ARRAY_EACH (const Leg, leg, &junction->sides[0]) {
        if (mark_leg_count(network_track(network, leg->track), leg->at) == 2) return false;
    }
    return junction_leg_count(junction) > 0;
}

/* The track on which an end at the junction lies nearest, without being joined to it, or NO_ID. */
static TrackId find_host(Network *network, JunctionId id, Arrival *best) {
    const Junction *junction = network_junction(network, id);
    Point point = junction->pose.point;
    PieceRefs near = {0};
    network_pieces_in(network, box_grown((Box){point.x, point.y, point.x, point.y}, MAX_JOIN_GAP),
                      &near);
    effort_spend(&network->effort, (int64_t)near.count * junction_leg_count(junction));
    TrackId host = NO_ID;
    for (int side = 0; side < 2; side++) {
        ARRAY_EACH (const Leg, leg, &junction->sides[side]) {
            Pose pose = track_pose(network_track(network, leg->track), leg->at);
            ARRAY_EACH (const PieceRef, ref, &near) {
                Arrival arrival = {.serial = network_track(network, ref->track)->thing.serial,
                                   leg->track,
                                   opposite(leg->direction)};
                if (!joins_landing(network_piece(network, *ref), pose, &arrival.landing)) continue;
                if (!joins_may_attach(network, ref->track, arrival.landing.at, id)) continue;
                if (host != NO_ID && compare_arrivals(&arrival, best) >= 0) continue;
                host = ref->track;
                *best = arrival;
            }
        }
    }
    ARRAY_FREE(&near);
    return host;
}

void joins_rejoin(Network *network, JunctionId id) {
    if (!has_only_ends(network, network_junction(network, id))) return;
    Arrival arrival = {0};
    TrackId host = find_host(network, id, &arrival);
    /* Lifting track is not refused for a join that would have too many legs. */
    NetworkSavepoint unjoined = network_savepoint(network);
    RailError error;
    if (host != NO_ID && !receive(network, host, &arrival, &error))
        network_roll_back(network, unjoined);
}
