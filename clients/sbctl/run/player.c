/* Plain commands are pipelined. That is safe because the connection is set to halt: once the
 * server has refused one request, it applies none of those behind it. What only this end can judge
 * (`expect`, `expect_error`, `wait`) holds back the lines after it until it is settled. */
#include "clients/sbctl/run/player.h"

#include "clients/sbctl/clock.h"
#include "clients/sbctl/report.h"
#include "clients/sbctl/run/expect.h"
#include "core/base/limits.h"
#include "core/base/memory.h"

enum { MAX_IN_FLIGHT = 1000, MAX_IN_FLIGHT_BYTES = 8 << 20, POLL_MS = 250 };
#define STALL_SECONDS 10.0

typedef struct {
    Connection *connection;
    const char *file;
    const Steps *steps;
    bool print;
    uint32_t sent, done; /* counts of steps */
    size_t bytes_in_flight;
    IdList waits;  /* the steps whose event has yet to come */
    char **events; /* by step: the event that came for it */
    double tick, tick_rate;
    char world[MAX_ID_BYTES + 1]; /* where the script's last hello went, if it has said one */
    Buffer text;                  /* scratch */
} Player;

static Buffer *scratch(Player *player) {
    player->text.length = 0;
    return &player->text;
}

static bool fail(const Player *player, const char *cause) {
    uint32_t line =
        player->done < player->steps->count ? player->steps->items[player->done].line : 0;
    report_at(player->file, line, "%s", cause);
    return false;
}

static bool fail_refused(Player *player, const cJSON *reply) {
    if (reply == NULL) return fail(player, connection_fault(player->connection));
    describe_refusal(scratch(player), json_member(reply, "error"));
    return fail(player, player->text.bytes);
}

/* An event goes to the first wait that it suits, even one that the script has yet to reach. */
static void note_events(Player *player, const cJSON *delta) {
    const cJSON *event;
    cJSON_ArrayForEach (event, json_member(delta, "events")) {
        for (uint32_t i = 0; i < player->waits.count; i++) {
            uint32_t index = player->waits.items[i];
            if (!expect_match(player->steps->items[index].event, event, 0, NULL)) continue;
            Buffer text = {0};
            connection_copy_source(player->connection, event, &text);
            json_text(&text);
            player->events[index] = text.bytes;
            ARRAY_REMOVE(&player->waits, i);
            break;
        }
    }
}

/* Takes in one message, and returns it if it is a reply. */
static cJSON *receive(Player *player, int timeout_ms) {
    cJSON *message = connection_receive_json(player->connection, timeout_ms);
    if (json_member(message, "method") == NULL) return message;
    note_events(player, json_member(message, "params"));
    cJSON_Delete(message);
    return NULL;
}

static cJSON *next_reply(Player *player) {
    cJSON *reply = NULL;
    do {
        reply = receive(player, WAIT_FOREVER);
    } while (reply == NULL && connection_has_more(player->connection));
    return reply;
}

/* Makes a request of the player's own, and notes the time that its result gives. */
static bool ask(Player *player, const char *method, const char *params) {
    connection_send_request(player->connection, method, params);
    cJSON *reply = next_reply(player);
    const cJSON *result = json_member(reply, "result");
    bool answered = result != NULL || fail_refused(player, reply);
    player->tick = member_number(result, "tick");
    if (json_member(result, "tick_rate")) player->tick_rate = member_number(result, "tick_rate");
    cJSON_Delete(reply);
    return answered;
}

/* Also lifts the halt after a refusal that was expected. */
static bool halt_on_error(Player *player) {
    Buffer *params = scratch(player);
    json_raw(params, "{\"halt_on_error\":true");
    if (player->world[0] != '\0') json_put_string(params, "world", player->world);
    json_raw(params, "}");
    return ask(player, "hello", json_text(params));
}

static bool prepare_session(Player *player) {
    return halt_on_error(player) &&
           (player->waits.count == 0 || ask(player, "subscribe", "{\"detail\":\"events\"}"));
}

/* Runs a paused world for a second. If it cannot, `refusal` says why. */
static bool try_to_step(Player *player, Buffer *refusal) {
    buffer_printf(scratch(player), "{\"ticks\":%.0f}", player->tick_rate);
    connection_send_request(player->connection, "step", player->text.bytes);
    cJSON *reply = next_reply(player);
    const cJSON *result = json_member(reply, "result");
    bool stepped = result != NULL;
    if (stepped) {
        player->tick = member_number(result, "tick");
    } else {
        refusal->length = 0;
        buffer_append_text(refusal, "the world's clock stands still, and step is refused: ");
        describe_refusal(refusal, json_member(reply, "error"));
    }
    cJSON_Delete(reply);
    return stepped;
}

/* Lets a running world run for a moment, then reads its clock. */
static bool listen_briefly(Player *player) {
    double until = monotonic_seconds() + POLL_MS / 1000.0;
    while (!player->events[player->done] && monotonic_seconds() < until &&
           connection_has_more(player->connection)) {
        cJSON_Delete(receive(player, POLL_MS));
    }
    return halt_on_error(player);
}

static bool pass_time(Player *player, const Step *step, Buffer *refusal) {
    double last_tick = player->tick + step->within * player->tick_rate;
    double moved_at = monotonic_seconds();
    for (bool running = false; !player->events[player->done] && player->tick < last_tick;) {
        double before = player->tick;
        if (running || !try_to_step(player, refusal)) {
            if (!listen_briefly(player)) return false;
            running = player->tick > before;
        }
        if (player->tick > before) moved_at = monotonic_seconds();
        if (monotonic_seconds() - moved_at > STALL_SECONDS) return fail(player, refusal->bytes);
    }
    return true;
}

static bool await_event(Player *player, const Step *step) {
    Buffer refusal = {0};
    bool waited = halt_on_error(player) && pass_time(player, step, &refusal);
    buffer_free(&refusal);
    if (!waited) return false;
    const char *event = player->events[player->done];
    if (event && player->print) print_printable(event);
    if (event) return true;
    buffer_printf(scratch(player), "no such event in %g simulated seconds", step->within);
    return fail(player, player->text.bytes);
}

static bool check_refusal(Player *player, const Step *step, const cJSON *error) {
    if (error == NULL) return fail(player, "the command was accepted, but expect_error is set");
    const cJSON *data = json_member(error, "data");
    if (cJSON_IsString(step->expect_error)) data = json_member(data, "reason");
    if (expect_match(step->expect_error, data, step->tolerance, NULL)) return halt_on_error(player);
    buffer_append_text(scratch(player), "not the error that was expected: ");
    describe_refusal(&player->text, error);
    return fail(player, player->text.bytes);
}

static bool check_reply(Player *player, const Step *step, const cJSON *reply) {
    const cJSON *result = json_member(reply, "result");
    if (reply && step->expect_error)
        return check_refusal(player, step, json_member(reply, "error"));
    if (result == NULL) return fail_refused(player, reply);
    if (player->print) {
        connection_copy_source(player->connection, result, scratch(player));
        print_printable(json_text(&player->text));
    }
    if (step->expect && !expect_match(step->expect, result, step->tolerance, scratch(player))) {
        return fail(player, player->text.bytes);
    }
    if (step->is_hello) {
        snprintf(player->world, sizeof player->world, "%s", member_text(result, "world"));
    }
    return !step->changes_session || prepare_session(player);
}

static void send_step(Player *player, const Step *step) {
    Buffer *request = scratch(player);
    player->bytes_in_flight += step->params.length;
    if (step->is_hello) {
        buffer_append(request, step->params.bytes, step->params.length);
        connection_send_request(player->connection, "hello",
                                request->length > 0 ? json_text(request) : NULL);
        return;
    }
    json_raw(request, "{\"id\":1,\"method\":");
    buffer_append(request, step->method.bytes, step->method.length);
    if (step->params.length > 0) json_key(request, "params");
    buffer_append(request, step->params.bytes, step->params.length);
    json_raw(request, "}");
    connection_send(player->connection, request->bytes, request->length);
}

static bool may_send_next(const Player *player) {
    if (player->sent == player->steps->count) return false;
    if (player->sent == player->done) return true;
    const Step *last = &player->steps->items[player->sent - 1];
    return !last->expect && !last->expect_error && !last->event && !last->changes_session &&
           player->sent - player->done < MAX_IN_FLIGHT &&
           player->bytes_in_flight < MAX_IN_FLIGHT_BYTES;
}

static bool settle_next_step(Player *player) {
    for (; may_send_next(player); player->sent++) {
        const Step *next = &player->steps->items[player->sent];
        if (next->event == NULL) send_step(player, next);
    }
    const Step *step = &player->steps->items[player->done];
    if (step->event) return await_event(player, step);
    cJSON *reply = next_reply(player);
    bool settled = check_reply(player, step, reply);
    cJSON_Delete(reply);
    player->bytes_in_flight -= step->params.length;
    return settled;
}

bool play_steps(Connection *connection, const char *file, const Steps *steps, bool print) {
    Player player = {.connection = connection, .file = file, .steps = steps, .print = print};
    player.events = (char **)memory_new(steps->count + 1, sizeof *player.events);
    for (uint32_t i = 0; i < steps->count; i++) {
        if (steps->items[i].event) ARRAY_PUSH(&player.waits, i);
    }
    /* A script may bring its own token, in a first line that says hello. */
    bool played = (steps->count > 0 && steps->items[0].changes_session) || prepare_session(&player);
    for (; played && player.done < steps->count; player.done++) played = settle_next_step(&player);
    for (uint32_t i = 0; i < steps->count; i++) free(player.events[i]);
    free((void *)player.events);
    ARRAY_FREE(&player.waits);
    buffer_free(&player.text);
    return played;
}
