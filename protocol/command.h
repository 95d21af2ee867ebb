/* What a method's `run` works with. Its parameters have been validated. */
#pragma once

#include "protocol/json/write.h"
#include "protocol/ledger.h"
#include "protocol/service.h"

typedef struct Publisher Publisher;

struct Command {
    World *world;
    const Caller *caller;
    Arg params;
    Buffer *result; /* an open object, for the method's members */
    RailError *error;
    Publisher *publisher;    /* NULL in a replay */
    Subscriber **subscriber; /* NULL if the transport cannot carry deltas */
    size_t size;             /* of the request, in bytes */
    Ledger *ledger;          /* NULL in a replay */
    Usage usage;             /* the caller's before the present command, if it has a quota */
    struct {
        Kind kind;
        uint32_t slot; /* or NO_ID */
    } returned;
    Buffer meta;              /* see command_meta */
    Buffer made;              /* the ids that it made up, for its record */
    const cJSON *made_before; /* in a replay that keeps such ids, the next of them */
    uint32_t tile_paths;      /* placed so far */
    bool replaying, in_transaction, dry_run;
    bool changed; /* starts true for an edit; a method that did nothing clears it */
    bool publish;
};

/* Runs a method and writes its whole result. An edit runs in a transaction, so it may fail after it
 * has changed the world. */
bool command_run(Command *command, const Method *method, const cJSON *params);
/* The same for an edit that is part of another. */
bool command_run_within(Command *command, const Method *method, const cJSON *params);

void command_free(Command *command);

/* The thing that a field names. The field is called after the kind: "track", "stop" and so on. */
bool command_find(Command *command, Arg object, Kind kind, uint32_t *slot);
/* The same among the parameters, if the caller may change it. */
bool command_find_own(Command *command, Kind kind, uint32_t *slot);
bool command_find_own_as(Command *command, Kind kind, const char *field, uint32_t *slot);

/* The `owner` parameter, or else the caller's own name, which an admin may lack. */
bool command_owner(Command *command, const char **owner);
/* The id, owner and meta of a new thing. */
bool command_label(Command *command, Label *label);
/* The `id` parameter, or NULL to have one made up, which is then passed to command_note_id. */
const char *command_new_id(Command *command);
void command_note_id(Command *command, const char *id);
/* An object's `meta` as compact text, or NULL. It lasts until the next call. */
const char *command_meta(Command *command, Arg object);

/* Whether the world and the caller's quota have room for that many more things. */
bool command_has_room(Command *command, Kind kind, uint32_t count);
/* Reads the caller's usage, which command_check_quota compares with. */
void command_note_usage(Command *command);
/* Whether what was edited since then leaves the caller within its quota. */
bool command_check_quota(Command *command);

/* Notes a new thing's id, and returns it. */
bool command_made(Command *command, Kind kind, uint32_t slot);
/* Adds a thing's `id` and state to the result, as they are once the edit is over. True. */
bool command_return_thing(Command *command, Kind kind, uint32_t slot);

/* Reading parameters that several methods share. */

/* A distance along a track: a number, "start" or "end". One that is past the end by no more than
 * the state's rounding is the end; one further out is refused with `reason`. */
bool read_at(Arg object, const char *name, const Track *track, RailReason reason, double *at,
             RailError *error);
Direction read_direction(Arg object);
/* 0 if `preferred` is left out or null. */
Direction read_preferred(Arg object);
/* Whether its "keep" is "rear". */
bool read_keeps_rear(Arg object);

/* For a method's `check`. Lists end with NULL. */

bool require_field(Arg object, const char *name, const char *context, RailError *error);
bool forbid_fields(Arg object, const char *const *names, const char *context, RailError *error);
/* Exactly one of them must be there. */
bool require_one_of(Arg object, const char *const *names, RailError *error);
/* Checks each item of a list, and completes the path of a fault. */
bool check_items(Arg object, const char *name, bool (*check)(Arg item, RailError *error),
                 RailError *error);
