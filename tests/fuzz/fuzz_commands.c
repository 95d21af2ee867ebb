/* A sequence of commands and ticks. The input makes the choices, and each method's own schema makes
 * the parameters, so that most commands get past validation and new ones are covered unasked. */
#include <assert.h>
#include <stdio.h>

#include "protocol/json/write.h"
#include "protocol/service.h"

enum { MAX_TURNS = 64 };

typedef struct {
    const uint8_t *data;
    size_t size;
} Choices;

/* 0 once the input runs out. */
static uint32_t choose(Choices *choices, uint32_t bound) {
    if (choices->size == 0) return 0;
    choices->size--;
    return *choices->data++ % bound;
}

/* Mostly round numbers of a railway's size, so that tracks meet; sometimes an end of the range. */
static double choose_number(Choices *choices, const Schema *schema) {
    static const double usual[] = {20,  0,   1,   2,   5,    10, 45,  60,  90,
                                   100, 180, 200, 300, 0.04, -1, -90, -200};
    uint32_t pick = choose(choices, COUNT_OF(usual) + 2);
    if (pick >= COUNT_OF(usual)) return pick == COUNT_OF(usual) ? schema->min : schema->max;
    return clamp(usual[pick], schema->min, schema->max);
}

static void write_value(Buffer *out, Choices *choices, const Schema *schema);

static void write_object(Buffer *out, Choices *choices, const Schema *schema) {
    const Field *field;
    json_raw(out, "{");
    for (uint32_t i = 0; (field = schema_field_at(schema, i)); i++) {
        uint32_t pick = field->required ? 1 : choose(choices, 4);
        if (pick == 1) json_key(out, field->name), write_value(out, choices, field->schema);
        if (pick == 2 && field->nullable) json_put_raw(out, field->name, "null");
    }
    json_raw(out, "}");
}

static void write_array(Buffer *out, Choices *choices, const Schema *schema) {
    json_raw(out, "[");
    for (const Field *field = schema->fields; field && field->name; field++) {
        json_item(out), write_value(out, choices, field->schema);
    }
    for (uint32_t left = schema->item ? (uint32_t)schema->min + choose(choices, 3) : 0; left > 0;
         left--) {
        json_item(out), write_value(out, choices, schema->item);
    }
    json_raw(out, "]");
}

static void write_word(Buffer *out, Choices *choices, const char *const *words) {
    json_string(out, words[choose(choices, word_index(words, ""))]);
}

static void write_value(Buffer *out, Choices *choices, const Schema *schema) {
    switch (schema->type) {
    case TYPE_BOOLEAN: json_bool(out, choose(choices, 2)); break;
    case TYPE_NUMBER: json_exact(out, choose_number(choices, schema)); break;
    case TYPE_INTEGER: json_fixed(out, choose_number(choices, schema), 0); break;
    case TYPE_WORD: write_word(out, choices, schema->words); break;
    case TYPE_ARRAY:
    case TYPE_TUPLE: write_array(out, choices, schema); break;
    case TYPE_OBJECT: write_object(out, choices, schema); break;
    case TYPE_EITHER: write_value(out, choices, schema->options[choose(choices, 2)]); break;
    case TYPE_MAP:
        json_raw(out, "{\"a\":"), write_value(out, choices, schema->item), json_raw(out, "}");
        break;
    case TYPE_META:
    case TYPE_ANY_OBJECT: json_raw(out, choose(choices, 2) ? "{\"n\":1}" : "{}"); break;
    default: write_word(out, choices, WORDS("a", "b", "c", "d", "j1")); break;
    }
}

static const Method *choose_method(Choices *choices) {
    uint32_t count = 1;
    while (method_at(count)) count++;
    return method_at(choose(choices, count));
}

static void write_call(Buffer *out, Choices *choices, const Method *method) {
    json_item(out), json_raw(out, "{");
    json_put_string(out, "method", method->name);
    json_key(out, "params");
    if (strcmp(method->name, "transaction") != 0) {
        write_value(out, choices, method->params);
    } else {
        json_raw(out, choose(choices, 2) ? "{\"dry_run\":true,\"commands\":[" : "{\"commands\":[");
        for (int i = 0; i < 4; i++) {
            const Method *inner = choose_method(choices);
            if (inner->edits && inner != method) write_call(out, choices, inner);
        }
        json_raw(out, "]}");
    }
    json_raw(out, "}");
}

typedef struct {
    World *world;
    Service *service;
    Subscriber *subscriber;
    Outcome outcome;
} Session;

static void assert_is_json(void *context, const char *bytes, size_t length) {
    (void)context;
    JsonFault fault;
    bool valid = json_scan(bytes, length, JSON_TRUSTED, &fault);
    assert(valid);
}

static void check_world(Session *session) {
    const char *broken = world_validate(session->world);
    if (broken) fprintf(stderr, "broken: %s\n", broken);
    assert(broken == NULL);
    if (session->subscriber)
        subscriber_publish(session->subscriber, PUBLISH_DUE, (DeltaSink){assert_is_json, NULL});
}

/* With FUZZ_TRACE set, a failing input prints itself as a script. */
static void trace(const char *line, size_t length) {
    if (getenv("FUZZ_TRACE")) fprintf(stderr, "%.*s\n", (int)length, line);
}

static void run_line(Session *session, const char *line, size_t length) {
    const Caller admin = {.role = ROLE_ADMIN};
    Outcome *outcome = &session->outcome;
    Message *message = message_parse(line, length);
    const Request *request = &message->requests[0];
    if (request_admit(request, &admin, &outcome->failure) && request->method->run) {
        trace(line, length);
        uint64_t hash = world_hash(session->world);
        service_run(session->service, request, &admin, &session->subscriber, outcome);
        assert(outcome->changed || world_hash(session->world) == hash);
        if (outcome->ok) assert_is_json(NULL, outcome->result.bytes, outcome->result.length);
        check_world(session);
    }
    message_free(message);
}

static void run_ticks(Session *session, uint32_t ticks) {
    char line[64];
    trace(line, (size_t)snprintf(line, sizeof line,
                                 "{\"method\":\"step\",\"params\":{\"ticks\":%u}}", ticks));
    for (uint32_t tick = 1; tick <= ticks; tick++) {
        world_step(session->world);
        if (tick % 16 == 1 || tick == ticks) check_world(session);
    }
}

static void build_railway(Session *session) {
    static const char *const script[][2] = {
        {"lay_track", "'id':'a','from':{'x':0,'y':0,'heading':0},'pieces':[{'length':300}]"},
        {"lay_track", "'id':'b','from':{'track':'a','at':100},'radius':100,'to':{'x':200,'y':200}"},
        {"add_stop", "'id':'a','track':'a','at':250"},
        {"add_stop", "'id':'b','track':'b','at':200"},
        {"add_train", "'id':'a','stop':'a','cars':[{'length':10,'count':3}]"},
        {"add_train", "'id':'b','track':'a','at':60,'cars':[{'length':20}]"},
        {"set_schedule", "'train':'a','orders':[{'stop':'b'},{'stop':'a'}]"}};
    for (size_t i = 0; i < COUNT_OF(script); i++) {
        char line[256];
        snprintf(line, sizeof line, "{'method':'%s','params':{%s}}", script[i][0], script[i][1]);
        for (char *quote = line; (quote = strchr(quote, '\''));) *quote = '"';
        run_line(session, line, strlen(line));
        assert(session->outcome.ok);
    }
}

/* Whatever commands can make must load from its snapshot, and run on as the original does. */
static void check_snapshot(World *world) {
    Buffer bytes = {0};
    RailError error;
    world_save(world, &bytes);
    World *copy = world_load(bytes.bytes, bytes.length, NULL, &error);
    if (copy == NULL) fprintf(stderr, "broken: %s\n", error.message);
    assert(copy != NULL);
    for (int tick = 0; tick < 20; tick++) world_step(world), world_step(copy);
    assert(world_hash(copy) == world_hash(world));
    world_destroy(copy);
    buffer_free(&bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Choices choices = {data, size};
    Session session = {.world = world_create(20, 1)};
    session.service = service_create(session.world);
    build_railway(&session);
    Buffer line = {0};
    for (int turn = 0; turn < MAX_TURNS && choices.size > 0; turn++) {
        const Method *method = choose_method(&choices);
        if (method->run == NULL) {
            run_ticks(&session, 1 + choose(&choices, 256));
            continue;
        }
        line.length = 0;
        write_call(&line, &choices, method);
        run_line(&session, line.bytes, line.length);
    }
    check_snapshot(session.world);
    buffer_free(&line);
    outcome_free(&session.outcome);
    subscriber_free(session.subscriber);
    service_destroy(session.service);
    world_destroy(session.world);
    return 0;
}
