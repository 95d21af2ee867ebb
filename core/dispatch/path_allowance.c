#include "core/dispatch/path_allowance.h"

#include "core/state/route.h"

enum { TRAINS_PER_NODE = 8 };

static bool draws_on_allowance(const Course *course, const Train *train) {
    return train->thing.owner && course->spans.count > SPANS_FOR_TRAIN;
}

static bool is_fellow(const Train *other, const Train *train) {
    return other != train && other->thing.id && text_equal(other->thing.owner, train->thing.owner);
}

static uint64_t spans_of_fellows(const Railway *railway, const Train *train) {
    uint64_t spans = 0;
    for (TrainId id = 0; id < railway->trains.count; id++) {
        const Train *other = railway_train(railway, id);
        if (is_fellow(other, train))
            spans += other->route.path.count + other->route.exit.path.count;
    }
    return spans;
}

static uint32_t spans_ahead(const Train *train, double to_s) {
    if (train_is_stored(train)) return 0;
    Way path = WAY(&train->route.path);
    return way_index(path, greater(to_s, train->motion.head_s)) -
           way_index(path, train->motion.head_s);
}

/* A course cannot end while it doubles back, so a cut there moves on. */
static double cut_clear_of_reversals(const Course *course, uint32_t last_span) {
    Way way = WAY(&course->spans);
    double s = span_end_s(&way.items[last_span]);
    ARRAY_EACH (const Cue, cue, &course->cues) {
        double end_s = cue->s + cue->retrace + LENGTH_ROUNDING;
        if (cue->s < s + LENGTH_ROUNDING && end_s > s)
            s = span_end_s(&way.items[way_index(way, end_s)]);
    }
    return s;
}

bool course_keep_allowance(Course *course, const Railway *railway, const Train *train,
                           double fork_s, uint64_t *nodes) {
    if (!draws_on_allowance(course, train)) return false;
    *nodes += registry_count(&railway->train_registry) / TRAINS_PER_NODE;
    uint32_t had = spans_ahead(train, fork_s);
    if (spans_of_fellows(railway, train) + had + course->spans.count <= SPANS_FOR_OWNER)
        return false;
    uint32_t last = way_index(WAY(&course->spans), fork_s + LENGTH_ROUNDING) +
                    (had < SPANS_FOR_TRAIN ? SPANS_FOR_TRAIN - had : 0);
    if (last >= course->spans.count) return false;
    double s = cut_clear_of_reversals(course, last);
    if (s > course_end_s(course) - LENGTH_ROUNDING) return false;

    uint32_t kept = 0;
    bool at_halt = false;
    for (; !at_halt && kept < course->cues.count && course->cues.items[kept].s < s; kept++)
        at_halt = course->cues.items[kept].kind == CUE_HALT;
    spans_truncate(&course->spans, at_halt ? course->cues.items[kept - 1].s : s);
    course->cues.count = kept;
    return !at_halt;
}

void make_room_for_course(const Course *course, Railway *railway, const Train *train) {
    if (!draws_on_allowance(course, train)) return;
    for (TrainId id = 0; id < railway->trains.count; id++) {
        Train *other = railway_train(railway, id);
        if (is_fellow(other, train)) route_free_spare_room(other, SPANS_FOR_TRAIN);
    }
}

bool train_nears_cut(const Train *train) {
    return train->route.is_cut && train_is_scheduled(train) &&
           spans_ahead(train, INFINITY) < SPANS_FOR_TRAIN / 2;
}
