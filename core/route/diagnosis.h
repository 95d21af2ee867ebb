/* Finds out why a train has no route to an order. It searches again with one rule waived at a time,
 * and blames the first place where the route that it then finds breaks that rule. It can pause. */
#pragma once

#include "core/route/gap.h"
#include "core/route/search.h"

/* A search that has failed. It must be the same in every call, though it may have moved. */
typedef struct {
    const Rules *rules;
    const Stops *stops;
    const Starts *starts;
    const Order *order;
    uint32_t index; /* of the order */
} Symptom;

typedef struct {
    Cause cause;
    Place place; /* its track is NO_ID if there is none */

    bool searching;
    uint32_t trial;
    GapSearch gap;
    Starts short_starts;
} Diagnosis;

/* Both use the search as working memory, and add their work to its nodes. */
void diagnosis_begin(Diagnosis *diagnosis, Search *search, const Symptom *symptom);
/* False if it has paused at the limit. */
bool diagnosis_run(Diagnosis *diagnosis, Search *search, const Symptom *symptom,
                   uint64_t node_limit);
/* The text is borrowed from the track. */
Why diagnosis_why(const Diagnosis *diagnosis, const Network *network);
void diagnosis_free(Diagnosis *diagnosis);
