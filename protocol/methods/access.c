/* Who owns what, and who may use it. */
#include "core/base/limits.h"
#include "protocol/methods/methods.h"

static bool run_set_access(Command *command) {
    const char *host = NULL;
    if (!command_owner(command, &host)) return false;
    if (host == NULL) {
        return rail_fail(command->error, RAIL_INVALID_PARAMS, "owner",
                         "owner is needed, since you have no name of your own");
    }
    const char *guests[MAX_GUESTS];
    uint32_t count = 0;
    ARG_EACH (guest, arg_field(command->params, "guests"))
        guests[count++] = guest.json->valuestring;
    world_set_guests(command->world, host, guests, count);
    return true;
}

static bool run_get_access(Command *command) {
    Buffer *out = command->result;
    json_put_raw(out, "access", "{");
    ARRAY_EACH (const GuestList, list, world_guests(command->world)) {
        json_name(out, list->host->chars), json_raw(out, "[");
        ARRAY_EACH (Text *const, guest, &list->guests)
            json_item(out), json_string(out, (*guest)->chars);
        json_raw(out, "]");
    }
    json_raw(out, "}");
    return true;
}

static bool check_set_owner(Arg params, RailError *error) {
    return require_one_of(params, WORDS("track", "stop", "signal", "train"), error);
}

static bool run_set_owner(Command *command) {
    Arg params = command->params;
    Kind kind = KIND_TRACK;
    while (!arg_has(params, kind_noun(kind))) kind++;
    uint32_t slot;
    if (!command_find(command, params, kind, &slot)) return false;
    world_set_owner(command->world, kind, slot, arg_string(params, "owner"));
    return true;
}

static const Schema guests_schema = {.type = TYPE_ARRAY, .item = &id_schema, .max = MAX_GUESTS};

static const Schema set_access_params = {
    .type = TYPE_OBJECT,
    .fields = FIELDS(
        REQUIRED("guests", &guests_schema, "The owners to let in, in place of those before."),
        OPTIONAL("owner", &id_schema, "Whose track it is. By default the caller's.")),
};

static const Schema set_owner_params = {
    .type = TYPE_OBJECT,
    .fields = FIELDS(OPTIONAL("track", &id_schema, "The track to hand over."),
                     OPTIONAL("stop", &id_schema, "Or the stop."),
                     OPTIONAL("signal", &id_schema, "Or the signal."),
                     OPTIONAL("train", &id_schema, "Or the train."),
                     {.name = "owner",
                      .schema = &id_schema,
                      .summary = "Its new owner; null for none.",
                      .required = true,
                      .nullable = true}),
};

const Method access_methods[] = {
    {.name = "set_access",
     .summary = "Say who else may use an owner's track, where access is by owner.",
     .role = ROLE_PLAYER,
     .params = &set_access_params,
     .result = &empty_schema,
     .run = run_set_access,
     .edits = true},
    {.name = "get_access",
     .summary = "Each owner's guests.",
     .role = ROLE_VIEWER,
     .params = &empty_schema,
     .result = OBJECT(
         REQUIRED("access", MAP(&guests_schema, UNBOUNDED), "By owner, for those who have any.")),
     .run = run_get_access},
    {.name = "set_owner",
     .summary = "Give a track, a stop, a signal or a train to another owner.",
     .role = ROLE_ADMIN,
     .params = &set_owner_params,
     .result = &empty_schema,
     .check = check_set_owner,
     .run = run_set_owner,
     .edits = true},
    {0},
};
