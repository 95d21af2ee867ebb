/* The evaluator here follows docs/motion.md, and shares no code with the server. */
#include "core/base/hash.h"
#include "tests/protocol/rig.h"

typedef struct {
    double x, y, z, heading;
} Spot;

static double element(const cJSON *array, int index) {
    const cJSON *item = cJSON_GetArrayItem(array, index);
    return item ? item->valuedouble : 0;
}

static double law_distance(const cJSON *law, double now) {
    double t = fmax(0, (now - element(law, 0)) / 20), u = fmin(t, element(law, 5));
    double speed = element(law, 2), acceleration = element(law, 3), jerk = element(law, 4);
    double v = fmax(0, speed + acceleration * u + jerk * u * u / 2);
    return element(law, 1) + speed * u + acceleration * u * u / 2 + jerk * u * u * u / 6 +
           v * (t - u);
}

static Spot into_piece(Spot start, const cJSON *piece, double e) {
    double turn = element(piece, 1) * M_PI / 180 * e / element(piece, 0);
    double chord = turn == 0 ? e : e * sin(turn / 2) / (turn / 2);
    return (Spot){start.x + chord * cos(start.heading + turn / 2),
                  start.y + chord * sin(start.heading + turn / 2),
                  start.z + e * element(piece, 2) / 100, start.heading + turn};
}

static Point path_point(const cJSON *path, double s) {
    Spot spot = {0};
    double e = s - json_member(path, "start")->valuedouble;
    for (const cJSON *piece = json_member(path, "pieces")->child; piece; piece = piece->next) {
        if (cJSON_GetArraySize(piece) == 7) {
            spot = (Spot){element(piece, 3), element(piece, 4), element(piece, 5),
                          element(piece, 6) * M_PI / 180};
        }
        bool holds = e <= element(piece, 0) || piece->next == NULL;
        spot = into_piece(spot, piece, holds ? e : element(piece, 0));
        if (holds) break;
        e -= element(piece, 0);
    }
    return (Point){spot.x, spot.y, spot.z};
}

static double path_end(const cJSON *path) {
    double end = number_at(path, "start");
    for (const cJSON *piece = json_at(path, "pieces/0"); piece; piece = piece->next)
        end += element(piece, 0);
    return end;
}

static void evaluate(const cJSON *train, double now, Point *bogies) {
    const cJSON *path = json_member(train, "path"), *cars = json_member(train, "cars");
    bool reversed = cJSON_IsTrue(json_member(train, "reversed"));
    int count = cJSON_GetArraySize(cars);
    double s = fmin(law_distance(json_member(train, "law"), now), path_end(path));
    for (int i = 0; i < count; i++) {
        int index = reversed ? count - 1 - i : i;
        const cJSON *car = cJSON_GetArrayItem(cars, index);
        double spacing = json_member(car, "bogie_spacing")->valuedouble;
        double overhang = (json_member(car, "length")->valuedouble - spacing) / 2;
        Point leading = path_point(path, s - overhang);
        s -= overhang + spacing;
        for (int round = 0; round < 30; round++) {
            double shortfall = spacing - point_distance(leading, path_point(path, s));
            if (fabs(shortfall) < 0.0001) break;
            s -= shortfall;
        }
        bogies[2 * index + reversed] = leading;
        bogies[2 * index + !reversed] = path_point(path, s);
        s -= overhang;
    }
}

/* Returns how many trains the mirror has. */
static int assert_bogies_within_5_cm(const Client *client) {
    const Railway *railway = &client->rig->world->railway;
    for (const cJSON *shown = json_at(client->mirror, "trains")->child; shown;
         shown = shown->next) {
        const Train *train =
            railway_train(railway, registry_find(&railway->train_registry, shown->string));
        cr_assert_eq(json_member(shown, "path") == NULL, train_is_stored(train));
        if (train_is_stored(train)) continue;
        Point actual[16] = {0}, reckoned[16] = {0};
        train_bogie_points(train, &railway->network, actual);
        evaluate(shown, (double)railway->tick, reckoned);
        for (size_t i = 0; i < COUNT_OF(actual); i++) {
            double error = point_distance(actual[i], reckoned[i]);
            if (error <= 0.05) continue;
            cr_assert_fail("bogie %zu is %f m out at tick %d: %s", i, error, (int)railway->tick,
                           cJSON_PrintUnformatted(shown));
        }
    }
    return count_at(client->mirror, "trains");
}

/* A ring with a climb and tight S-bends, far from the origin, and a spur to reverse in. */
static void build_ring(Client *admin) {
    CALL(
        admin, "lay_track",
        "'id':'ring','from':{'x':3e5,'y':-2e5,'heading':17},'pieces':[{'length':900,'grade':2},"
        "{'radius':150,'angle':180},{'radius':30,'angle':90},{'radius':30,'angle':-180},"
        "{'radius':30,'angle':90},{'length':780,'grade':-2.307692308},{'radius':150,'angle':180}]");
    CALL(admin, "lay_track",
         "'id':'spur','from':{'track':'ring','at':300},'pieces':[{'radius':200,'angle':-40},{'"
         "length':300}]");
    CALL(admin, "add_stop", "'id':'top','track':'ring','at':1200,'length':100");
    CALL(admin, "add_stop", "'id':'low','track':'ring','at':2300,'length':100");
    CALL(admin, "add_stop", "'id':'end','track':'spur','at':350");
}

static void assert_accurate_and_lean(const char *train, const char *method, const char *orders,
                                     int trains) {
    Rig *rig = rig_create();
    Client *full = rig_admin(rig), *lean = rig_admin(rig);
    build_ring(full);
    for (int i = 0; i < trains; i++) {
        CALL(full, "add_train",
             "'id':'t%d','track':'ring','at':%d,'max_speed':%d,'cars':[{'length':26,'bogie_spacing'"
             ":19},{'length':12,'count':3}]%s",
             i, 250 - 100 * i, 18 + 6 * i, train);
        CALL(full, method, "'train':'t%d',%s", i, orders);
    }
    CALL(full, "subscribe", " ");
    CALL(lean, "subscribe", "'detail':'motion'");
    full->received.length = lean->received.length = 0;
    for (int tick = 0; tick < 6000; tick++) {
        rig_step(rig, 1);
        assert_bogies_within_5_cm(lean);
    }
    cr_assert(number_at(full->mirror, "trains/t0/odometer") > 2000 &&
              !json_at(lean->mirror, "trains/t0/speed"));
    cr_assert_lt(50 * lean->received.length, full->received.length, "%zu against %zu",
                 lean->received.length, full->received.length);
    rig_destroy(rig);
}

Test(motion, a_train_that_halts_and_reverses) {
    assert_accurate_and_lean("", "set_schedule",
                             "'orders':[{'stop':'end','dwell':3},{'stop':'top'}]", 1);
}

Test(motion, a_heavy_train_on_grades) {
    assert_accurate_and_lean(
        ",'traction':{'mass':2e5,'force':[[0,2e5],[10,9e4],[30,3e4]],'resistance':[2000,0,9]}",
        "set_schedule", "'orders':[{'stop':'top'},{'stop':'low'}]", 1);
}

Test(motion, a_fast_train_behind_a_slow_one) {
    assert_accurate_and_lean(",'can_reverse':false", "set_schedule",
                             "'orders':[{'via':'top'},{'stop':'low'}]", 2);
}

Test(motion, driven_trains) {
    assert_accurate_and_lean("", "drive", "'speed':30", 2);
}

Test(motion, random_edits_with_regions_and_late_subscribers) {
    for (uint64_t seed = 1; seed <= seed_count(); seed++) {
        uint64_t random = seed;
        Rig *rig = rig_create();
        Client *admin = rig_admin(rig), *near = rig_admin(rig), *late = rig_admin(rig);
        CALL(near, "subscribe",
             "'detail':'motion','region':{'min_x':0,'min_y':0,'max_x':250,'max_y':250}");
        build_playground(admin);
        int checked = 0;
        for (int turn = 0; turn < 400; turn++) {
            if (turn % 40 == 0)
                CALL(late, "subscribe", "'detail':'%s'", turn % 80 ? "events" : "motion");
            try_random_edit(admin, &random);
            for (uint32_t ticks = random_below(&random, 20); ticks > 0; ticks--) {
                checked += assert_bogies_within_5_cm(near);
                if (turn % 80 < 40) checked += assert_bogies_within_5_cm(late);
                rig_step(rig, 1);
            }
        }
        cr_assert_gt(checked, 500);
        rig_destroy(rig);
    }
}
