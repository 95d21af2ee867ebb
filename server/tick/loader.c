#include "server/tick/loader.h"

#include <errno.h>

#include "protocol/json/write.h"
#include "protocol/script/script.h"
#include "server/assets.h"
#include "server/log.h"
#include "server/tick/peers.h"

#define DEMO_PATH "examples/demo.jsonl"
#define SCRIPT_BYTES_LIMIT (1024 * MIB)

#define refuse(error, ...) rail_fail(error, RAIL_INVALID_REQUEST, "", __VA_ARGS__)

static bool read_file(const char *path, Buffer *text, RailError *error) {
    FILE *file = fopen(path, "rb");
    if (file == NULL) return refuse(error, "cannot read %s: %s", path, strerror(errno));
    while (!feof(file) && !ferror(file) && text->length <= SCRIPT_BYTES_LIMIT) {
        char *room = buffer_room(text, 64 * KIB);
        text->length += fread(room, 1, 64 * KIB, file);
    }
    int cause = ferror(file) ? errno : 0;
    fclose(file);
    if (cause != 0) return refuse(error, "cannot read %s: %s", path, strerror(cause));
    return text->length <= SCRIPT_BYTES_LIMIT ||
           refuse(error, "%s is over the limit of 1 GiB", path);
}

/* Copies a line, less the members with which sbctl checks a result. */
static bool write_request(Buffer *request, JsonSlice line, const cJSON *json, RailError *error) {
    if (!cJSON_IsObject(json)) return refuse(error, "a line must be a JSON object");
    json_raw(request, "{");
    for (const cJSON *member = json->child; member != NULL; member = member->next) {
        const char *key = member->string;
        if (strcmp(key, "wait") == 0 || strcmp(key, "expect_error") == 0) {
            return refuse(error, "a script with \"%s\" must be played by sbctl run", key);
        }
        if (strcmp(key, "expect") == 0 || strcmp(key, "tolerance") == 0) continue;
        JsonSlice value = json_source(line, member);
        json_name(request, key);
        buffer_append(request, value.bytes, value.length);
    }
    json_raw(request, "}");
    return true;
}

/* No other thread runs yet, so this one gives every room its turn. */
static void post_and_run(Worker *worker, Peer *peer, Mail mail) {
    Host *host = worker->host;
    peer_post(host, peer, mail, worker_look_at_clock(worker));
    while (agenda_next(&host->agenda) != NEVER) {
        host->stopping = host->relay->stop_wanted;
        worker_look_at_clock(worker);
        if (worker_take_room(worker)) worker_take_turn(worker);
    }
}

static bool run_request(Worker *worker, Peer *peer, const Buffer *request, RailError *error) {
    Message *message = message_parse(request->bytes, request->length);
    worker->host->relay->parsed_bytes += message->cost;
    post_and_run(worker, peer, (Mail){.kind = MAIL_MESSAGE, .message = message});
    if (!worker->outcome.ok) *error = worker->outcome.failure.error;
    return worker->outcome.ok;
}

static bool calls(const cJSON *json, const char *method) {
    const char *called = cJSON_GetStringValue(json_member(json, "method"));
    return called != NULL && strcmp(called, method) == 0;
}

static bool run_line(Worker *worker, Peer *peer, JsonSlice line, RailError *error) {
    if (line.length > MESSAGE_BYTES_LIMIT)
        return refuse(error, "the line is over the limit of 16 MiB");
    JsonFault fault;
    cJSON *json = json_parse(line.bytes, line.length, JSON_STRICT, &fault);
    if (json == NULL)
        return refuse(error, "bad JSON at byte %zu: %s", fault.offset + 1, fault.problem);
    Buffer request = {0};
    /* A script that was written for a connection may subscribe, but here nobody listens. */
    bool ran = write_request(&request, line, json, error) &&
               (calls(json, "subscribe") || run_request(worker, peer, &request, error));
    buffer_free(&request);
    cJSON_Delete(json);
    return ran;
}

static const HostedWorld *world_created_by(const Worlds *worlds, JsonSlice line) {
    if (line.length > MESSAGE_BYTES_LIMIT) return NULL;
    JsonFault fault;
    cJSON *json = json_parse(line.bytes, line.length, JSON_STRICT, &fault);
    const char *id = cJSON_GetStringValue(json_member(json_member(json, "params"), "id"));
    bool creates = id && calls(json, "create_world") && strcmp(id, DEFAULT_WORLD) != 0;
    const HostedWorld *hosted = creates ? worlds_find(worlds, id) : NULL;
    cJSON_Delete(json);
    return hosted;
}

/* A script that fills only worlds of its own leaves the default one empty. Run again, it would be
 * refused, and the server could never restart. */
static bool has_run_before(const Worlds *worlds, const char *name, const Buffer *text) {
    if (worlds->all.count == 1) return false;
    ScriptReader reader = script_reader(text);
    for (JsonSlice line; script_next(&reader, &line.bytes, &line.length);) {
        const HostedWorld *hosted = world_created_by(worlds, line);
        if (hosted == NULL) continue;
        log_info("world \"%s\" exists, so %s, which creates it, is not run", hosted->id->chars,
                 name);
        return true;
    }
    return false;
}

static bool play(Worker *worker, const char *name, Buffer *text, RailError *error) {
    RailError cause;
    uint32_t line_number = 0, count = 0;
    bool good = script_prepare(text, &line_number, &cause);
    if (good && has_run_before(&worker->host->worlds, name, text)) return true;
    if (good) {
        Peer *peer = peer_create(worker->host, NULL);
        ScriptReader reader = script_reader(text);
        for (JsonSlice line; good && script_next(&reader, &line.bytes, &line.length); count++) {
            good = run_line(worker, peer, line, &cause);
        }
        line_number = reader.line;
        post_and_run(worker, peer, (Mail){.kind = MAIL_CLOSED});
    }
    if (!good) return refuse(error, "%s:%u: %s", name, line_number, cause.message);
    log_info("ran %u commands from %s", count, name);
    return true;
}

bool load_first_script(Worker *worker, RailError *error) {
    const Options *options = worker->host->options;
    if (options->load == NULL && !options->demo) return true;
    const char *name = options->demo ? "the demo" : options->load;
    /* Stops and trains need track, so a world with none is empty, unless a move is filling it. */
    const HostedWorld *hosted = worlds_find(&worker->host->worlds, DEFAULT_WORLD);
    if (hosted->summary.tracks > 0 || hosted->frozen) {
        log_info("the default world is not empty, so %s is not run", name);
        return true;
    }
    Buffer text = {0};
    if (options->demo) {
        const Asset *demo = asset_find(DEMO_PATH);
        buffer_append(&text, demo->bytes, demo->length);
    }
    bool loaded =
        (options->demo || read_file(name, &text, error)) && play(worker, name, &text, error);
    buffer_free(&text);
    return loaded;
}
