#include "clients/sbctl/run/steps.h"

#include "protocol/message.h"
#include "protocol/script/script.h"

#define DEFAULT_TOLERANCE 0.001
#define DEFAULT_WITHIN_SECONDS 3600

#define mistake(error, ...) rail_fail(error, RAIL_INVALID_REQUEST, "", __VA_ARGS__)

typedef struct {
    const char *name;
    int types; /* cJSON's flags */
    const char *wanted;
} Member;

static const Member command_members[] = {
    {"method", cJSON_String, "a string"},
    {"params", ~0, ""}, /* the server judges them */
    {"expect", cJSON_Object, "an object"},
    {"expect_error", cJSON_String | cJSON_Object, "a reason or an object"},
    {"tolerance", cJSON_Number, "a number"},
    /* So that logged requests can be played as they are. */
    {"id", ~0, ""},
    {"jsonrpc", ~0, ""},
    {0},
};

static const Member wait_members[] = {
    {"wait", cJSON_Object, "an object, such as {\"type\": \"arrived\"}"},
    {"within", cJSON_Number, "a number of seconds"},
    {0},
};

static bool check_members(const cJSON *line, const Member *members, RailError *error) {
    for (const cJSON *given = line->child; given; given = given->next) {
        const Member *member = members;
        while (member->name && strcmp(member->name, given->string) != 0) member++;
        if (member->name == NULL) {
            return mistake(error,
                           "unexpected member \"%.64s\"; a line has method, params, expect, "
                           "expect_error and tolerance, or else wait and within",
                           given->string);
        }
        if ((given->type & member->types) == 0) {
            return mistake(error, "%s must be %s", member->name, member->wanted);
        }
        if (member->types == cJSON_Number && given->valuedouble < 0) {
            return mistake(error, "%s must not be negative", member->name);
        }
    }
    return true;
}

static double number_or(const cJSON *line, const char *name, double fallback) {
    return json_member(line, name) ? member_number(line, name) : fallback;
}

static JsonSlice source_of(JsonSlice text, const cJSON *line, const char *name) {
    const cJSON *value = json_member(line, name);
    return value ? json_source(text, value) : (JsonSlice){0};
}

static bool fill_step(Step *step, JsonSlice text, cJSON *line, RailError *error) {
    if (!cJSON_IsObject(line)) {
        return mistake(error, "a line must be one object, {\"method\": ..., \"params\": ...}");
    }
    bool waits = json_member(line, "wait") != NULL;
    if (!check_members(line, waits ? wait_members : command_members, error)) return false;
    if (!waits && !json_member(line, "method")) return mistake(error, "the line has no method");
    const char *method = member_text(line, "method");
    step->method = source_of(text, line, "method");
    step->params = source_of(text, line, "params");
    step->tolerance = number_or(line, "tolerance", DEFAULT_TOLERANCE);
    step->within = number_or(line, "within", DEFAULT_WITHIN_SECONDS);
    step->is_hello = strcmp(method, "hello") == 0;
    step->changes_session = step->is_hello || strcmp(method, "unsubscribe") == 0;
    step->expect = cJSON_DetachItemFromObjectCaseSensitive(line, "expect");
    step->expect_error = cJSON_DetachItemFromObjectCaseSensitive(line, "expect_error");
    step->event = cJSON_DetachItemFromObjectCaseSensitive(line, "wait");
    return !step->expect || !step->expect_error ||
           mistake(error, "a line cannot have both expect and expect_error");
}

static bool parse_step(Step *step, JsonSlice text, RailError *error) {
    if (text.length > MAX_REQUEST_BYTES) {
        return mistake(error, "the line is over the limit of %d bytes", MAX_REQUEST_BYTES);
    }
    JsonFault fault;
    cJSON *line = json_parse(text.bytes, text.length, JSON_STRICT, &fault);
    if (line == NULL) {
        return mistake(error, "not one whole JSON object: %s at byte %zu", fault.problem,
                       fault.offset + 1);
    }
    bool filled = fill_step(step, text, line, error);
    cJSON_Delete(line);
    return filled;
}

bool steps_parse(Buffer *text, Steps *steps, uint32_t *line, RailError *error) {
    if (!script_prepare(text, line, error)) return false;
    ScriptReader reader = script_reader(text);
    for (JsonSlice source; script_next(&reader, &source.bytes, &source.length);) {
        *line = reader.line;
        ARRAY_PUSH(steps, (Step){.line = reader.line});
        if (!parse_step(&ARRAY_LAST(steps), source, error)) return false;
    }
    return true;
}

void steps_free(Steps *steps) {
    ARRAY_EACH (Step, step, steps) {
        cJSON_Delete(step->expect);
        cJSON_Delete(step->expect_error);
        cJSON_Delete(step->event);
    }
    ARRAY_FREE(steps);
}
