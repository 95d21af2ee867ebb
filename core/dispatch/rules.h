/* Describes a real train to the code that finds routes. */
#pragma once

#include "core/railway.h"
#include "core/route/course.h"

/* What going past parked trains costs a route. */
typedef struct {
    const Railway *railway;
    TrainId self;
} ParkedToll;

/* The context is a ParkedToll. */
double toll_parked(void *context, Way way, double from_s, double to_s);

/* With a `toll`, which must outlive them, the rules make routes avoid parked trains. */
Rules train_rules(const Railway *railway, const Train *train, ParkedToll *toll);
/* Sets `course` to the train's body as it will lie with its head at `s` on its path. */
void train_course_at(const Train *train, const Network *network, double s, Course *course);
