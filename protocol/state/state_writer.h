/* Writes the members of get_state's result, a part at a time. The world may tick between the parts,
 * but must not be edited. The result is the state at `state_writer_begin`, which notes all that
 * ticks change. That is a small share of the work if the writer has been prepared. */
#pragma once

#include "core/read.h"

/* A train's members, as ranges of `train_texts`. */
typedef struct {
    uint64_t serial, definition; /* its TrainDigest's; `serial` is 0 for an empty slot */
    size_t definition_start, definition_end, situation_start, situation_end;
    Text *name; /* shared, since a tick may couple the train away */
} NotedTrain;

/* Starts as zeros. */
typedef struct {
    const World *world; /* NULL until it has begun */
    Kind kind;
    uint32_t slot;
    ARRAY(NotedTrain) trains;
    Buffer train_texts;
    ARRAY(bool) aspects;
    ARRAY(Blades) blades; /* empty unless positions are wanted */
} StateWriter;

/* Encodes some trains' definitions ahead of time. True once it has done them all. */
bool state_writer_prepare(StateWriter *writer, const World *world);
void state_writer_begin(StateWriter *writer, const World *world, bool positions, Buffer *out);
/* Well under a millisecond's work. True once all is written. */
bool state_writer_advance(StateWriter *writer, Buffer *out);
void state_writer_free(StateWriter *writer);

/* All of it at once. */
void state_write(const World *world, bool positions, Buffer *out);
