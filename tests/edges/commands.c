#include "tests/edges/commands.h"

#include "core/base/limits.h"
#include "protocol/json/write.h"
#include "protocol/method.h"
#include "protocol/state/things.h"
#include "tests/edges/params.h"

static void put_radius(Buffer *out, Aim *aim) {
    /* A usual car's tightest curve is 0.385 of its length. */
    double radius = aim->unit * PICK(aim, 0.385, 0.55, 1, 2, 5, 5, 10, 50);
    put_exact(out, "radius", greater(MIN_RADIUS, radius + aim_nudge(aim)));
}

/* Near a place on a track, or else near the origin. */
static void put_pose(Buffer *out, Aim *aim) {
    TrackId track = one_in(aim, 4) ? NO_ID : aim_thing(aim, KIND_TRACK);
    Pose pose = {aim->origin, radians(PICK(aim, 0, 0, 0, 90, 33))};
    pose.point.x += aim->unit * below(aim, 12);
    if (track != NO_ID)
        pose = track_pose(network_track(world_network(aim->world), track), aim_at(aim, track));
    double aside = one_in(aim, 8) ? world_settings(aim->world)->clearance : 0;
    put_exact(out, "x", pose.point.x + aim_nudge(aim));
    put_exact(out, "y", pose.point.y + aim_nudge(aim) + aside);
    put_exact(out, "z", pose.point.z + (one_in(aim, 4) ? aim_nudge(aim) : 0));
    put_exact(out, "heading",
              degrees(pose.heading) + PICK(aim, 0, 0, 180) +
                  PICK(aim, 0, 0, 0, 0, 1e-6, 0.5, -0.99, 1, -1.001, 20));
}

static void put_end(Buffer *out, Aim *aim, const char *key) {
    json_put_raw(out, key, "{");
    if (world_count(aim->world, KIND_TRACK) == 0 || one_in(aim, 2)) {
        put_pose(out, aim);
    } else {
        TrackId track = put_thing(out, aim, "track", KIND_TRACK);
        if (one_in(aim, 2)) {
            put_word(out, aim, "at", WORDS("start", "end"));
        } else {
            put_at(out, aim, "at", track);
            put_word(out, aim, "direction", WORDS("forward", "backward"));
        }
    }
    json_raw(out, "}");
}

static void write_piece(Buffer *out, Aim *aim) {
    json_item(out), json_raw(out, "{");
    if (one_in(aim, 4)) {
        put_radius(out, aim);
        put_exact(out, "angle", PICK(aim, 1, 10, -10, 30, -45, 90, -90, 180, 180, 359.99, -360));
    } else {
        put_exact(out, "length", one_in(aim, 12) ? PICK(aim, 1e-6, 1e-5, 0.1) : aim_length(aim));
    }
    if (one_in(aim, 10)) put_exact(out, "grade", PICK(aim, 1, -4, 30, 100, -100));
    json_raw(out, "}");
}

static void lay_track(Buffer *out, Aim *aim) {
    put_end(out, aim, "from");
    if (one_in(aim, 10)) {
        put_end(out, aim, "to");
        put_radius(out, aim);
    } else if (one_in(aim, 200)) {
        json_put_raw(out, "pieces", "[{\"length\":500000},{\"length\":500000.0000005}]");
    } else {
        json_put_raw(out, "pieces", "[");
        for (int left = (int)PICK(aim, 1, 1, 1, 2, 3); left > 0; left--) write_piece(out, aim);
        json_raw(out, "]");
    }
}

static void lay_tiles(Buffer *out, Aim *aim) {
    json_put_raw(out, "tileset",
                 "{\"a\":{\"paths\":[[[0,0,\"W\"],[0,0,\"E\"]]]},"
                 "\"b\":{\"paths\":[[[0,0,\"W\"],[0,0,\"E\"]],[[0,0,\"W\"],[0,0,\"N\"]]]}}");
    double size = 2 * aim_length(aim);
    put_exact(out, "tile_size", size);
    json_put_raw(out, "tiles", "[");
    for (int i = 0; i < 3; i++) {
        json_item(out), json_raw(out, "{");
        put_word(out, aim, "tile", WORDS("a", "b"));
        json_key(out, "cell");
        buffer_printf(out, "[%.0f,%.0f]}", aim->origin.x / size + i, aim->origin.y / size);
    }
    json_raw(out, "]");
}

static void put_part(Buffer *out, Aim *aim, TrackId track) {
    if (track == NO_ID) return;
    double one = aim_at(aim, track), other = aim_at(aim, track);
    put_exact(out, "from", lesser(one, other));
    put_exact(out, "to", greater(one, other) + (one == other ? 0.1 : 0));
}

static void lift_track(Buffer *out, Aim *aim) {
    put_part(out, aim, put_thing(out, aim, "track", KIND_TRACK));
}

static void set_track(Buffer *out, Aim *aim) {
    TrackId track = put_thing(out, aim, "track", KIND_TRACK);
    if (one_in(aim, 3)) put_part(out, aim, track);
    put_exact(out, "speed_limit", PICK(aim, MIN_SPEED, aim->unit, 30));
}

static void add_stop(Buffer *out, Aim *aim) {
    json_put_bool(out, "over_joins", one_in(aim, 2));
    if (one_in(aim, 3)) put_exact(out, "length", fabs(aim->unit * below(aim, 2) + aim_nudge(aim)));
}

static void put_cars(Buffer *out, Aim *aim) {
    json_put_raw(out, "cars", "[");
    for (int left = (int)PICK(aim, 1, 1, 2); left > 0; left--) {
        double length = aim->unit * PICK(aim, 1, 1, 0.5);
        length = greater(MIN_CAR_LENGTH, length + (one_in(aim, 3) ? aim_nudge(aim) : 0));
        json_item(out), json_raw(out, "{");
        put_exact(out, "length", length);
        if (one_in(aim, 2)) put_exact(out, "bogie_spacing", PICK(aim, length, length, 0.01, 0.05));
        if (one_in(aim, 3)) put_exact(out, "count", PICK(aim, 2, 3));
        if (one_in(aim, 4)) json_put_bool(out, "engine", true);
        if (one_in(aim, 8)) json_put_bool(out, "flipped", true);
        if (one_in(aim, 6)) {
            put_exact(out, "mass", PICK(aim, MIN_MASS, 1000, 1000, MAX_MASS));
            json_put_raw(out, "force", one_in(aim, 2) ? "[[0,2000],[3,500]]" : "[[1,1e12]]");
        }
        json_raw(out, "}");
    }
    json_raw(out, "]");
}

static void add_train(Buffer *out, Aim *aim) {
    put_cars(out, aim);
    if (world_count(aim->world, KIND_STOP) > 0 && one_in(aim, 3)) {
        put_thing(out, aim, "stop", KIND_STOP);
    } else {
        TrackId track = put_thing(out, aim, "track", KIND_TRACK);
        put_at(out, aim, "at", track);
        if (one_in(aim, 4)) json_put_bool(out, "reversed", true);
        if (track != NO_ID && one_in(aim, 4)) {
            json_put_raw(out, "turnouts", "[{");
            put_thing(out, aim, "from", KIND_TRACK);
            json_put_string(out, "to", thing_name(aim->world, KIND_TRACK, track));
            json_raw(out, "}]");
        }
    }
    if (!one_in(aim, 4)) put_word(out, aim, "direction", WORDS("forward", "backward"));
}

static void set_train(Buffer *out, Aim *aim) {
    if (one_in(aim, 2)) put_cars(out, aim);
}

static void put_target(Buffer *out, Aim *aim) {
    StopId id = aim_thing(aim, KIND_STOP);
    const Text *station = id == NO_ID ? NULL : stops_get(world_stops(aim->world), id)->station;
    if (station) {
        json_put_string(out, "station", station->chars);
    } else {
        put_thing(out, aim, "stop", KIND_STOP);
    }
}

static void find_route(Buffer *out, Aim *aim) {
    put_target(out, aim);
    if (one_in(aim, 3)) put_thing(out, aim, "from", KIND_STOP);
}

static void get_route(Buffer *out, Aim *aim) {
    put_exact(out, "halts", PICK(aim, 0, 1, 5, MAX_HALTS_FORETOLD));
}

static void set_schedule(Buffer *out, Aim *aim) {
    uint32_t index;
    const Schema *order =
        schema_find_field(method_find("set_schedule")->params, "orders", &index)->schema->item;
    json_put_raw(out, "orders", "[");
    for (int left = (int)PICK(aim, 0, 1, 1, 2, 2, 2, 3, 4); left > 0; left--) {
        json_item(out), json_raw(out, "{");
        if (one_in(aim, 4)) {
            put_thing(out, aim, "via", KIND_STOP);
            if (one_in(aim, 4)) json_put_bool(out, "optional", true);
        } else if (world_count(aim->world, KIND_TRAIN) > 1 && one_in(aim, 3)) {
            put_thing(out, aim, "couple", KIND_TRAIN);
            if (one_in(aim, 4)) json_put_bool(out, "optional", true);
        } else {
            put_target(out, aim);
            if (one_in(aim, 6)) {
                put_exact(out, "uncouple", below(aim, 2));
                if (one_in(aim, 3)) json_put_string(out, "keep", "rear");
            }
            if (one_in(aim, 3)) {
                params_write(out, aim, order,
                             WORDS("stop", "station", "via", "couple", "uncouple", "keep", "as"));
            } else if (one_in(aim, 3)) {
                json_put_bool(out, one_in(aim, 2) ? "optional" : "hold", true);
            }
        }
        json_raw(out, "}");
    }
    json_raw(out, "]");
}

static void drive(Buffer *out, Aim *aim) {
    if (one_in(aim, 4)) {
        put_exact(out, "throttle", PICK(aim, 0, 1e-9, 0.5, 1, 1));
        put_exact(out, "brake", PICK(aim, 0, 0, 0, 0.1, 1));
    } else {
        put_exact(out, "speed", PICK(aim, 0, aim->unit, aim->unit, 5, 30, MAX_SPEED));
    }
    if (!one_in(aim, 5)) put_word(out, aim, "direction", WORDS("ahead", "back"));
    json_put_bool(out, "couple", one_in(aim, 2));
}

static void uncouple(Buffer *out, Aim *aim) {
    TrainId id = put_thing(out, aim, "train", KIND_TRAIN);
    uint32_t cars = id == NO_ID ? 1 : world_train_definition(aim->world, id).consist->cars.count;
    put_exact(out, "after_car", cars > 1 ? below(aim, cars - 1) : 0);
}

/* Mostly two that were once one train. */
static void couple(Buffer *out, Aim *aim) {
    const Events *events = world_events(aim->world);
    for (uint64_t seq = events->last_seq; seq >= events_first_seq(events); seq--) {
        const Event *event = events_get(events, seq);
        if (event->type != EVENT_UNCOUPLED || one_in(aim, 4)) continue;
        bool swapped = one_in(aim, 2);
        json_put_string(out, swapped ? "other" : "train", event->train->chars);
        json_put_string(out, swapped ? "train" : "other", event->other->chars);
        return;
    }
    put_thing(out, aim, "train", KIND_TRAIN);
    put_thing(out, aim, "other", KIND_TRAIN);
}

static void set_junction(Buffer *out, Aim *aim) {
    JunctionId id = put_thing(out, aim, "junction", KIND_JUNCTION);
    json_put_raw(out, "lock", "[");
    for (int side = 0; side < 2 && id != NO_ID; side++) {
        const Legs *legs = &network_junction(world_network(aim->world), id)->sides[side];
        if (legs->count == 0 || one_in(aim, 4)) continue;
        const Leg *leg = &legs->items[below(aim, legs->count)];
        json_item(out), json_raw(out, "{");
        json_put_string(out, "track", thing_name(aim->world, KIND_TRACK, leg->track));
        put_exact(out, "at", leg->at);
        json_put_string(out, "direction", leg->direction == FORWARD ? "forward" : "backward");
        json_raw(out, "}");
    }
    json_raw(out, "]");
}

static void put_any_thing(Buffer *out, Aim *aim) {
    Kind kind = below(aim, KIND_COUNT);
    put_thing(out, aim, kind_noun(kind), kind);
}

static void set_world(Buffer *out, Aim *aim) {
    put_exact(out, "clearance", aim->unit * PICK(aim, 0, 0, 0.15, 0.15, 0.5));
}

static void set_access(Buffer *out, Aim *aim) {
    put_word(out, aim, "owner", OWNERS);
}

static void subscribe(Buffer *out, Aim *aim) {
    if (!one_in(aim, 2)) return;
    json_put_raw(out, "region", "{");
    put_exact(out, "min_x", aim->origin.x), put_exact(out, "max_x", aim->origin.x + aim->unit * 4);
    put_exact(out, "min_y", aim->origin.y - 1), put_exact(out, "max_y", aim->origin.y + 1);
    json_raw(out, "}");
}

static void step(Buffer *out, Aim *aim) {
    double seconds = sqrt(aim->unit) * PICK(aim, 0, 0.2, 1, 3, 10);
    put_exact(out, "ticks", clamp(round(seconds * world_tick_rate(aim->world)), 1, 300));
}

static void create_world(Buffer *out, Aim *aim) {
    put_exact(out, "tick_rate", PICK(aim, 1, 2, 5, 5, 20, 20, 60));
}

static void transaction(Buffer *out, Aim *aim);

/* What a schema alone would seldom get right. `write` gives the fields in `own`. */
typedef struct {
    const char *method;
    uint32_t weight;
    Kind needs; /* it is not tried until there is one */
    void (*write)(Buffer *out, Aim *aim);
    const char *const *own;
} Recipe;

#define ANY_THING "track", "junction", "stop", "signal", "train"

static const Recipe recipes[] = {
    {"lay_track", 14, KIND_COUNT, lay_track,
     WORDS("from", "to", "pieces", "through", "radius", "grade", "pitch", "grade_rule",
           "speed_limits")},
    {"lay_tiles", 1, KIND_COUNT, lay_tiles, WORDS("tile_size", "tileset", "tiles")},
    {"set_track", 4, KIND_TRACK, set_track, WORDS("track", "from", "to", "speed_limit")},
    {"lift_track", 9, KIND_TRACK, lift_track, WORDS("track", "from", "to")},
    {"remove_track", 7, KIND_TRACK, NULL, WORDS(NULL)},
    {"add_stop", 10, KIND_TRACK, add_stop, WORDS("length", "over_joins")},
    {"add_train", 14, KIND_TRACK, add_train,
     WORDS("cars", "track", "at", "stop", "direction", "reversed", "turnouts")},
    {"set_train", 4, KIND_TRAIN, set_train, WORDS("cars")},
    {"set_schedule", 14, KIND_TRAIN, set_schedule, WORDS("orders", "order")},
    {"drive", 10, KIND_TRAIN, drive, WORDS("speed", "throttle", "brake", "direction", "couple")},
    {"uncouple", 7, KIND_TRAIN, uncouple, WORDS("train", "after_car")},
    {"couple", 4, KIND_TRAIN, couple, WORDS("train", "other")},
    {"set_junction", 4, KIND_TRAIN, set_junction, WORDS("junction", "lock")},
    {"add_signal", 5, KIND_TRACK, NULL, WORDS(NULL)},
    {"set_signal", 3, KIND_SIGNAL, NULL, WORDS(NULL)},
    {"remove_signal", 1, KIND_SIGNAL, NULL, WORDS(NULL)},
    {"find_route", 2, KIND_TRAIN, find_route, WORDS("stop", "station", "from")},
    {"get_route", 3, KIND_TRAIN, get_route, WORDS("halts")},
    {"set_meta", 1, KIND_TRACK, put_any_thing, WORDS(ANY_THING)},
    {"set_owner", 2, KIND_TRACK, put_any_thing, WORDS(ANY_THING)},
    {"set_world", 1, KIND_COUNT, set_world, WORDS("clearance")},
    {"set_access", 2, KIND_TRACK, set_access, WORDS("owner")},
    {"subscribe", 1, KIND_COUNT, subscribe, WORDS("region")},
    {"transaction", 10, KIND_TRACK, transaction, WORDS("commands", "dry_run")},
    {"step", 32, KIND_TRAIN, step, WORDS("ticks")},
    {"create_world", 0, KIND_COUNT, create_world, WORDS("tick_rate")},
};

/* For any other edit. */
static const Recipe plain = {NULL, 2, KIND_TRAIN, NULL, WORDS(NULL)};

static const Recipe *recipe_for(const Method *method) {
    for (size_t i = 0; i < COUNT_OF(recipes); i++) {
        if (strcmp(recipes[i].method, method->name) == 0) return &recipes[i];
    }
    return method->edits && method->run ? &plain : NULL;
}

static void write_call(Buffer *out, Aim *aim, const Method *method) {
    const Recipe *recipe = recipe_for(method);
    json_raw(out, "{");
    json_put_string(out, "method", method->name);
    json_put_raw(out, "params", "{");
    params_write(out, aim, method->params, recipe->own);
    if (recipe->write) recipe->write(out, aim);
    json_raw(out, "}}");
}

static const Method *any_method(Aim *aim, const Method *(*method_numbered)(uint32_t index)) {
    const Method *chosen = NULL, *method;
    uint32_t total = 0;
    for (uint32_t i = 0; (method = method_numbered(i)); i++) {
        const Recipe *recipe = recipe_for(method);
        if (recipe == NULL || recipe->weight == 0 ||
            (recipe->needs < KIND_COUNT && world_count(aim->world, recipe->needs) == 0))
            continue;
        total += recipe->weight;
        if (below(aim, total) < recipe->weight) chosen = method;
    }
    return chosen;
}

static void transaction(Buffer *out, Aim *aim) {
    if (one_in(aim, 3)) json_put_bool(out, "dry_run", true);
    json_put_raw(out, "commands", "[");
    for (int left = (int)PICK(aim, 1, 2, 2, 3, 5); left > 0; left--)
        json_item(out), write_call(out, aim, any_method(aim, method_edit_at));
    json_raw(out, "]");
}

void commands_write_line(Buffer *out, Aim *aim, uint32_t number) {
    static const char *const opening[] = {"create_world", "set_world", "lay_track", "lay_track",
                                          "lay_track",    "add_stop",  "add_stop",  "add_train"};
    write_call(out, aim,
               number < COUNT_OF(opening) ? method_find(opening[number])
                                          : any_method(aim, method_at));
}
