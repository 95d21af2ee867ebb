/* The types in a train that are also shown outside the core. */
#pragma once

#include "core/base/array.h"
#include "core/base/ids.h"

typedef enum {
    STATUS_IDLE,
    STATUS_RUNNING,
    STATUS_DWELLING,
    STATUS_WAITING,
    STATUS_NO_ROUTE,
    STATUS_STALLED,
    STATUS_STORED,
    STATUS_COUNT,
} TrainStatus;

typedef struct {
    JunctionId junction;
    TrackId from, to;
} TurnoutUnder;

typedef ARRAY(TurnoutUnder) TurnoutsUnder;

typedef struct {
    double speed, odometer, head_s;
} TrainProgress;

/* The world's revision when each part of a train last changed. While only `progress` does, the
 * train keeps to one piece, and to one span of its path. */
typedef struct {
    uint64_t progress;   /* its TrainProgress, by rolling */
    uint64_t placement;  /* turnouts; how its bogies lie; TrainProgress, other than by rolling */
    uint64_t status;     /* status, order, reversed, waiting_for, depot and why */
    uint64_t path;       /* the spans or cues ahead */
    uint64_t definition; /* all else */
} TrainRevisions;
