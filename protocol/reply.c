#include "protocol/json/write.h"
#include "protocol/service.h"
#include "protocol/state/schemas.h"

static const struct {
    const char *name;
    int code;
} reasons[] = {
    [RAIL_OK] = {"ok", 0},
    [RAIL_PARSE_ERROR] = {"parse_error", -32700},
    [RAIL_INVALID_REQUEST] = {"invalid_request", -32600},
    [RAIL_UNKNOWN_METHOD] = {"unknown_method", -32601},
    [RAIL_INVALID_PARAMS] = {"invalid_params", -32602},
    [RAIL_NOT_FOUND] = {"not_found", 1},
    [RAIL_ALREADY_EXISTS] = {"already_exists", 2},
    [RAIL_DOES_NOT_FIT] = {"does_not_fit", 3},
    [RAIL_OCCUPIED] = {"occupied", 4},
    [RAIL_NO_ROUTE] = {"no_route", 5},
    [RAIL_UNAUTHORIZED] = {"unauthorized", 6},
    [RAIL_FORBIDDEN] = {"forbidden", 7},
    [RAIL_LIMIT] = {"limit", 8},
    [RAIL_UNAVAILABLE] = {"unavailable", 9},
};

const char *reason_name(RailReason reason) {
    return reasons[reason].name;
}

int reason_code(RailReason reason) {
    return reasons[reason].code;
}

/* False for a notification, which gets no reply. */
static bool begin_reply(Buffer *out, const Request *request) {
    if (request && !request->answered) return false;
    json_raw(out, "{\"jsonrpc\":\"2.0\",\"id\":");
    if (request) {
        buffer_append(out, request->id.bytes, request->id.length);
    } else {
        json_raw(out, "null");
    }
    return true;
}

void reply_open_result(Buffer *out, const Request *request) {
    begin_reply(out, request);
    json_key(out, "result");
}

void reply_result(Buffer *out, const Request *request, const char *result, size_t length) {
    if (request && !request->answered) return;
    reply_open_result(out, request);
    buffer_append(out, result, length);
    json_raw(out, "}");
}

static void write_why(Buffer *out, const RailError *error) {
    json_put_raw(out, "why", "{");
    json_put_string(out, "cause", cause_words[error->why.cause - CAUSE_DWELL]);
    if (error->why.track[0]) {
        json_put_string(out, "track", error->why.track);
        json_put_number(out, "at", error->why.at);
    }
    json_raw(out, "}");
}

void reply_failure(Buffer *out, const Request *request, const Failure *failure) {
    if (!begin_reply(out, request)) return;
    const RailError *error = &failure->error;
    json_put_raw(out, "error", "{");
    json_put_fixed(out, "code", reason_code(error->reason), 0);
    json_put_string(out, "message", error->message);
    json_put_raw(out, "data", "{");
    json_put_string(out, "reason", reason_name(error->reason));
    if (error->path[0]) json_put_string(out, "path", error->path);
    if (error->train[0]) json_put_string(out, "train", error->train);
    if (error->reason == RAIL_NO_ROUTE && error->why.cause != CAUSE_NONE) write_why(out, error);
    if (failure->index >= 0) json_put_integer(out, "index", (uint64_t)failure->index);
    json_raw(out, "}}}");
}

void reply_error(Buffer *out, const Request *request, const RailError *error) {
    reply_failure(out, request, &(Failure){*error, -1});
}

void reply_outcome(Buffer *out, const Request *request, const Outcome *outcome) {
    if (outcome->ok) {
        reply_result(out, request, outcome->result.bytes, outcome->result.length);
    } else {
        reply_failure(out, request, &outcome->failure);
    }
}
