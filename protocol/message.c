#include "protocol/message.h"

#include <stdlib.h>

#include "core/base/assert.h"
#include "core/base/memory.h"
#include "protocol/suggest.h"

enum { BYTES_PER_VALUE = 112 };

static const JsonSlice null_id = {"null", 4};

static bool is_request_id(const cJSON *id) {
    return cJSON_IsString(id) || cJSON_IsNumber(id) || cJSON_IsNull(id);
}

static bool repeats_envelope_member(const cJSON *json) {
    const char *const *names = WORDS("jsonrpc", "id", "method", "params");
    unsigned seen = 0;
    for (const cJSON *member = json->child; member; member = member->next) {
        uint32_t index = word_index(names, member->string);
        if (names[index] && seen >> index & 1) return true;
        seen |= 1U << index;
    }
    return false;
}

/* NULL if this is a JSON-RPC request. Members that JSON-RPC does not define are ignored. */
static const char *envelope_problem(const cJSON *json) {
    if (cJSON_IsArray(json) && json->child == NULL) return "a batch must not be empty";
    if (!cJSON_IsObject(json)) return "a request must be an object with a \"method\"";
    if (repeats_envelope_member(json)) return "a request must not repeat a member";
    const cJSON *version = json_member(json, "jsonrpc"), *id = json_member(json, "id");
    const cJSON *params = json_member(json, "params");
    if (version && (!cJSON_IsString(version) || strcmp(version->valuestring, "2.0") != 0)) {
        return "\"jsonrpc\" must be \"2.0\"";
    }
    if (id && !is_request_id(id)) return "\"id\" must be a string, a number or null";
    if (!cJSON_IsString(json_member(json, "method"))) return "\"method\" must be a string";
    if (params && !cJSON_IsObject(params) && !cJSON_IsArray(params) && !cJSON_IsNull(params)) {
        return "\"params\" must be an object";
    }
    return NULL;
}

static bool check_envelope(const Request *request, RailError *error) {
    const JsonFault *fault = &request->message->fault;
    if (fault->over_limit) {
        return rail_fail(error, RAIL_LIMIT, "",
                         "%s: a message may have %d bytes, %d values and %d levels, and a batch "
                         "%d requests",
                         fault->problem, MAX_REQUEST_BYTES, JSON_MAX_VALUES, JSON_MAX_DEPTH,
                         MAX_COMMANDS);
    }
    if (fault->problem) {
        return rail_fail(error, RAIL_PARSE_ERROR, "", "not JSON: %s at byte %zu", fault->problem,
                         fault->offset);
    }
    const char *problem = envelope_problem(request->json);
    return problem == NULL || rail_fail(error, RAIL_INVALID_REQUEST, "", "%s", problem);
}

static bool fail_unknown_method(const Request *request, RailError *error) {
    const char *name = json_member(request->json, "method")->valuestring;
    const char *nearest = method_nearest(name);
    if (nearest) {
        return rail_fail(error, RAIL_UNKNOWN_METHOD, "",
                         "no method named \"%s\" (did you mean \"%s\"?)", name, nearest);
    }
    return rail_fail(error, RAIL_UNKNOWN_METHOD, "",
                     "no method named \"%.64s\"; rpc.discover lists them", name);
}

/* Many JSON-RPC libraries send [] or null for a call with no parameters. */
static const cJSON *params_of(const cJSON *json) {
    const cJSON *params = json_member(json, "params");
    return params && params->child ? params : NULL;
}

/* A method whose parameters are all optional would otherwise succeed and ignore them. */
static bool check_none_astray(const Request *request, RailError *error) {
    ASSERT(request->json != NULL);
    for (const cJSON *member = request->json->child; member; member = member->next) {
        const char *name = member->string;
        if (strcmp(name, "id") == 0 || strcmp(name, "params") == 0) continue;
        Suggestion suggestion = {.wrong = name};
        suggestion_consider(&suggestion, "params");
        if (suggestion.best) {
            return rail_fail(error, RAIL_INVALID_PARAMS, "",
                             "a request has no \"%s\" (did you mean \"params\"?)", name);
        }
        uint32_t index;
        if (schema_find_field(request->method->params, name, &index)) {
            return rail_fail(error, RAIL_INVALID_PARAMS, name, "%s must go inside \"params\"",
                             name);
        }
    }
    return true;
}

static bool check_params(const Request *request, RailError *error) {
    const Arg *params = &request->params;
    return (params->json || check_none_astray(request, error)) &&
           method_validate(request->method, params->json, params->text, error);
}

static Request read_request(const Message *message, const cJSON *json) {
    Request request = {.message = message, .json = json, .id = null_id, .answered = true};
    const cJSON *id = json_member(json, "id");
    if (is_request_id(id)) request.id = json_source(message->text, id);
    if (envelope_problem(json)) return request;

    request.answered = id != NULL;
    request.method = method_find(json_member(json, "method")->valuestring);
    if (request.method == NULL) return request;
    request.params = (Arg){params_of(json), request.method->params, &message->text};
    /* A fault is found again when it is reported, so that a batch need not hold every error. */
    RailError error;
    request.valid = check_params(&request, &error);
    return request;
}

static size_t count_values(const cJSON *json) {
    size_t count = 0;
    for (; json; json = json->next) count += 1 + count_values(json->child);
    return count;
}

static cJSON *parse_within_limits(const char *bytes, size_t length, JsonFault *fault) {
    if (length > MAX_REQUEST_BYTES) {
        *fault = (JsonFault){"too long", 0, true};
        return NULL;
    }
    /* Lenient, since validation can name the parameter at fault and echo the request's id. */
    JsonRules rules = {JSON_MAX_DEPTH, JSON_MAX_VALUES, .lenient = true};
    cJSON *json = json_parse(bytes, length, rules, fault);
    if (!cJSON_IsArray(json) || cJSON_GetArraySize(json) <= MAX_COMMANDS) return json;
    cJSON_Delete(json);
    *fault = (JsonFault){"too many requests", 0, true};
    return NULL;
}

/* So that the client can tell which of its requests was too large. */
static JsonSlice skim_id(JsonSlice text, const JsonFault *fault) {
    if (!fault->over_limit || text.length > MAX_REQUEST_BYTES) return (JsonSlice){0};
    JsonSlice id = json_skim_member(text, "\"id\"");
    return id.length > 0 && strchr("\"-0123456789", id.bytes[0]) ? id : (JsonSlice){0};
}

Message *message_parse(const char *bytes, size_t length) {
    JsonFault fault;
    cJSON *json = parse_within_limits(bytes, length, &fault);
    bool batch = cJSON_IsArray(json) && json->child;
    uint32_t count = batch ? (uint32_t)cJSON_GetArraySize(json) : 1;
    JsonSlice kept =
        json ? (JsonSlice){bytes, length} : skim_id((JsonSlice){bytes, length}, &fault);
    size_t size = sizeof(Message) + count * sizeof(Request) + kept.length;

    Message *message = memory_new(1, size);
    char *text = (char *)(message->requests + count);
    if (kept.length > 0) memcpy(text, kept.bytes, kept.length);
    message->text = (JsonSlice){text, kept.length};
    message->json = json;
    message->fault = fault;
    message->cost = size + kept.length + count_values(json) * BYTES_PER_VALUE;
    message->batch = batch;
    message->count = count;
    const cJSON *item = batch ? json->child : json;
    for (uint32_t i = 0; i < count; i++, item = item ? item->next : NULL) {
        message->requests[i] = read_request(message, item);
    }
    if (json == NULL && kept.length > 0) message->requests[0].id = message->text;
    return message;
}

size_t message_most_cost(size_t length) {
    size_t values = length / 2 < JSON_MAX_VALUES ? length / 2 + 1 : JSON_MAX_VALUES;
    size_t requests = values < MAX_COMMANDS ? values : MAX_COMMANDS;
    return sizeof(Message) + requests * sizeof(Request) + 2 * length + values * BYTES_PER_VALUE;
}

void message_free(Message *message) {
    if (message) cJSON_Delete(message->json);
    free(message);
}

bool request_edits(const Request *request) {
    return request->method->edits && !cJSON_IsTrue(json_member(request->params.json, "dry_run"));
}

static bool has_role(Role role, Role needed, const Method *method, RailError *error) {
    return role >= needed ||
           rail_fail(error, RAIL_FORBIDDEN, "", "%s needs the role %s; yours is %s", method->name,
                     role_name(needed), role_name(role));
}

static bool is_listed(const Caller *caller, const Method *method, RailError *error) {
    return method_list_allows(caller->methods, method) ||
           rail_fail(error, RAIL_FORBIDDEN, "", "your token's \"methods\" does not list %s",
                     method->name);
}

bool caller_may_edit(const Caller *caller, const Method *method, bool dry_run, RailError *error) {
    if (dry_run)
        return method->role <= ROLE_PLAYER || has_role(caller->role, method->role, method, error);
    return has_role(caller->role, method->role, method, error) && is_listed(caller, method, error);
}

static bool check_role(const Request *request, const Caller *caller, RailError *error) {
    const Method *method = request->method;
    if (caller->role == ROLE_GUEST && (method == NULL || method->role != ROLE_GUEST)) {
        return rail_fail(error, RAIL_UNAUTHORIZED, "",
                         "this server needs a token: pass one to hello");
    }
    if (method == NULL) return fail_unknown_method(request, error);
    Role needed = method->role < ROLE_PLAYER && request_edits(request) ? ROLE_PLAYER : method->role;
    /* A transaction is judged by its commands. */
    bool changes =
        method->changes_host || (method->edits && strcmp(method->name, "transaction") != 0);
    return has_role(caller->role, needed, method, error) &&
           (!changes || is_listed(caller, method, error));
}

bool request_admit(const Request *request, const Caller *caller, Failure *failure) {
    RailError *error = &failure->error;
    failure->index = -1;
    if (request->method == NULL && !check_envelope(request, error)) return false;
    if (!check_role(request, caller, error)) return false;
    if (request->valid) return true;
    check_params(request, error);
    failure->index = command_index(error);
    return false;
}

int32_t command_index(const RailError *error) {
    static const char prefix[] = "commands[";
    if (strncmp(error->path, prefix, sizeof prefix - 1) != 0) return -1;
    return (int32_t)strtol(error->path + sizeof prefix - 1, NULL, 10);
}
