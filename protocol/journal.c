#include "protocol/journal.h"

void journal_write(Buffer *out, const Request *request, const Command *command) {
    json_raw(out, "{");
    json_put_string(out, "method", request->method->name);
    json_key(out, "params");
    const cJSON *params = request->params.json;
    json_compact(out, params ? json_source(request->message->text, params) : (JsonSlice){"{}", 2});
    const char *owner = caller_owner(command->caller);
    if (owner) json_put_string(out, "owner", owner);
    if (command->made.length > 0) {
        json_put_raw(out, "made", "[");
        buffer_append(out, command->made.bytes, command->made.length);
        json_raw(out, "]");
    }
    json_raw(out, "}");
}

static const Schema record_schema = {
    .type = TYPE_OBJECT,
    .fields = FIELDS(REQUIRED("method", &id_schema, ""), OPTIONAL("params", &any_object_schema, ""),
                     OPTIONAL("owner", &id_schema, ""),
                     OPTIONAL("made", LIST(&id_schema, 0, UNBOUNDED), "")),
};

static bool apply(World *world, Arg record, bool keep_ids, RailError *error) {
    if (!arg_validate(record, error)) return false;
    const char *name = arg_string(record, "method");
    const Method *method = method_find(name);
    if (method == NULL || !method->edits || method->run == NULL) {
        return rail_fail(error, RAIL_UNKNOWN_METHOD, "method", "\"%s\" is no known edit", name);
    }
    const cJSON *params = arg_field(record, "params").json;
    if (!method_validate(method, params, record.text, error)) return false;

    Caller caller = {.role = ROLE_ADMIN, .player = arg_string(record, "owner")};
    Buffer result = {0};
    Command command = {.world = world,
                       .caller = &caller,
                       .params.text = record.text,
                       .result = &result,
                       .error = error,
                       .made_before = keep_ids ? arg_first(arg_field(record, "made")).json : NULL,
                       .replaying = true};
    bool ok = command_run(&command, method, params);
    command_free(&command);
    buffer_free(&result);
    world_clear_changes(world);
    return ok;
}

static bool replay(World *world, JsonSlice text, bool keep_ids, RailError *error) {
    JsonFault fault;
    cJSON *json = json_parse(text.bytes, text.length, JSON_TRUSTED, &fault);
    if (json == NULL) {
        return rail_fail(error, RAIL_PARSE_ERROR, "", "the record is not JSON: %s at byte %zu",
                         fault.problem, fault.offset);
    }
    bool ok = apply(world, (Arg){json, &record_schema, &text}, keep_ids, error);
    cJSON_Delete(json);
    return ok;
}

bool journal_replay(World *world, const char *record, size_t length, RailError *error) {
    return replay(world, (JsonSlice){record, length}, false, error);
}

bool journal_replay_named(World *world, const char *record, size_t length, RailError *error) {
    return replay(world, (JsonSlice){record, length}, true, error);
}
