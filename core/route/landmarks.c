#include "core/route/landmarks.h"

#include "core/base/limits.h"
#include "core/track/walk.h"

/* Below this a search is quick enough without them. */
#define LEAST_JUNCTIONS 4096
#define JUNCTIONS_PER_SECOND 400000
/* For each field. It is enough for new track that is no short cut. */
#define JUNCTIONS_PER_EDIT 16
#define UNITS_PER_METRE 256.0
/* Distances stop rising here, at 4,194 km. */
#define FAR (1 << 30)
/* A field goes stale each time that one junction in this many has changed. */
#define WEAR_SHARE 64
/* A landmark starts with this many times its distance from the field's point as the crow flies.
 * Rails seldom wind so much, so the nearest landmark's wave overruns all that it can reach. */
#define CROW_FACTOR 3.0
#define SAMPLES 1024
#define MAX_WAVE (4 * MAX_TRACKS)

static bool is_outward(uint32_t field) {
    return field < LANDMARK_FIELDS / 2;
}

static bool is_settled(const LandmarkField *field) {
    return field->next_seed == NO_ID && field->wave.count == 0;
}

static bool is_living(const Network *network, JunctionId id) {
    return id < network->junctions.count && network_junction(network, id)->thing.id != NULL;
}

/* Ends are rounded, not lengths, so that a new junction on a leg changes no distance. */
static int32_t units_between(double at, double other_at) {
    return abs((int32_t)(at * UNITS_PER_METRE) - (int32_t)(other_at * UNITS_PER_METRE));
}

/* Whether the field spreads along the leg, away from its junction, or else `back` towards it. */
static bool spreads(const Network *network, uint32_t field, const Leg *leg, bool back) {
    Direction travel = is_outward(field) != back ? leg->direction : opposite(leg->direction);
    return travel == FORWARD || !network_track(network, leg->track)->one_way;
}

static void forget(Distances *distances) {
    for (uint32_t field = 0; field < LANDMARK_FIELDS; field++) distances->in[field] = FAR;
}

static void cover_junctions(Landmarks *landmarks, const Network *network) {
    ARRAY_RESERVE(&landmarks->distances, network->junctions.count);
    while (landmarks->distances.count < network->junctions.count)
        forget(&landmarks->distances.items[landmarks->distances.count++]);
}

/* Waves */

static void lower(Landmarks *landmarks, uint32_t field, JunctionId id, int32_t distance) {
    int32_t *known = &landmarks->distances.items[id].in[field];
    if (distance >= *known) return;
    *known = distance;
    heap_push(&landmarks->fields.items[field].wave, distance, id);
}

/* Lowers the junction's neighbours from it, or else it from them. */
static void relax(Landmarks *landmarks, const Network *network, uint32_t field, JunctionId id,
                  bool back) {
    for (int side = 0; side < 2; side++) {
        ARRAY_EACH (const Leg, leg, &network_junction(network, id)->sides[side]) {
            if (!spreads(network, field, leg, back)) continue;
            JunctionId from = back ? leg->end_junction : id, to = back ? id : leg->end_junction;
            lower(landmarks, field, to,
                  landmarks->distances.items[from].in[field] + units_between(leg->at, leg->end_at));
        }
    }
}

static double crow_distance(const LandmarkField *field, const Network *network, JunctionId id) {
    Point point = network_junction(network, id)->pose.point;
    return CROW_FACTOR * point_plan_distance(point, (Point){field->x, field->y, 0});
}

/* A junction is a landmark unless a neighbour would make a better one for it. */
static void try_next_seed(Landmarks *landmarks, const Network *network, uint32_t index) {
    LandmarkField *field = &landmarks->fields.items[index];
    JunctionId id = field->next_seed;
    while (id < network->junctions.count && !is_living(network, id)) id++;
    field->next_seed = id < network->junctions.count ? id + 1 : NO_ID;
    if (field->next_seed == NO_ID) return;
    double own = crow_distance(field, network, id);
    for (int side = 0; side < 2; side++) {
        ARRAY_EACH (const Leg, leg, &network_junction(network, id)->sides[side]) {
            double by_leg =
                crow_distance(field, network, leg->end_junction) + fabs(leg->end_at - leg->at);
            if (by_leg < own && spreads(network, index, leg, true)) return;
        }
    }
    lower(landmarks, index, id, (int32_t)lesser(own * UNITS_PER_METRE, FAR));
}

/* Returns what is left of the budget. */
static uint32_t settle(Landmarks *landmarks, const Network *network, uint32_t index,
                       uint32_t budget) {
    LandmarkField *field = &landmarks->fields.items[index];
    for (; budget > 0 && field->next_seed != NO_ID; budget--)
        try_next_seed(landmarks, network, index);
    for (; budget > 0 && field->wave.count > 0; budget--) {
        HeapItem next = heap_pop(&field->wave);
        if (is_living(network, next.value) &&
            next.key == landmarks->distances.items[next.value].in[index]) {
            relax(landmarks, network, index, next.value, false);
        }
    }
    return budget;
}

/* Making fields afresh */

/* The mean of a sample of junctions, or with a `centre`, their mean distance from it by axis. */
static Point sample_mean(const Network *network, const Point *centre) {
    uint32_t stride = registry_count(&network->junction_registry) / SAMPLES + 1, count = 0;
    Point sum = {0};
    for (JunctionId id = 0; id < network->junctions.count; id += stride) {
        if (!is_living(network, id)) continue;
        Point point = network_junction(network, id)->pose.point;
        sum.x += centre ? fabs(point.x - centre->x) : point.x;
        sum.y += centre ? fabs(point.y - centre->y) : point.y;
        count++;
    }
    return count ? (Point){sum.x / count, sum.y / count, 0} : sum;
}

/* The points lie on an ellipse round the bulk of the network, outward and inward ones in turn. */
static void restart(Landmarks *landmarks, const Network *network, uint32_t index) {
    Point centre = sample_mean(network, NULL), spread = sample_mean(network, &centre);
    SinCos way = trig_sincos(2 * PI * (2 * index + !is_outward(index)) / LANDMARK_FIELDS);
    LandmarkField *field = &landmarks->fields.items[index];
    field->x = centre.x + 3 * spread.x * way.cos;
    field->y = centre.y + 3 * spread.y * way.sin;
    field->next_seed = field->wave.count = 0;
    ARRAY_EACH (Distances, distances, &landmarks->distances) distances->in[index] = FAR;
}

void landmarks_spend_budget(Landmarks *landmarks, const Network *network, uint32_t tick_rate) {
    if (!landmarks_exist(landmarks)) {
        if (registry_count(&network->junction_registry) < LEAST_JUNCTIONS) return;
        while (landmarks->fields.count < LANDMARK_FIELDS)
            ARRAY_PUSH(&landmarks->fields, (LandmarkField){.next_seed = NO_ID});
        landmarks->stale_fields = LANDMARK_FIELDS;
        cover_junctions(landmarks, network);
    }
    uint32_t budget = JUNCTIONS_PER_SECOND / tick_rate;
    for (uint32_t field = 0; field < LANDMARK_FIELDS; field++)
        budget = settle(landmarks, network, field, budget);
    if (budget == 0 || landmarks->stale_fields == 0) return;
    restart(landmarks, network, landmarks->next_field);
    landmarks->next_field = (landmarks->next_field + 1) % LANDMARK_FIELDS;
    landmarks->stale_fields--;
}

bool landmarks_are_idle(const Landmarks *landmarks) {
    ARRAY_EACH (const LandmarkField, field, &landmarks->fields) {
        if (!is_settled(field)) return false;
    }
    return landmarks->stale_fields == 0;
}

/* Edits */

static void follow_junction(Landmarks *landmarks, const Network *network, JunctionId id) {
    if (!is_living(network, id)) return;
    for (uint32_t field = 0; field < LANDMARK_FIELDS; field++) {
        relax(landmarks, network, field, id, true);
        relax(landmarks, network, field, id, false);
    }
}

static void follow_track(Landmarks *landmarks, const Network *network, TrackId id) {
    if (id >= network->tracks.count || network_track(network, id)->thing.id == NULL) return;
    ARRAY_EACH (const Mark, mark, &network_track(network, id)->marks)
        follow_junction(landmarks, network, mark->junction);
}

static void wear(Landmarks *landmarks, const Network *network) {
    if (++landmarks->wear <= registry_count(&network->junction_registry) / WEAR_SHARE) return;
    landmarks->wear = 0;
    landmarks->stale_fields += landmarks->stale_fields < LANDMARK_FIELDS;
}

void landmarks_follow(Landmarks *landmarks, const Network *network, const Changes *changes,
                      uint32_t first) {
    if (!landmarks_exist(landmarks) || first == changes->count) return;
    cover_junctions(landmarks, network);
    const Change *begin = changes->items + first, *end = changes->items + changes->count;
    for (const Change *change = begin; change < end; change++) {
        if (change->kind != KIND_JUNCTION) continue;
        wear(landmarks, network);
        if (change->removed && change->id < landmarks->distances.count)
            forget(&landmarks->distances.items[change->id]);
    }
    for (const Change *change = begin; change < end; change++) {
        if (change->kind == KIND_TRACK && !change->removed)
            follow_track(landmarks, network, change->id);
        if (change->kind == KIND_JUNCTION && !change->removed)
            follow_junction(landmarks, network, change->id);
    }
    for (uint32_t index = 0; index < LANDMARK_FIELDS; index++) {
        settle(landmarks, network, index, JUNCTIONS_PER_EDIT);
        /* With no ticks to carry them away, waves could pile up for ever. */
        if (landmarks->fields.items[index].wave.count > MAX_WAVE)
            restart(landmarks, network, index);
    }
}

/* Bounds */

/* A field that is not settled gets the value that bounds nothing, and no place can change that. */
Distances landmarks_empty_goal(const Landmarks *landmarks) {
    Distances goal;
    for (uint32_t field = 0; field < LANDMARK_FIELDS; field++)
        goal.in[field] = is_settled(&landmarks->fields.items[field]) == is_outward(field) ? FAR : 0;
    return goal;
}

void landmarks_add_to_goal(const Landmarks *landmarks, const Network *network, Place place,
                           Distances *goal) {
    Stride back = stride_from(network, (Place){place.track, opposite(place.direction), place.at});
    const Distances *last = &landmarks->distances.items[back.junction];
    int32_t rest = units_between(back.span.from, back.span.to);
    for (uint32_t field = 0; field < LANDMARK_FIELDS; field++) {
        int32_t distance = last->in[field] + (is_outward(field) ? rest : -rest);
        if ((distance < goal->in[field]) == is_outward(field)) goal->in[field] = distance;
    }
}

double landmarks_bound(const Landmarks *landmarks, const Distances *goal, JunctionId from) {
    const Distances *here = &landmarks->distances.items[from];
    int32_t most = 0;
    for (uint32_t out = 0, in = LANDMARK_FIELDS / 2; in < LANDMARK_FIELDS; out++, in++) {
        int32_t rise = goal->in[out] - here->in[out], fall = here->in[in] - goal->in[in];
        most = rise > most ? rise : most;
        most = fall > most ? fall : most;
    }
    return most / UNITS_PER_METRE;
}

/* Storing and checking */

static void field_code(LandmarkField *field, Codec *codec) {
    codec_f64(codec, "landmark x", &field->x, -1e9, 1e9);
    codec_f64(codec, "landmark y", &field->y, -1e9, 1e9);
    codec_optional_id(codec, "landmark seed", &field->next_seed, UINT32_MAX);
    CODEC_ARRAY(codec, "landmark wave", &field->wave, UINT32_MAX);
    ARRAY_EACH (HeapItem, item, &field->wave) {
        codec_f64(codec, "landmark wave", &item->key, 0, FAR);
        codec_u32(codec, "landmark wave", &item->value, UINT32_MAX);
    }
}

void landmarks_code(Landmarks *landmarks, const Network *network, Codec *codec) {
    CODEC_ARRAY(codec, "landmark fields", &landmarks->fields, LANDMARK_FIELDS);
    if (!landmarks_exist(landmarks) ||
        !codec_require(codec, landmarks->fields.count == LANDMARK_FIELDS, "landmark fields")) {
        return;
    }
    ARRAY_EACH (LandmarkField, field, &landmarks->fields) field_code(field, codec);
    codec_u32(codec, "stale fields", &landmarks->stale_fields, LANDMARK_FIELDS);
    codec_u32(codec, "next field", &landmarks->next_field, LANDMARK_FIELDS - 1);
    codec_u32(codec, "landmark wear", &landmarks->wear, MAX_TRACKS);
    cover_junctions(landmarks, network);
    for (JunctionId id = 0; id < network->junctions.count; id++) {
        if (!is_living(network, id)) continue;
        codec_i32s(codec, "landmark distance", landmarks->distances.items[id].in, LANDMARK_FIELDS,
                   FAR);
    }
}

static bool leg_holds(const Landmarks *landmarks, const Network *network, JunctionId id,
                      const Leg *leg) {
    const Distances *here = &landmarks->distances.items[id];
    const Distances *there = &landmarks->distances.items[leg->end_junction];
    /* Cutting a track shifts its distances, and so their rounding. */
    int32_t most = units_between(leg->at, leg->end_at) + 2;
    for (uint32_t field = 0; field < LANDMARK_FIELDS; field++) {
        if (is_settled(&landmarks->fields.items[field]) && spreads(network, field, leg, false) &&
            there->in[field] - here->in[field] > most) {
            return false;
        }
    }
    return true;
}

bool landmarks_hold(const Landmarks *landmarks, const Network *network) {
    for (JunctionId id = 0; landmarks_exist(landmarks) && id < network->junctions.count; id++) {
        for (int side = 0; side < 2 && is_living(network, id); side++) {
            ARRAY_EACH (const Leg, leg, &network_junction(network, id)->sides[side]) {
                if (!leg_holds(landmarks, network, id, leg)) return false;
            }
        }
    }
    return true;
}

void landmarks_free(Landmarks *landmarks) {
    ARRAY_EACH (LandmarkField, field, &landmarks->fields) ARRAY_FREE(&field->wave);
    ARRAY_FREE(&landmarks->fields);
    ARRAY_FREE(&landmarks->distances);
}
