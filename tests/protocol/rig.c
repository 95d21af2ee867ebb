#include "tests/protocol/rig.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "core/base/memory.h"
#include "protocol/json/write.h"
#include "protocol/state/schemas.h"
#include "tests/protocol/stencil_check.h"

Rig *rig_create(void) {
    return rig_create_at(20);
}

Rig *rig_create_at(uint32_t tick_rate) {
    Rig *rig = memory_new(1, sizeof *rig);
    rig->world = world_create(tick_rate, 1);
    rig->service = service_create(rig->world);
    return rig;
}

void rig_destroy(Rig *rig) {
    for (Client *client = rig->clients; client < rig->clients + rig->client_count; client++) {
        subscriber_free(client->subscriber);
        buffer_free(&client->reply_text);
        buffer_free(&client->received);
        cJSON_Delete(client->reply);
        cJSON_Delete(client->mirror);
        cJSON_Delete(client->events);
        cJSON_Delete(client->last_delta);
    }
    service_destroy(rig->service);
    world_destroy(rig->world);
    outcome_free(&rig->outcome);
    buffer_free(&rig->journal);
    free(rig);
}

Client *rig_join(Rig *rig, Caller caller) {
    cr_assert_lt(rig->client_count, MAX_CLIENTS);
    Client *client = &rig->clients[rig->client_count++];
    *client = (Client){.rig = rig,
                       .caller = caller,
                       .mirror = cJSON_CreateObject(),
                       .events = cJSON_CreateArray()};
    return client;
}

Client *rig_admin(Rig *rig) {
    return rig_join(rig, (Caller){.role = ROLE_ADMIN});
}

/* Strictly, so that a repeated key in the server's output fails the test. */
static cJSON *parse_output(const char *bytes, size_t length) {
    JsonFault fault;
    cJSON *json = json_parse(bytes, length, (JsonRules){200, SIZE_MAX, false}, &fault);
    if (json == NULL)
        cr_assert_fail("%s at %zu in %.*s", fault.problem, fault.offset, (int)length, bytes);
    return json;
}

static void check_schema(const cJSON *json, const Schema *schema, JsonSlice text) {
    RailError error;
    if (!arg_validate((Arg){json, schema, &text}, &error)) cr_assert_fail("%s", error.message);
}

static void merge_patch(cJSON *target, const cJSON *patch) {
    for (const cJSON *member = patch ? patch->child : NULL; member; member = member->next) {
        cJSON *old = cJSON_GetObjectItemCaseSensitive(target, member->string);
        if (!cJSON_IsObject(member) || !cJSON_IsObject(old)) {
            cJSON_DeleteItemFromObjectCaseSensitive(target, member->string);
            if (cJSON_IsNull(member)) continue;
            old = cJSON_IsObject(member) ? cJSON_CreateObject() : cJSON_Duplicate(member, true);
            cJSON_AddItemToObject(target, member->string, old);
        }
        if (cJSON_IsObject(member)) merge_patch(old, member);
    }
}

static void receive_delta(void *context, const char *bytes, size_t length) {
    Client *client = context;
    client->deltas++;
    if (length > client->largest_delta) client->largest_delta = length;
    buffer_printf(&client->received, "%.*s\n", (int)length, bytes);
    cJSON_Delete(client->last_delta);
    client->last_delta = parse_output(bytes, length);
    const cJSON *delta = json_at(client->last_delta, "params");
    check_schema(delta, &delta_schema, (JsonSlice){bytes, length});
    if (cJSON_IsTrue(json_at(delta, "reset"))) {
        cJSON_Delete(client->mirror);
        client->mirror = cJSON_CreateObject();
    }
    merge_patch(client->mirror, json_at(delta, "patch"));
    for (const cJSON *event = json_at(delta, "events/0"); event; event = event->next) {
        cJSON_AddItemToArray(client->events, cJSON_Duplicate(event, true));
    }
}

static void publish(Client *client, PublishMode mode) {
    if (client->subscriber &&
        !subscriber_publish(client->subscriber, mode, (DeltaSink){receive_delta, client})) {
        cr_assert_fail("the subscriber lost events");
    }
    if (client->subscriber && !stencils_hold(client->subscriber))
        cr_assert_fail("a stencil is stale");
}

void client_catch_up(Client *client) {
    publish(client, PUBLISH_ALL);
}

static void publish_to_all(Rig *rig) {
    for (uint32_t i = 0; i < rig->client_count; i++) {
        if (!rig->clients[i].behind) publish(&rig->clients[i], PUBLISH_DUE);
    }
}

void rig_step(Rig *rig, uint32_t ticks) {
    for (; ticks > 0; ticks--) {
        service_step(rig->service);
        publish_to_all(rig);
    }
}

/* The host's own methods get an empty result. */
static void serve(Client *client, const Request *request, Buffer *out) {
    Rig *rig = client->rig;
    Outcome *outcome = &rig->outcome;
    if (!request_admit(request, &client->caller, &outcome->failure)) {
        reply_failure(out, request, &outcome->failure);
        return;
    }
    if (request->method->run == NULL) {
        reply_result(out, request, "{}", 2);
        return;
    }
    service_run(rig->service, request, &client->caller, &client->subscriber, outcome);
    if (outcome->publish) client_catch_up(client);
    if (outcome->changed) {
        buffer_printf(&rig->journal, "%" PRIu64 " %.*s\n", rig->world->railway.tick,
                      (int)outcome->record.length, outcome->record.bytes);
        publish_to_all(rig);
    }
    reply_outcome(out, request, outcome);
}

const cJSON *client_send(Client *client, const char *text, size_t length) {
    Buffer *out = &client->reply_text;
    out->length = 0;
    Message *message = message_parse(text, length);
    for (uint32_t i = 0; i < message->count; i++) {
        if (message->batch && message->requests[i].answered) json_raw(out, out->length ? "," : "[");
        serve(client, &message->requests[i], out);
    }
    buffer_printf(out, "%s", message->batch && out->length > 0 ? "]" : "");
    message_free(message);
    cJSON_Delete(client->reply);
    client->reply = out->length > 0 ? parse_output(out->bytes, out->length) : NULL;
    return client->reply;
}

const char *client_try(Client *client, const char *method, const char *params, ...) {
    char *filled;
    va_list arguments;
    va_start(arguments, params);
    int length = vasprintf(&filled, params, arguments);
    va_end(arguments);
    if (length < 0) abort();
    for (char *quote = filled; (quote = strchr(quote, '\''));) *quote = '"';
    Buffer request = {0};
    buffer_printf(&request, "{\"id\":1,\"method\":\"%s\",\"params\":{%s}}", method, filled);
    const cJSON *result = json_at(client_send(client, request.bytes, request.length), "result");
    buffer_free(&request);
    free(filled);
    if (result == NULL) return text_at(client->reply, "error/data/reason");
    const Method *called = method_find(method);
    JsonSlice text = {client->reply_text.bytes, client->reply_text.length};
    if (called->run) check_schema(result, called->result, text);
    return "ok";
}

const cJSON *json_at(const cJSON *json, const char *path) {
    while (json && *path) {
        char key[80];
        int length = (int)strcspn(path, "/");
        snprintf(key, sizeof key, "%.*s", length, path);
        json = cJSON_IsArray(json) ? cJSON_GetArrayItem(json, (int)strtol(key, NULL, 10))
                                   : json_member(json, key);
        path += length + (path[length] == '/');
    }
    return json;
}

const char *text_at(const cJSON *json, const char *path) {
    const char *text = cJSON_GetStringValue(json_at(json, path));
    return text ? text : "";
}

double number_at(const cJSON *json, const char *path) {
    return cJSON_GetNumberValue(json_at(json, path));
}

int count_at(const cJSON *json, const char *path) {
    return cJSON_GetArraySize(json_at(json, path));
}

/* cJSON_Compare goes over each object twice, which is exponential in the depth. */
static bool same_json(const cJSON *a, const cJSON *b) {
    if (!cJSON_IsObject(a) || !cJSON_IsObject(b)) return cJSON_Compare(a, b, true);
    const cJSON *member = a->child;
    while (member && same_json(member, json_member(b, member->string))) member = member->next;
    return member == NULL && cJSON_GetArraySize(a) == cJSON_GetArraySize(b);
}

void assert_same_json(const cJSON *actual, const cJSON *expected) {
    if (same_json(actual, expected)) return;
    for (const cJSON *member = cJSON_IsObject(actual) ? actual->child : NULL; member;
         member = member->next) {
        const cJSON *other = json_member(expected, member->string);
        if (other) assert_same_json(member, other);
    }
    cr_assert_fail("%s is %.400s, not %.400s", actual->string, cJSON_PrintUnformatted(actual),
                   cJSON_PrintUnformatted(expected));
}

void assert_mirror_is_state(Client *client) {
    client_catch_up(client);
    CALL(client, "get_state", " ");
    assert_same_json(client->mirror, json_at(client->reply, "result/state"));
}

void build_line(Client *client) {
    CALL(client, "lay_track",
         "'id':'main','from':{'x':0,'y':0,'heading':0},'pieces':[{'length':2000}]");
    CALL(client, "add_stop", "'id':'west','track':'main','at':100");
    CALL(client, "add_stop", "'id':'east','track':'main','at':1900");
    CALL(client, "add_train", "'id':'t','stop':'west','cars':[{'length':20,'count':2}]");
}

void build_shuttle(Client *client) {
    build_line(client);
    CALL(client, "set_schedule", "'train':'t','orders':[{'stop':'east'},{'stop':'west'}]");
}
