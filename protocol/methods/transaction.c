/* Several edits as one, and trying them out. */
#include "protocol/budget.h"
#include "protocol/methods/methods.h"

/* A few bytes of request can make a train of a thousand cars, so a transaction is also bounded by
 * what it has made, which its results measure. */
enum { MAX_RESULT_BYTES = 64 << 20 };

static const char *edit_name(uint32_t index) {
    const Method *method = method_edit_at(index);
    return method ? method->name : NULL;
}

static const Schema edit_schema = {.type = TYPE_WORD, .word_at = edit_name};

static const Schema command_schema = {
    .type = TYPE_OBJECT,
    .name = "TransactionCommand",
    .fields = FIELDS(REQUIRED("method", &edit_schema, "The edit."),
                     OPTIONAL("params", &any_object_schema, "As for that method.")),
};

static const Method *method_of(Arg item) {
    return method_find(arg_string(item, "method"));
}

static bool check_command(Arg item, RailError *error) {
    return method_validate(method_of(item), arg_field(item, "params").json, item.text, error) ||
           fault_in_field(error, "params");
}

static bool check_transaction(Arg params, RailError *error) {
    return check_items(params, "commands", check_command, error);
}

static bool run_one(Command *command, Arg item) {
    json_item(command->result);
    const Method *method = method_of(item);
    if (!caller_may_edit(command->caller, method, command->dry_run, command->error))
        return fault_in_field(command->error, "method");
    if (!command_run_within(command, method, arg_field(item, "params").json))
        return fault_in_field(command->error, "params");
    return command->replaying || command->result->length <= MAX_RESULT_BYTES ||
           rail_fail(command->error, RAIL_LIMIT, "",
                     "the results of a transaction may take at most %d MiB",
                     MAX_RESULT_BYTES >> 20);
}

static bool run_all(Command *command, Arg commands) {
    uint32_t index = 0;
    json_put_raw(command->result, "results", "[");
    ARG_EACH (item, commands) {
        if (!run_one(command, item)) {
            return fault_in_item(command->error, index) ||
                   fault_in_field(command->error, "commands");
        }
        index++;
    }
    json_raw(command->result, "]");
    return true;
}

static bool run_as_player(Command *command, Arg as, Arg commands) {
    const Caller *admin = command->caller;
    if (admin->role != ROLE_ADMIN)
        return rail_fail(command->error, RAIL_FORBIDDEN, "as", "only an admin may act as a player");
    Caller player = *admin;
    player.player = arg_string(as, "player");
    player.team = arg_string(as, "team");
    /* A record was allowed when it was made. */
    if (!command->replaying) {
        player.role = ROLE_PLAYER;
        *world_effort(command->world) = request_budget(command->world, ROLE_PLAYER, command->size);
    }
    command->caller = &player;
    command_note_usage(command);
    bool ok = run_all(command, commands);
    command->caller = admin;
    return ok;
}

static bool run_transaction(Command *command) {
    Arg as = arg_field(command->params, "as"), commands = arg_field(command->params, "commands");
    command->dry_run = arg_bool(command->params, "dry_run");
    command->in_transaction = true;
    bool ok = as.json ? run_as_player(command, as, commands) : run_all(command, commands);
    command->changed = !command->dry_run;
    return ok;
}

static const Schema as_schema = {
    .type = TYPE_OBJECT,
    .fields = FIELDS(REQUIRED("player", &id_schema, "As a token's sub."),
                     OPTIONAL("team", &id_schema, "As a token's team.")),
};

static const Schema transaction_params = {
    .type = TYPE_OBJECT,
    .fields = FIELDS(REQUIRED("commands", LIST(&command_schema, 0, MAX_COMMANDS),
                              "Each sees what those before it did."),
                     DEFAULTED("dry_run", &boolean_schema, "false",
                               "Give the results, and change nothing. A viewer may."),
                     OPTIONAL("as", &as_schema,
                              "For an admin: run with this player's rights, owner and quotas.")),
};

const Method transaction_methods[] = {
    {.name = "transaction",
     .summary = "Make several edits, all or none.",
     .role = ROLE_VIEWER,
     .params = &transaction_params,
     .result = OBJECT(
         REQUIRED("results", LIST(&any_object_schema, 0, MAX_COMMANDS), "One for each command.")),
     .check = check_transaction,
     .run = run_transaction,
     .edits = true},
    {0},
};
