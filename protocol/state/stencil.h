/* A train's member of a patch, with gaps for the numbers that change while it rolls along one
 * piece. Filling those in gives the text of encode_train_movement without reading the train, its
 * path or its track. docs/performance.md says what that saves. */
#pragma once

#include "core/base/memory.h"
#include "core/world.h"

typedef struct Stencil Stencil;

/* NULL unless the train is on one piece, with no driver. It is good while only the train's
 * `progress` and `status` change. Release it with free(). */
Stencil *stencil_cut(const World *world, TrainId id);
/* Appends the name and its object, with no comma before them. */
void stencil_write(Buffer *out, const Stencil *stencil, const TrainProgress *progress);

PREFETCHER stencil_prefetch(const Stencil *stencil) {
    enum { USUAL_BYTES = 448 };
    memory_prefetch(stencil, USUAL_BYTES);
}
