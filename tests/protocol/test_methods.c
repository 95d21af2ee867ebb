#include "tests/protocol/rig.h"

static Rig *rig;
static Client *admin;

static void set_up(void) {
    rig = rig_create();
    admin = rig_admin(rig);
    build_line(admin);
}

static void tear_down(void) {
    rig_destroy(rig);
}

TestSuite(methods, .init = set_up, .fini = tear_down);

static const cJSON *result(void) {
    return json_at(admin->reply, "result");
}

static void assert_near(const char *path, double expected) {
    cr_assert_float_eq(number_at(result(), path), expected, 0.002, "%s in %s", path,
                       admin->reply_text.bytes);
}

Test(methods, a_named_end_is_extended_away_from_its_track) {
    CALL(admin, "lay_track", "'from':{'track':'main','at':'start'},'pieces':[{'length':50}]");
    assert_near("end/x", -50);
    CALL(admin, "lay_track",
         "'from':{'x':2100,'y':0,'heading':180},'to':{'track':'main','at':'end'},'radius':50");
    assert_near("length", 100);
    REFUSED("invalid_params", "from.at", admin, "lay_track",
            "'from':{'track':'main','at':2001},'pieces':[{'length':50}]");
}

Test(methods, track_can_aim_at_a_point_or_run_through_several) {
    CALL(admin, "lay_track", "'from':{'track':'main','at':'end'},'to':{'x':2100,'y':100}");
    assert_near("pieces/0/radius", 100);
    CALL(admin, "lay_track",
         "'from':{'x':0,'y':500},'through':[{'x':200,'y':560,'z':2},{'x':400,'y':500}]");
    assert_near("end/x", 400);
    assert_near("end/z", 2);
}

Test(methods, a_heading_just_short_of_a_full_turn_is_zero) {
    CALL(admin, "lay_track", "'from':{'x':0,'y':90,'heading':-1e-11},'pieces':[{'length':5}]");
    cr_assert_eq(number_at(result(), "start/heading"), 0);
}

Test(methods, a_port_is_open_until_any_track_meets_it) {
    static const char tile[] =
        "'tile_size':20,'tileset':{'p':{'paths':[[[0,0,'W'],[0,0,'E']]]}},'tiles':[{'tile'";
    CALL(admin, "lay_tiles", "'id':'a',%s:'p','cell':[0,5]}]", tile);
    cr_assert_str_eq(text_at(result(), "tracks/0"), "a.1");
    cr_assert_eq(count_at(result(), "open_ports"), 2);
    CALL(admin, "lay_tiles", "%s:'p','cell':[1,5]}]", tile);
    cr_assert_eq(count_at(result(), "open_ports"), 1);
    cr_assert_str_eq(text_at(result(), "open_ports/0/port/2"), "E");
    REFUSED("not_found", "tiles[0].tile", admin, "lay_tiles", "%s:'q','cell':[2,5]}]", tile);
    REFUSED("invalid_params", "id", admin, "lay_tiles", "'id':'%063d',%s:'p','cell':[2,5]}]", 0,
            tile);
}

Test(methods, a_short_request_cannot_copy_a_large_meta_without_end) {
    Buffer tiles = {0};
    for (int i = 0; i < 20000; i++) buffer_printf(&tiles, ",{'tile':'p','cell':[%d,5]}", 2 * i);
    REFUSED("limit", "tiles", admin, "lay_tiles",
            "'tile_size':9,'tileset':{'p':{'paths':[[[0,0,'W'],[0,0,'E']]]}},'meta':{'a':'%4000d'},"
            "'tiles':[%s]",
            0, tiles.bytes + 1);
    buffer_free(&tiles);
}

Test(methods, a_limit_can_cover_part_of_a_track) {
    CALL(admin, "set_track", "'track':'main','from':500,'speed_limit':8");
    assert_near("speed_limits/0/to", 2000);
    CALL(admin, "set_track", "'track':'main','from':'start','speed_limit':null");
    cr_assert_null(json_at(result(), "speed_limits"));
}

Test(methods, lifting_the_middle_leaves_two_tracks_and_the_stops_in_place) {
    CALL(admin, "lift_track", "'track':'main','from':900,'to':1000,'id':'rest'");
    cr_assert_str_eq(text_at(result(), "before"), "main");
    CALL(admin, "get_state", " ");
    cr_assert_str_eq(text_at(result(), "state/stops/east/track"), "rest");
    assert_near("state/stops/east/at", 900);
}

Test(methods, the_first_car_is_the_engine_unless_any_says) {
    CALL(admin, "add_train", "'stop':'east','cars':[{'length':10,'count':2}]");
    cr_assert(cJSON_IsTrue(json_at(result(), "cars/0/engine")) &&
              cJSON_IsFalse(json_at(result(), "cars/1/engine")));
    assert_near("cars/1/bogie_spacing", 7);
    CALL(admin, "set_train",
         "'train':'t','braking':2,'cars':[{'length':10},{'length':10,'engine':true}]");
    cr_assert(cJSON_IsFalse(json_at(result(), "cars/0/engine")));
    CALL(admin, "set_train", "'train':'t','max_speed':9");
    assert_near("braking", 2);
}

Test(methods, meta_keeps_every_digit) {
    CALL(admin, "add_train",
         "'stop':'east','cars':[{'length':9,'meta':{'c':1.10}}],'meta':{ 'n': 9007199254740993, "
         "'p': [0.12345678901234567890] }");
    cr_assert(strstr(admin->reply_text.bytes,
                     "\"meta\":{\"n\":9007199254740993,\"p\":[0.12345678901234567890]}"));
    cr_assert(strstr(admin->reply_text.bytes, "\"meta\":{\"c\":1.10}"));
    REFUSED("invalid_params", "car", admin, "set_meta", "'train':'t','car':2,'meta':{}");
}

Test(methods, meta_is_measured_in_utf8_however_it_is_escaped) {
    Buffer letters = {0};
    for (int i = 0; i < 2044; i++) buffer_append_text(&letters, "\\u044f");
    CALL(admin, "set_meta", "'train':'t','meta':{'a':'%s'}", letters.bytes);
    REFUSED("limit", "meta", admin, "set_meta", "'train':'t','meta':{'a':'%sx'}", letters.bytes);
    buffer_free(&letters);

    CALL(admin, "add_stop",
         "'track':'main','at':5,'meta':{'a':'\\ud83d\\ude82\\\\u00e9\\u0022\\u0085\\u0001'}");
    cr_assert(strstr(admin->reply_text.bytes, "\"🚂\\\\u00e9\\u0022\\u0085\\u0001\""));
}

Test(methods, a_route_in_progress_shrinks_as_the_train_runs) {
    CALL(admin, "find_route", "'train':'t','stop':'east'");
    assert_near("length", 1800);
    CALL(admin, "set_schedule", "'train':'t','orders':[{'stop':'east','hold':true}]");
    rig_step(rig, 400);
    CALL(admin, "get_route", "'train':'t'");
    cr_assert_float_eq(number_at(result(), "length"), 1600, 3);
    CALL(admin, "release", "'train':'t'");
    cr_assert(cJSON_IsFalse(json_at(result(), "released")) && !rig->outcome.changed);
}

Test(methods, a_driven_train_shows_the_next_limit) {
    CALL(admin, "set_track", "'track':'main','from':300,'speed_limit':8");
    CALL(admin, "drive", "'train':'t','speed':25");
    rig_step(rig, 200);
    CALL(admin, "get_state", " ");
    assert_near("state/trains/t/outlook/next_limit", 8);
    assert_near("state/trains/t/outlook/next_limit_distance",
                300 - number_at(result(), "state/trains/t/head/at"));
    cr_assert_gt(number_at(result(), "state/trains/t/outlook/authority"), 0);
}

#define SPUR                                                                                    \
    "{'method':'lay_track','params':{'from':{'track':'main','at':500},'pieces':[{'radius':99,'" \
    "angle':30}]}}"

Test(methods, a_dry_run_gives_the_real_results_and_says_what_joins) {
    uint64_t hash = world_hash(rig->world);
    CALL(admin, "transaction", "'dry_run':true,'commands':[" SPUR "]");
    cr_assert(world_hash(rig->world) == hash && !rig->outcome.changed);
    cr_assert_eq(count_at(result(), "results/0/joins"), 1);
    cr_assert_str_eq(text_at(result(), "results/0/joins/0/other"), "main");
    cJSON *preview = cJSON_Duplicate(result(), true);
    CALL(admin, "transaction", "'commands':[" SPUR "]");
    assert_same_json(result(), preview);
    cJSON_Delete(preview);
}

Test(methods, a_failed_transaction_names_its_command_and_undoes_the_rest) {
    uint64_t hash = world_hash(rig->world);
    REFUSED("not_found", "commands[1].params.stop", admin, "transaction",
            "'commands':[" SPUR ",{'method':'remove_stop','params':{'stop':'no'}}]");
    cr_assert_eq(number_at(admin->reply, "error/data/index"), 1);
    REFUSED("invalid_params", "commands[1].method", admin, "transaction",
            "'commands':[" SPUR ",{'method':'step'}]");
    cr_assert_eq(number_at(admin->reply, "error/data/index"), 1);
    cr_assert_eq(world_hash(rig->world), hash);
}

Test(methods, a_transaction_takes_exactly_the_edits) {
    const Method *method;
    for (uint32_t i = 0; (method = method_at(i)); i++) {
        client_try(admin, "transaction", "'commands':[{'method':'%s'}]", method->name);
        bool taken = strcmp(text_at(admin->reply, "error/data/path"), "commands[0].method") != 0;
        cr_assert_eq(taken,
                     method->edits && method->run && strcmp(method->name, "transaction") != 0, "%s",
                     method->name);
    }
}
