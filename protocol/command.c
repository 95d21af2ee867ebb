#include "protocol/command.h"

#include "protocol/budget.h"
#include "protocol/state/encode.h"

static bool start(Command *command, const Method *method, const cJSON *params) {
    command->params.json = params;
    command->params.schema = method->params;
    command->returned.slot = NO_ID;
    json_raw(command->result, "{");
    return method->run(command) && (!method->edits || command_check_quota(command));
}

static void finish_result(Command *command) {
    Kind kind = command->returned.kind;
    uint32_t slot = command->returned.slot;
    if (slot != NO_ID) {
        json_put_string(command->result, "id", thing_name(command->world, kind, slot));
        encode_thing(command->result, command->world, kind, slot);
    }
    command->returned.slot = NO_ID;
    json_raw(command->result, "}");
}

bool command_run(Command *command, const Method *method, const cJSON *params) {
    World *world = command->world;
    if (method->edits) world_begin(world);
    if (method->edits && !command->replaying)
        *world_effort(world) = request_budget(world, command->caller->role, command->size);
    bool ok = start(command, method, params);
    if (method->edits) (ok && !command->dry_run ? world_commit : world_roll_back)(world);
    if (ok) finish_result(command);
    return ok;
}

bool command_run_within(Command *command, const Method *method, const cJSON *params) {
    Effort *effort = world_effort(command->world);
    size_t written = command->result->length;
    if (!effort_check(effort, command->error) || !start(command, method, params)) return false;
    finish_result(command);
    effort_spend(effort, (int64_t)((command->result->length - written) / BYTES_WRITTEN_A_STEP));
    return true;
}

void command_free(Command *command) {
    buffer_free(&command->meta);
    buffer_free(&command->made);
}

static bool find_as(Command *command, Arg object, Kind kind, const char *field, uint32_t *slot) {
    const char *name = json_member(object.json, field)->valuestring;
    *slot = world_find(command->world, kind, name);
    return *slot != NO_ID || rail_fail(command->error, RAIL_NOT_FOUND, field, "no %s named \"%s\"",
                                       kind_noun(kind), name);
}

bool command_find(Command *command, Arg object, Kind kind, uint32_t *slot) {
    return find_as(command, object, kind, kind_noun(kind), slot);
}

static bool is_callers(const Command *command, const char *owner) {
    const char *own = caller_owner(command->caller);
    return owner && own && strcmp(owner, own) == 0;
}

bool command_find_own(Command *command, Kind kind, uint32_t *slot) {
    return command_find_own_as(command, kind, kind_noun(kind), slot);
}

bool command_find_own_as(Command *command, Kind kind, const char *field, uint32_t *slot) {
    if (!find_as(command, command->params, kind, field, slot)) return false;
    const Text *holder = thing_owner(command->world, kind, *slot);
    const char *owner = holder ? holder->chars : NULL, *noun = kind_noun(kind);
    if (command->caller->role == ROLE_ADMIN || is_callers(command, owner)) return true;
    const char *name = arg_string(command->params, field);
    if (owner == NULL) {
        return rail_fail(command->error, RAIL_FORBIDDEN, field,
                         "%s \"%s\" has no owner, so only an admin may change it", noun, name);
    }
    return rail_fail(command->error, RAIL_FORBIDDEN, field, "%s \"%s\" belongs to \"%s\"", noun,
                     name, owner);
}

const char *command_meta(Command *command, Arg object) {
    const cJSON *meta = arg_field(object, "meta").json;
    if (meta == NULL) return NULL;
    command->meta.length = 0;
    json_compact(&command->meta, json_source(*object.text, meta));
    buffer_append(&command->meta, "", 1);
    return command->meta.bytes;
}

const char *command_new_id(Command *command) {
    const char *id = arg_string(command->params, "id");
    const cJSON *before = command->made_before;
    if (id || before == NULL) return id;
    command->made_before = before->next;
    return before->valuestring;
}

void command_note_id(Command *command, const char *id) {
    if (!arg_has(command->params, "id")) json_item(&command->made), json_string(&command->made, id);
}

bool command_owner(Command *command, const char **owner) {
    const char *named = arg_string(command->params, "owner");
    if (named && command->caller->role != ROLE_ADMIN && !is_callers(command, named)) {
        return rail_fail(command->error, RAIL_FORBIDDEN, "owner",
                         "only an admin may act for another owner");
    }
    *owner = named ? named : caller_owner(command->caller);
    return true;
}

bool command_label(Command *command, Label *label) {
    if (!command_owner(command, &label->owner)) return false;
    label->id = command_new_id(command);
    label->meta = command_meta(command, command->params);
    return true;
}

bool command_return_thing(Command *command, Kind kind, uint32_t slot) {
    command->returned.kind = kind;
    command->returned.slot = slot;
    return true;
}

bool command_made(Command *command, Kind kind, uint32_t slot) {
    command_note_id(command, thing_name(command->world, kind, slot));
    return command_return_thing(command, kind, slot);
}

bool read_at(Arg object, const char *name, const Track *track, RailReason reason, double *at,
             RailError *error) {
    const cJSON *value = json_member(object.json, name);
    if (cJSON_IsString(value)) {
        *at = strcmp(value->valuestring, "end") == 0 ? track->length : 0;
        return true;
    }
    *at = lesser(value->valuedouble + 0.0, track->length);
    return value->valuedouble <= track->length + LENGTH_ROUNDING ||
           rail_fail(error, reason, name, "%s is %.10g, but track \"%s\" is only %.3f m long", name,
                     value->valuedouble, track->thing.id->chars, track->length);
}

Direction read_direction(Arg object) {
    const char *word = cJSON_GetStringValue(json_member(object.json, "direction"));
    return word && strcmp(word, "backward") == 0 ? BACKWARD : FORWARD;
}

Direction read_preferred(Arg object) {
    if (arg_string(object, "preferred") == NULL) return 0;
    return arg_word(object, "preferred") == 0 ? FORWARD : BACKWARD;
}

bool read_keeps_rear(Arg object) {
    return arg_has(object, "keep") && arg_word(object, "keep") == 1;
}

bool require_field(Arg object, const char *name, const char *context, RailError *error) {
    return arg_has(object, name) ||
           rail_fail(error, RAIL_INVALID_PARAMS, name, "%s is needed %s", name, context);
}

bool forbid_fields(Arg object, const char *const *names, const char *context, RailError *error) {
    while (*names && !arg_has(object, *names)) names++;
    return *names == NULL ||
           rail_fail(error, RAIL_INVALID_PARAMS, *names, "%s cannot be given %s", *names, context);
}

bool require_one_of(Arg object, const char *const *names, RailError *error) {
    const char *culprit = names[0];
    uint32_t given = 0;
    for (const char *const *name = names; *name; name++) {
        if (arg_has(object, *name)) given++, culprit = *name;
    }
    if (given == 1) return true;
    Buffer list = {0};
    for (const char *const *name = names; *name; name++) {
        buffer_printf(&list, "%s%s", name == names ? "" : name[1] ? ", " : " or ", *name);
    }
    rail_describe(error, RAIL_INVALID_PARAMS, culprit, "give %s of %s",
                  given == 0 ? "one" : "only one", list.bytes);
    buffer_free(&list);
    return false;
}

bool check_items(Arg object, const char *name, bool (*check)(Arg item, RailError *error),
                 RailError *error) {
    uint32_t index = 0;
    ARG_EACH (item, arg_field(object, name)) {
        if (!check(item, error)) return fault_in_item(error, index) || fault_in_field(error, name);
        index++;
    }
    return true;
}
