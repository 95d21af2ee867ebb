/* A passing place is a berth at which a train can stay without standing in the way of trains that
 * come the other way: none can come, or they have a track of their own to get past on. */
#pragma once

#include "core/base/heap.h"
#include "core/base/table.h"
#include "core/route/rules.h"
#include "core/track/walk.h"
#include "core/traffic/contacts.h"

/* A junction, the side to leave it by, and how far it is. */
typedef struct {
    JunctionId junction;
    uint8_t side;
    double distance;
} Reach;

typedef ARRAY(Reach) Reaches;

/* Working memory, and a count of the work done with it. */
typedef struct {
    uint64_t work;
    Reaches ahead, behind, bypass;
    Overlaps overlaps;
    Table seen;
    Heap open;
} PassingSearch;

/* Whether the train would be at a passing place in a berth at `head`, about to go that way. */
bool is_passing_place(PassingSearch *search, const Railway *railway, const Rules *rules,
                      TrainId train, Place head);
/* Whether the train could run on from `head` for a good way, and meet none that faces it. */
bool has_way_out(PassingSearch *search, const Railway *railway, const Rules *rules, TrainId train,
                 Place head);
/* Whether a train at `head` faces a buffer, with one at `other` behind it on the same plain line.
 */
bool is_shut_in(const Network *network, Place head, Place other);
/* Whether the train of a resting overlap will set off towards the span that it overlaps. */
bool rests_opposed(const Railway *railway, const Overlap *overlap);
/* Whether the train reverses before it leaves the end of its bookings. */
bool train_reverses_at_rest(const Train *train);

void passing_search_free(PassingSearch *search);
