#include "tests/protocol/rig.h"

static Rig *rig;
static Client *client;

static void set_up(void) {
    rig = rig_create();
    client = rig_admin(rig);
}

static void tear_down(void) {
    rig_destroy(rig);
}

TestSuite(messages, .init = set_up, .fini = tear_down);

static const cJSON *send_text(const char *text) {
    return client_send(client, text, strlen(text));
}

static void assert_says(const char *words) {
    const char *message = text_at(client->reply, "error/message");
    cr_assert(strstr(message, words), "%s", message);
}

Test(messages, an_id_comes_back_exactly_as_it_was_written) {
    static const char *const ids[] = {"12345678901234567890123", "1.50", "-0", "\"\\u00e9\"",
                                      "null"};
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        Buffer request = {0}, reply = {0};
        buffer_printf(&request, "{\"method\":\"unsubscribe\", \"id\" : %s }", ids[i]);
        buffer_printf(&reply, "{\"jsonrpc\":\"2.0\",\"id\":%s,\"result\":{}}", ids[i]);
        send_text(request.bytes);
        cr_assert_str_eq(client->reply_text.bytes, reply.bytes);
        buffer_free(&request);
        buffer_free(&reply);
    }
}

Test(messages, what_is_no_request_is_answered_even_without_an_id) {
    static const char *const texts[] = {"[]",
                                        "7",
                                        "{}",
                                        "{\"method\":1}",
                                        "{\"method\":\"get_hash\",\"jsonrpc\":\"1.0\"}",
                                        "{\"method\":\"get_hash\",\"id\":{}}",
                                        "{\"method\":\"get_hash\",\"params\":3}",
                                        "{\"method\":\"get_hash\",\"method\":\"step\"}"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        cr_assert_eq(number_at(send_text(texts[i]), "error/code"), -32600, "%s", texts[i]);
        cr_assert(cJSON_IsNull(json_at(client->reply, "id")));
    }
    cr_assert_eq(number_at(send_text("{\"id\":1,"), "error/code"), -32700);
    cr_assert_eq(
        number_at(send_text("{\"id\":1,\"method\":\"step\",\"params\":[1]}"), "error/code"),
        -32602);
}

Test(messages, an_empty_array_or_null_is_no_parameters) {
    cr_assert(json_at(send_text("{\"id\":1,\"method\":\"get_hash\",\"params\":[]}"), "result"));
    cr_assert(json_at(send_text("{\"id\":1,\"method\":\"set_world\",\"params\":null}"), "result"));
    send_text("{\"id\":1,\"method\":\"nearest\",\"params\":[]}");
    assert_says("x is missing");
}

Test(messages, parameters_outside_params_are_not_ignored) {
    send_text("{\"id\":1,\"method\":\"set_world\",\"clearance\":4}");
    assert_says("clearance must go inside \"params\"");
    send_text("{\"id\":1,\"method\":\"set_world\",\"Params\":{\"clearance\":4}}");
    assert_says("did you mean \"params\"?");
    cr_assert(json_at(send_text("{\"id\":1,\"method\":\"set_world\",\"trace\":4}"), "result"));
}

Test(messages, a_notification_is_run_and_never_answered) {
    cr_assert_null(
        send_text("[{\"method\":\"set_world\",\"params\":{\"clearance\":4}},{\"method\":\"no\"}]"));
    send_text("[{\"id\":1,\"method\":\"get_state\"},{\"method\":\"get_hash\"},5,{\"id\":2,"
              "\"method\":\"no\"}]");
    cr_assert_eq(count_at(client->reply, ""), 3);
    cr_assert_eq(number_at(client->reply, "0/result/settings/clearance"), 4);
    cr_assert_eq(number_at(client->reply, "1/error/code"), -32600);
    cr_assert_eq(number_at(client->reply, "2/error/code"), -32601);
}

Test(messages, a_flood_of_tiny_values_is_refused_before_it_is_built) {
    Buffer flood = {0};
    buffer_append_text(&flood, "[[");
    for (int i = 0; i < JSON_MAX_VALUES; i++) buffer_append_text(&flood, "0,");
    buffer_append_text(&flood, "0]]");
    Message *message = message_parse(flood.bytes, flood.length);
    Failure failure;
    cr_assert(!request_admit(&message->requests[0], &client->caller, &failure));
    cr_assert(failure.error.reason == RAIL_LIMIT && message->cost < 1000);
    message_free(message);
    buffer_free(&flood);
}

Test(messages, a_request_that_is_too_deep_still_gets_its_id_back) {
    const char *opening = "[[[[[[[[[[[[[[[[", *closing = "]]]]]]]]]]]]]]]]";
    Buffer request = {0};
    buffer_printf(&request, "{\"params\":%s%s{\"id\":1}%s%s , \"id\" : 7}", opening, opening,
                  closing, closing);
    cr_assert_str_eq(text_at(send_text(request.bytes), "error/data/reason"), "limit");
    cr_assert_eq(number_at(client->reply, "id"), 7);
    buffer_free(&request);
}

Test(messages, a_misspelt_name_gets_the_nearest) {
    REFUSED("unknown_method", "", client, "lay_trak", " ");
    assert_says("\"lay_track\"?");
    REFUSED("invalid_params", "speedLimit", client, "set_track", "'track':'a','speedLimit':3");
    assert_says("\"speed_limit\"?");
    REFUSED("invalid_params", "detail", client, "subscribe", "'detail':'bogeis'");
    assert_says("\"bogies\"?");
}

#define START "'from':{'x':0,'y':0,'heading':0}"
#define ONE_CAR "'stop':'s','cars':[{'length':9}]"

Test(messages, a_bad_parameter_is_named_by_its_path) {
    static const struct {
        const char *method, *path, *params;
    } cases[] = {
        {"lay_track", "from", "'pieces':[{'length':5}]"},
        {"lay_track", "from", "'from':3,'pieces':[{'length':5}]"},
        {"lay_track", "from.heading", "'from':{'x':0,'y':0},'pieces':[{'length':5}]"},
        {"lay_track", "from.x", "'from':{'x':1e999,'y':0,'heading':0},'pieces':[{'length':5}]"},
        {"lay_track", "from.at", "'from':{'track':'a','at':'middle'},'pieces':[{'length':5}]"},
        {"lay_track", "pieces", START},
        {"lay_track", "pieces", START ",'pieces':[]"},
        {"lay_track", "pieces[1].angle", START ",'pieces':[{'length':5},{'radius':9}]"},
        {"lay_track", "pieces[0].angle", START ",'pieces':[{'radius':9,'angle':0}]"},
        {"lay_track", "pieces[0].length", START ",'pieces':[{'radius':9,'angle':90,'length':3}]"},
        {"lay_track", "grade_rule", START ",'pieces':[{'length':5}],'pitch':1"},
        {"lay_track", "radius", START ",'to':{'x':9,'y':9,'heading':0}"},
        {"lay_track", "to", START ",'pieces':[{'length':5}],'to':{'x':9,'y':9}"},
        {"lay_tiles", "tiles[0].rotate",
         "'tile_size':9,'tileset':{},'tiles':[{'tile':'a','cell':[0,0],'rotate':45}]"},
        {"lay_tiles", "tileset.a.paths[0][1][2]",
         "'tile_size':9,'tiles':[],'tileset':{'a':{'paths':[[[0,0,'N'],[0,0,'X']]]}}"},
        {"add_stop", "id", "'track':'a','at':1,'id':'a\\u0000b'"},
        {"add_stop", "id", "'track':'a','at':1,'id':''"},
        {"add_stop", "id", "'track':'a','at':1,'id':null"},
        {"add_stop", "id", "'track':'a','at':1,'id':'\\ud800'"},
        {"add_stop", "meta", "'track':'a','at':1,'meta':{'a':'\\u0000\\udc00'}"},
        {"add_stop", "at", "'track':'a','at':1,'at':2"},
        {"add_stop", "meta.a[0].b", "'track':'a','at':1,'meta':{'a':[{'b':null}]}"},
        {"add_train", "cars[0].bogie_spacing",
         "'stop':'s','cars':[{'length':9,'bogie_spacing':10}]"},
        {"add_train", "cars[0].count", "'stop':'s','cars':[{'length':9,'count':1.5}]"},
        {"add_train", "stop", ONE_CAR ",'track':'a'"},
        {"add_train", "traction.force[1]",
         ONE_CAR ",'traction':{'mass':1,'force':[[5,1],[5,2]],'resistance':[0,0,0]}"},
        {"set_schedule", "orders[0].dwell", "'train':'t','orders':[{'via':'s','dwell':1}]"},
        {"set_schedule", "orders[0].stop", "'train':'t','orders':[{}]"},
        {"subscribe", "region.max_x", "'region':{'min_x':1,'min_y':0,'max_x':0,'max_y':0}"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        REFUSED("invalid_params", cases[i].path, client, cases[i].method, "%s", cases[i].params);
    }
}

Test(messages, a_refusal_says_what_is_allowed) {
    REFUSED("invalid_params", "braking", client, "add_train", ONE_CAR ",'braking':0");
    assert_says("braking must be a number from 0.01 to 100; it is 0");
    REFUSED("limit", "cars", client, "add_train",
            "'stop':'s','cars':[{'length':9,'count':1000},{'length':9}]");
    assert_says("the limit is 1000");
    REFUSED("limit", "meta", client, "add_train", ONE_CAR ",'meta':{'a':'%4089d'}", 0);
    assert_says("4097 bytes; the limit is 4096");
}
