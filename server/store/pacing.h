/* Whether a commit should wait for more commands to share it. With 1,000 players who each send one
 * a second, waiting saves a fifth of the whole server's time. But a client that awaits each reply
 * only loses by it, so after waits that gained nothing, ever more commits go without one. */
#pragma once

#include <stdbool.h>

#include "server/timing.h"

/* From the start of one commit to the next, so a disk that is slower than this never waits. */
#define PACED_INTERVAL (5 * MILLISECOND)

/* A zeroed one is ready. */
typedef struct {
    uint32_t backoff, skips_left; /* commits that go without a wait */
} Pacing;

/* What has been queued since the last commit began. */
typedef struct {
    uint32_t writes;
    Nanos last_write_at;
} Gathered;

/* Call after each commit. */
bool pacing_should_wait(Pacing *pacing);
/* Call after a wait that ran to its end. */
void pacing_learn(Pacing *pacing, Gathered gathered, Nanos began, Nanos ended);
