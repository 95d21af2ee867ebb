/* Works out what lies under and ahead of a train, so that a tick need only compare numbers. */
#pragma once

#include "core/train/train.h"

/* Sets `ahead`, but for `rigid_s`, and the turnout list. True if that list changed. The result
 * depends on where the train is, never on when it was last reviewed. */
bool train_look_ahead(Train *train, const Network *network, double lateral_acceleration);

/* The limit at the start of a stretch, and where in it it first changes (else INFINITY). */
typedef struct {
    double limit, change_s;
} LimitAhead;

LimitAhead way_limit_at(const Network *network, double lateral_acceleration, Way way,
                        double max_speed, Interval stretch);

typedef void LimitVisitor(void *context, double from_s, double to_s, double limit);

/* Visits every speed limit that touches the stretch, in no order. They may overlap. */
void way_visit_limits(const Network *network, double lateral_acceleration, Way way, double from_s,
                      double to_s, LimitVisitor *visit, void *context);
