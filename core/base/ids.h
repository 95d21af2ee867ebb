/* An id is a thing's slot in its table. A slot is reused once its thing is gone. */
#pragma once

#include <stdint.h>

typedef uint32_t TrackId;
typedef uint32_t JunctionId;
typedef uint32_t StopId;
typedef uint32_t SignalId;
typedef uint32_t TrainId;

#define NO_ID UINT32_MAX
