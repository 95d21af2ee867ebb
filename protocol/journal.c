#include "protocol/journal.h"

/* Rises whenever the same parameters come to mean something else, as when a default changes. The
 * old meaning then gets a row in `old_defaults`. A record with no version is of version 1. */
enum { RECORD_VERSION = 2 };

static const struct {
    uint32_t until_version;
    const char *method, *name, *json;
} old_defaults[] = {
    {1, "drive", "direction", "\"ahead\""}, /* it called off a reversal that was under way */
};

void journal_write(Buffer *out, const Request *request, const Command *command) {
    json_raw(out, "{");
    json_put_integer(out, "version", RECORD_VERSION);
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
    .fields = FIELDS(OPTIONAL("version", INTEGER(1, RECORD_VERSION), ""),
                     REQUIRED("method", &id_schema, ""), OPTIONAL("params", &any_object_schema, ""),
                     OPTIONAL("owner", &id_schema, ""),
                     OPTIONAL("made", LIST(&id_schema, 0, UNBOUNDED), "")),
};

typedef struct {
    JsonSlice text;
    cJSON *json;
    const Method *method;
    cJSON *params;
    bool keep_ids;
} Record;

static Arg fields_of(const Record *record) {
    return (Arg){record->json, &record_schema, &record->text};
}

static void spell_out_defaults(const char *method, cJSON *params, double version) {
    for (size_t i = 0; i < COUNT_OF(old_defaults) && params != NULL; i++) {
        if (version > old_defaults[i].until_version ||
            strcmp(method, old_defaults[i].method) != 0 ||
            json_member(params, old_defaults[i].name)) {
            continue;
        }
        JsonFault fault;
        const char *json = old_defaults[i].json;
        cJSON_AddItemToObjectCS(params, old_defaults[i].name,
                                json_parse(json, strlen(json), JSON_TRUSTED, &fault));
    }
    cJSON *command;
    cJSON_ArrayForEach (command, cJSON_GetObjectItemCaseSensitive(params, "commands")) {
        spell_out_defaults(json_member(command, "method")->valuestring,
                           cJSON_GetObjectItemCaseSensitive(command, "params"), version);
    }
}

/* Delete `json` whatever the outcome. */
static bool record_read(Record *record, RailError *error) {
    JsonFault fault;
    record->json = json_parse(record->text.bytes, record->text.length, JSON_TRUSTED, &fault);
    if (record->json == NULL) {
        return rail_fail(error, RAIL_PARSE_ERROR, "", "the record is not JSON: %s at byte %zu",
                         fault.problem, fault.offset);
    }
    Arg fields = fields_of(record);
    if (!arg_validate(fields, error)) return false;
    const char *name = arg_string(fields, "method");
    const Method *method = record->method = method_find(name);
    if (method == NULL || !method->edits || method->run == NULL) {
        return rail_fail(error, RAIL_UNKNOWN_METHOD, "method", "\"%s\" is no known edit", name);
    }
    record->params = cJSON_GetObjectItemCaseSensitive(record->json, "params");
    if (!method_validate(method, record->params, &record->text, error)) return false;
    spell_out_defaults(name, record->params,
                       arg_has(fields, "version") ? arg_number(fields, "version") : 1);
    return true;
}

static bool apply(World *world, void *context, RailError *error) {
    const Record *record = context;
    Arg fields = fields_of(record);
    Caller caller = {.role = ROLE_ADMIN, .player = arg_string(fields, "owner")};
    Buffer result = {0};
    Command command = {.world = world,
                       .caller = &caller,
                       .params.text = &record->text,
                       .result = &result,
                       .error = error,
                       .made_before =
                           record->keep_ids ? arg_first(arg_field(fields, "made")).json : NULL,
                       .replaying = true};
    bool ok = command_run(&command, record->method, record->params);
    command_free(&command);
    buffer_free(&result);
    world_clear_changes(world);
    return ok;
}

bool journal_replay(World *world, const char *text, size_t length, RailError *error) {
    Record record = {.text = {text, length}};
    bool ok = record_read(&record, error) && apply(world, &record, error);
    cJSON_Delete(record.json);
    return ok;
}

static ForceResort last_resort(const Method *method) {
    /* These only steer a train from where it was, and leave nothing that could be missed. */
    const char *const *steering = WORDS("release", "skip_order", "drive");
    if (steering[word_index(steering, method->name)] != NULL) return FORCE_PASS_OVER;
    /* Trains that are no longer together stay two, so no car is lost. */
    if (strcmp(method->name, "couple") == 0) return FORCE_PASS_OVER;
    bool must_stand =
        strcmp(method->name, "set_train") == 0 || strcmp(method->name, "uncouple") == 0;
    return must_stand ? FORCE_MOVE_SUBJECT : FORCE_FAIL;
}

bool journal_force(World *world, const char *text, size_t length, RailError *error) {
    Record record = {.text = {text, length}, .keep_ids = true};
    bool ok = record_read(&record, error);
    if (ok) {
        const char *train = cJSON_GetStringValue(json_member(record.params, "train"));
        ForcedEdit edit = {apply, &record, train ? world_find(world, KIND_TRAIN, train) : NO_ID,
                           last_resort(record.method)};
        ok = world_force(world, &edit, error);
    }
    world_clear_changes(world);
    cJSON_Delete(record.json);
    return ok;
}
