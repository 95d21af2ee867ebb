#include "tests/support/meddle.h"

#include "tests/support/layout.h"
#include "tests/support/region.h"

typedef struct {
    World *world;
    uint64_t *random;
    TrainId train; /* may be NO_ID, unless the edit needs one */
    Place place;
    TrainId reformed;
} Hand;

static bool one_in(const Hand *hand, uint32_t count) {
    return random_below(hand->random, count) == 0;
}

static double between(const Hand *hand, double low, double high) {
    return random_between(hand->random, low, high);
}

/* Anywhere, or under or ahead of the train. */
static Place random_place(const Hand *hand) {
    Place place;
    if (hand->train == NO_ID || one_in(hand, 3)) {
        place.track = any_track(&hand->world->railway.network, hand->random);
        place.at = between(hand, 0, world_track(hand->world, place.track)->length);
    } else {
        const Train *train = world_train(hand->world, hand->train);
        double s = train->motion.head_s + between(hand, -train->motion.body_length, 700);
        place = way_place(WAY(&train->route.path), lesser(s, way_end_s(WAY(&train->route.path))));
        place.at = clamp(place.at, 0, world_track(hand->world, place.track)->length);
    }
    /* Players snap to junctions and ends, where rounding has the most to decide. */
    const Track *track = world_track(hand->world, place.track);
    if (one_in(hand, 5) && !track->lifted) {
        place.at = track->marks.items[track_first_mark(track, place.at)].at;
    }
    place.direction = one_in(hand, 2) ? FORWARD : BACKWARD;
    return place;
}

static Pose pose_of(const Hand *hand, Place place) {
    return network_pose(&hand->world->railway.network, place);
}

static bool lay_link(Hand *hand) {
    Pose from = pose_of(hand, hand->place), to = pose_of(hand, random_place(hand));
    return try_lay_between(hand->world, NULL, from, to, between(hand, 40, 300)) != NO_ID;
}

static bool lay_spur(Hand *hand) {
    double angle_deg = between(hand, -60, 60), grade = one_in(hand, 3) ? between(hand, -4, 4) : 0;
    Pose start = pose_of(hand, hand->place);
    start.point.x += one_in(hand, 3) ? between(hand, -0.04, 0.04) : 0;
    double length = between(hand, 1, 300);
    return try_lay(hand->world, NULL, start,
                   PIECES(ARC(150, angle_deg), piece_straight(length, grade))) != NO_ID;
}

static bool lay_loop(Hand *hand) {
    double length = between(hand, 140, 500);
    return try_lay_beside(hand->world, NULL, pose_of(hand, hand->place), length, true) != NO_ID;
}

/* A siding of many short tracks, as a tile game lays it, which then links back. */
static bool lay_tiles(Hand *hand) {
    Pose pose = pose_of(hand, hand->place);
    double size = one_in(hand, 2) ? between(hand, 0.2, 3) : 10;
    uint32_t laid = 0;
    for (; laid < 12; laid++) {
        PieceShape piece = laid % 3 == 2 ? STRAIGHT(size) : ARC(30, degrees(size / 30));
        TrackId tile = try_lay(hand->world, NULL, pose, &piece, 1);
        if (tile == NO_ID) break;
        pose = pose_at_end(hand->world, tile);
    }
    if (laid > 0 && one_in(hand, 2)) {
        try_lay_between(hand->world, NULL, pose, pose_of(hand, random_place(hand)), 30);
    }
    return laid > 0;
}

static bool remove_track(Hand *hand) {
    return registry_count(&hand->world->railway.network.track_registry) > 8 &&
           world_remove_track(hand->world, hand->place.track, &refusal);
}

static Interval random_part(const Hand *hand) {
    double length = world_track(hand->world, hand->place.track)->length, at = hand->place.at;
    double from = one_in(hand, 6) ? 0 : at;
    return (Interval){from, lesser(at + between(hand, 1, 200), length)};
}

/* Mostly the gap is filled again, so that the network stays in use. */
static bool lift_part(Hand *hand) {
    Interval gap = random_part(hand);
    if (gap.from == 0 && gap.to == world_track(hand->world, hand->place.track)->length)
        return false;
    Pose from = pose_on(hand->world, hand->place.track, gap.from, FORWARD);
    Pose to = pose_on(hand->world, hand->place.track, gap.to, FORWARD);
    if (!world_lift_track(hand->world, hand->place.track, gap, NULL, &(Cut){0}, &refusal))
        return false;
    if (!one_in(hand, 4)) try_lay_between(hand->world, NULL, from, to, 30);
    return true;
}

static bool set_one_way(Hand *hand) {
    return world_set_one_way(hand->world, hand->place.track, one_in(hand, 4), &refusal);
}

static bool set_limit(Hand *hand) {
    double limit = one_in(hand, 3) ? 0 : between(hand, 8, 25);
    if (one_in(hand, 2)) {
        world_set_speed_limit(hand->world, hand->place.track, limit);
        return true;
    }
    Interval part = random_part(hand);
    return world_set_speed_range(hand->world, hand->place.track,
                                 (SpeedRange){part.from, part.to, limit}, &refusal);
}

static bool change_settings(Hand *hand) {
    Settings settings = hand->world->railway.settings;
    switch (random_below(hand->random, 5)) {
    case 0: settings.clearance = between(hand, 1, 5.5); break;
    case 1: settings.headroom = between(hand, 1, 8); break;
    case 2: settings.reversal_penalty = between(hand, 0, 1000); break;
    case 3: settings.push_penalty = between(hand, 0, 2); break;
    default: settings.lateral_acceleration = one_in(hand, 2) ? 0 : between(hand, 1, 3);
    }
    return world_set_settings(hand->world, settings, &refusal);
}

static bool place_stop(Hand *hand) {
    static const char *const stations[] = {"town0", "town1", "town2", NULL};
    StopDef def = {
        .track = hand->place.track, .at = hand->place.at, .length = between(hand, 5, 150)};
    def.station = stations[random_below(hand->random, COUNT_OF(stations))];
    def.over_joins = one_in(hand, 3);
    return world_add_stop(hand->world, &def, &(StopId){0}, &refusal);
}

static bool remove_stop(Hand *hand) {
    const IdList *stops = stops_on_track(&hand->world->railway.stops, hand->place.track);
    if (stops->count == 0) return false;
    world_remove_stop(hand->world, stops->items[0], &refusal);
    return true;
}

static Performance random_performance(const Hand *hand) {
    Performance performance = {.max_speed = between(hand, 15, 35)};
    performance.acceleration = between(hand, 0.4, 2);
    performance.braking = between(hand, 0.4, 2);
    performance.can_reverse = !one_in(hand, 8);
    return performance;
}

static bool place_train(Hand *hand) {
    TrainDef def = train_def(NULL, 1 + random_below(hand->random, 6), hand->place);
    def.performance = random_performance(hand);
    return try_add_train(hand->world, def) != NO_ID;
}

static bool place_working_train(Hand *hand) {
    Car cars[4] = {0};
    TrainDef def = train_def(NULL, 1 + random_below(hand->random, COUNT_OF(cars)), hand->place);
    for (uint32_t i = 0; i < def.car_count; i++) {
        cars[i].length = one_in(hand, 4) ? between(hand, 0.5, 4) : between(hand, 8, 40);
        cars[i].bogie_spacing = cars[i].length * (one_in(hand, 4) ? 1 : between(hand, 0.2, 0.9));
        cars[i].engine = one_in(hand, 2);
    }
    def.cars = cars;
    if (one_in(hand, 4)) def.stop = any_stop(hand->world, hand->random);
    hand->train = try_add_train(hand->world, def);
    if (hand->train != NO_ID) region_give_round(hand->world, hand->train, hand->random);
    return hand->train != NO_ID;
}

static bool transact(Hand *hand) {
    static bool (*const steps[])(Hand *) = {lay_link,   lay_spur,    remove_track,
                                            place_stop, remove_stop, place_train};
    bool keep = one_in(hand, 4);
    world_begin(hand->world);
    for (int i = 0; i < 4; i++) {
        if (world_track(hand->world, hand->place.track)->lifted) hand->train = NO_ID;
        hand->place = random_place(hand);
        if (world_track(hand->world, hand->place.track)->lifted) continue;
        steps[random_below(hand->random, COUNT_OF(steps))](hand);
    }
    (keep ? world_commit : world_roll_back)(hand->world);
    return keep;
}

static bool remove_train(Hand *hand) {
    world_remove_train(hand->world, hand->train);
    return true;
}

static bool change_train(Hand *hand) {
    TrainChange change = {.performance = random_performance(hand)};
    ForcePoint force[] = {{0, 200e3}, {30, 60e3}};
    Traction traction = {between(hand, 1e5, 4e5), 1.05, {1000, 10, 5}, {force, 2, 2}};
    if (one_in(hand, 3)) change.traction = &traction;
    if (one_in(hand, 2)) {
        change.car_count = 1 + random_below(hand->random, 6);
        change.cars = train_def(NULL, change.car_count, hand->place).cars;
        hand->reformed = hand->train;
    }
    return world_set_train(hand->world, hand->train, &change, &refusal);
}

static bool new_round(Hand *hand) {
    return region_give_round(hand->world, hand->train, hand->random);
}

static bool odd_orders(Hand *hand) {
    const Stops *stops = &hand->world->railway.stops;
    Buffer words = {0};
    buffer_printf(&words, " ");
    for (uint32_t left = random_below(hand->random, 5); left > 0; left--) {
        StopId stop = any_stop(hand->world, hand->random);
        if (stop == NO_ID) break;
        const Text *name = stops_get(stops, stop)->thing.id;
        buffer_printf(&words, "%s%s ", left > 1 && one_in(hand, 3) ? "~" : "", name->chars);
    }
    Order model = {.hold = one_in(hand, 5)};
    model.headway = one_in(hand, 5) ? 60 : 0;
    give_orders_like(hand->world, hand->train, words.bytes, model, one_in(hand, 2));
    buffer_free(&words);
    return true;
}

static bool skip_or_release(Hand *hand) {
    return release_train(hand->world, hand->train) ||
           world_skip_order(hand->world, hand->train, &refusal);
}

static bool drive(Hand *hand) {
    Drive wish = {.speed = one_in(hand, 6) ? 0 : between(hand, 1, 40)};
    wish.turn = (Turn)random_below(hand->random, TURN_RANDOM + 1);
    wish.back = one_in(hand, 3);
    return world_drive(hand->world, hand->train, wish, &refusal);
}

#define EDIT(function, weight, needs_train) \
    { #function, function, weight, needs_train }

static const struct {
    const char *name;
    bool (*make)(Hand *hand); /* false if it left no trace */
    uint32_t weight;
    bool needs_train;
} edits[] = {
    EDIT(lay_link, 1, false),    EDIT(lay_spur, 2, false),
    EDIT(lay_loop, 2, false),    EDIT(remove_track, 2, false),
    EDIT(lift_part, 3, false),   EDIT(set_one_way, 2, false),
    EDIT(set_limit, 3, false),   EDIT(change_settings, 2, false),
    EDIT(place_stop, 2, false),  EDIT(remove_stop, 1, false),
    EDIT(place_train, 1, false), EDIT(place_working_train, 3, false),
    EDIT(transact, 3, false),    EDIT(remove_train, 3, true),
    EDIT(change_train, 3, true), EDIT(new_round, 6, true),
    EDIT(odd_orders, 2, true),   EDIT(skip_or_release, 2, true),
    EDIT(drive, 3, true),        EDIT(lay_tiles, 2, false),
};

Meddling meddle(World *world, uint64_t *random) {
    Hand hand = {world, random, .reformed = NO_ID};
    hand.train = any_train(world, random);
    hand.place = random_place(&hand);
    for (;;) {
        uint32_t index = random_below(random, COUNT_OF(edits));
        if (random_below(random, 6) >= edits[index].weight) continue;
        if (edits[index].needs_train && hand.train == NO_ID) continue;
        bool changed = edits[index].make(&hand);
        world_clear_changes(world);
        return (Meddling){edits[index].name, !changed, hand.reformed};
    }
}
