/* Transactions. An edit changes the tables at once and is logged, so that it can be undone. What it
 * means for the trains' routes and bookings waits for the commit. */
#pragma once

#include "core/world_state.h"

typedef enum { LAID_TRACK, LIFTED_TRACK, ADDED_STOP, LIFTED_STOP, ADDED_TRAIN } EditKind;

typedef struct {
    EditKind kind;
    uint32_t id;
} Edit;

typedef struct {
    uint32_t logged;
    NetworkSavepoint network;
    uint64_t stop_serial, train_serial;
} Savepoint;

struct EditLog {
    ARRAY(Edit) edits;
    ARRAY(Savepoint) open;
    IdList to_review; /* trains under or ahead of which a junction has changed */
};

void edit_log_free(EditLog *log);

/* Commits or rolls back the innermost transaction, and returns `succeeded`. */
bool edit_finish(World *world, bool succeeded);

/* For edits that cannot be part of a transaction: call before changing anything. */
void edit_touch(World *world);
/* Lists a living thing among the world's changes. */
void edit_note(World *world, Kind kind, uint32_t id);

/* Fills the error with RAIL_OCCUPIED, naming the train. `what` follows its name. Returns false. */
bool fail_occupied(RailError *error, const Train *train, const char *path, const char *what);
