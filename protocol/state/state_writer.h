/* Writes the members of get_state's result, a part at a time. It notes at the start all that ticks
 * change, which is a small share of the work. The world may then tick between the parts, but must
 * not be edited. */
#pragma once

#include "core/read.h"

/* A train as it was at the start. */
typedef struct {
    uint64_t serial, definition; /* its TrainDigest's; `serial` is 0 for an empty slot */
    size_t end;                  /* of its members in `moving_parts` */
} NotedTrain;

typedef struct {
    const World *world;
    Kind kind;
    uint32_t slot;
    ARRAY(NotedTrain) trains;
    Buffer moving_parts;
    ARRAY(bool) aspects;
    ARRAY(Blades) blades; /* empty unless positions are wanted */
} StateWriter;

typedef enum {
    STATE_WRITTEN,
    STATE_UNFINISHED,
    STATE_OVERTAKEN, /* a tick has made, removed or redefined a train, so the output is no use */
} StateProgress;

void state_writer_begin(StateWriter *writer, const World *world, bool positions, Buffer *out);
/* Well under a millisecond's work. */
StateProgress state_writer_advance(StateWriter *writer, Buffer *out);
void state_writer_free(StateWriter *writer);

/* All of it at once. */
void state_write(const World *world, bool positions, Buffer *out);
