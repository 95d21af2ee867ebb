/* Plays a script on a world, and after every line checks that:
 *
 * - its stops and trains are valid, and now and then that it loads with nothing to mend;
 * - a twin has the same hash. The twin gets only the journal's records and the ticks, and is now
 *   and then replaced by a loaded copy. So a refusal or dry run that leaves a trace, a record that
 *   replays differently, and state that the snapshot lacks all make the two part. */
#pragma once

#include "protocol/service.h"

typedef struct {
    World *world, *twin;
    Service *service;
    Subscriber *subscriber;
    Outcome outcome;
    Buffer snapshot;
    RailError error;
    const Method *accepted; /* the latest line's method, or NULL if it was refused */
} Session;

Session session_begin(void);
/* NULL, or the check that failed. Besides the world's own methods it takes `step`, and
 * `create_world`, which starts afresh. */
const char *session_play(Session *session, const char *line, size_t length);
/* For the end of a script: the slower checks too. */
const char *session_check_all(Session *session);
void session_end(Session *session);
