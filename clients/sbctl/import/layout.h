/* What an import makes: a script, and an account of it. Each track is first laid on a network of
 * the layout's own, so that the script holds nothing that an empty world would refuse. */
#pragma once

#include "clients/sbctl/import/tally.h"
#include "core/base/buffer.h"
#include "core/base/names.h"
#include "core/track/network.h"

enum { MAX_PREFIX_BYTES = 16 };

typedef struct {
    const char *prefix; /* of every id */
    Network network;
    Buffer script; /* one command a line */
    Buffer remark; /* one line about the source, such as its origin and credit; may be empty */
    Names track_ids, stop_ids, stations;
    uint32_t track_count, stop_count;
    double length;
    Tally left_out, warnings;
} Layout;

void layout_init(Layout *layout, const char *prefix);
void layout_free(Layout *layout);

/* Copies as much of `name` as fits in `size` bytes, as text that may be an id. */
void legal_name(const char *name, char *legal, size_t size);

/* An id that is taken gains a number. A track that cannot be laid is counted in `left_out`. */
bool layout_lay(Layout *layout, const char *id, TrackDef def);
/* `station` may be empty. Names are made legal. The platform must stop short of the track's ends,
 * since it is rounded. */
void layout_add_stop(Layout *layout, const char *id, TrackId track, Interval platform,
                     const char *station);
