/* Bounds the memory of one owner's paths, which no quota can foresee. While they are within the
 * allowance, every route is kept whole. Beyond it, a train keeps only the start of a long route,
 * and plans again as it goes. Trains with no owner are the game's own, and have no bound. */
#pragma once

#include "core/railway.h"
#include "core/route/course.h"

enum {
    SPANS_FOR_OWNER = 1 << 21, /* 64 MiB */
    SPANS_FOR_TRAIN = 1024,    /* ahead of its head, whatever its owner has */
};

/* Cuts a course that begins at `fork_s` to what the train may keep, at a halt if there is one.
 * True if it now ends in the middle of a trip. Adds the cost of finding that out to `nodes`. */
bool course_keep_allowance(Course *course, const Railway *railway, const Train *train,
                           double fork_s, uint64_t *nodes);
/* Frees the room that the owner's other trains no longer use, if the course is a long one. Their
 * paths may move in memory. */
void make_room_for_course(const Course *course, Railway *railway, const Train *train);

/* Whether the train has used half of a route that was cut. */
bool train_nears_cut(const Train *train);
