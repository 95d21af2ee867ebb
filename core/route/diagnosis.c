#include "core/route/diagnosis.h"

#include "core/base/limits.h"
#include "core/route/own_tail.h"
#include "core/track/walk.h"

/* Makes a trial's route break its rule as seldom as it can. */
#define BREACH_TOLL 1e6

#define BIT(cause) (1U << (cause))

/* What is waived in each trial. The last waives all of them at once. */
static const Cause suspects[] = {CAUSE_STOP_FULL, CAUSE_TURNOUT, CAUSE_ACCESS,
                                 CAUSE_CLASS,     CAUSE_CURVE,   CAUSE_CANNOT_REVERSE,
                                 CAUSE_ONE_WAY,   CAUSE_TOO_LONG};

enum { LAST_TRIAL = COUNT_OF(suspects) };

/* The rules of one trial, and what they point to. */
typedef struct {
    Rules rules;
    Car short_car;
    Consist short_train;
    const Starts *starts;
} Trial;

static double toll_breaches(void *context, Way way, double from_s, double to_s) {
    Way part = way_between(way, from_s, to_s);
    double sum = 0;
    for (uint32_t i = 0; i < part.count && from_s < to_s; i++) {
        Span span = span_clip(&part.items[i], from_s, to_s);
        if (!rules_allow(context, &span)) sum += BREACH_TOLL;
    }
    return sum;
}

static void set_up_trial(Trial *trial, const Diagnosis *diagnosis, const Symptom *symptom) {
    Rules *rules = &trial->rules;
    *rules = *symptom->rules;
    rules->waived = diagnosis->trial == LAST_TRIAL ? ~0U : BIT(suspects[diagnosis->trial]);
    rules->landmarks = NULL;
    rules->full_stops = NULL;
    rules->by_time = false;
    rules->toll = toll_breaches;
    rules->toll_context = (void *)symptom->rules;
    if (rules_waive(rules, CAUSE_CANNOT_REVERSE) && !rules->can_reverse) {
        rules->can_reverse = true;
        rules->reversal_cost = BREACH_TOLL;
    }
    trial->starts = symptom->starts;
    if (!rules_waive(rules, CAUSE_TOO_LONG)) return;
    trial->short_car = (Car){.length = MIN_CAR_LENGTH, .bogie_spacing = MIN_BOGIE_SPACING};
    trial->short_train = (Consist){.cars = {&trial->short_car, 1, 1},
                                   .length = MIN_CAR_LENGTH,
                                   .tightest_radius = rules->consist->tightest_radius};
    rules->consist = &trial->short_train;
    trial->starts = &diagnosis->short_starts;
}

static bool is_worth_trying(const Diagnosis *diagnosis, const Rules *rules) {
    if (diagnosis->trial == LAST_TRIAL) return true;
    switch (suspects[diagnosis->trial]) {
    case CAUSE_STOP_FULL: return rules->full_stops && rules->full_stops->count > 0;
    case CAUSE_TURNOUT: return rules->network->locked_legs > 0;
    case CAUSE_ACCESS: return rules->owner != NULL;
    case CAUSE_CLASS: return diagnosis->gap.has_restricted;
    case CAUSE_CURVE: return diagnosis->gap.tightest_radius < rules->consist->tightest_radius;
    case CAUSE_CANNOT_REVERSE: return !rules->can_reverse;
    case CAUSE_ONE_WAY: return diagnosis->gap.has_one_way;
    default: return true;
    }
}

static void begin_trial(Diagnosis *diagnosis, Search *search, const Symptom *symptom,
                        uint32_t first) {
    for (diagnosis->trial = first; !is_worth_trying(diagnosis, symptom->rules);) diagnosis->trial++;
    Trial trial;
    set_up_trial(&trial, diagnosis, symptom);
    targets_clear(&search->targets);
    targets_add(&search->targets, symptom->stops, &trial.rules, symptom->order, symptom->index);
    search_begin(search, &trial.rules, trial.starts);
    diagnosis->searching = true;
}

/* Where a route breaks a rule */

static bool find_closed_span(const Rules *strict, Cause cause, Way way, double from_s,
                             Place *place) {
    Rules rules = *strict;
    rules.waived = ~BIT(cause);
    for (uint32_t i = way_index(way, from_s); i < way.count; i++) {
        Span span = span_clip(&way.items[i], from_s, INFINITY);
        if (span_length(&span) < SAME_PLACE || rules_allow(&rules, &span)) continue;
        *place = way_place((Way){&span, 1}, span.start_s + rules_open_length(&rules, &span));
        return true;
    }
    return false;
}

static bool lacks_room(Search *search, const Rules *rules, const Cue *reversal) {
    Way way = WAY(&search->found.spans);
    Passages near =
        passages_begin(rules->network, way, reversal->s - 4 * SET_BACK_MARGIN, reversal->s);
    Passage turnout;
    return passages_next(&near, &turnout) &&
           !has_room_to_reverse(&search->scratch, rules, turnout.junction, turnout.side,
                                &search->nodes);
}

/* The distance of the first reversal that the real train could not make, or INFINITY. */
static double impossible_reversal_s(Search *search, const Rules *rules, Cause cause) {
    uint32_t tried = 0;
    ARRAY_EACH (const Cue, cue, &search->found.cues) {
        if (cue->kind != CUE_REVERSE || ++tried > MAX_STAGES) continue;
        if (cause == CAUSE_TOO_LONG ? lacks_room(search, rules, cue) : !rules->can_reverse)
            return cue->s;
    }
    return INFINITY;
}

static bool find_breach(Search *search, const Symptom *symptom, Cause cause, Place *place) {
    const Rules *rules = symptom->rules;
    Way way = WAY(&search->found.spans);
    double start_s = course_end_s(&symptom->starts->courses[0]);
    if (cause == CAUSE_STOP_FULL) return false;
    if (cause != CAUSE_CANNOT_REVERSE && cause != CAUSE_TOO_LONG) {
        return find_closed_span(rules, cause, way, start_s, place) ||
               (cause == CAUSE_ONE_WAY && find_closed_span(rules, cause, way, -INFINITY, place));
    }
    double s = impossible_reversal_s(search, rules, cause);
    if (s == INFINITY && cause == CAUSE_TOO_LONG)
        s = own_tail_conflict_s(rules->network, way, start_s, rules->consist->length);
    if (s < INFINITY) *place = way_place(way, s);
    return s < INFINITY;
}

static void blame(Diagnosis *diagnosis, Search *search, const Symptom *symptom) {
    search->nodes += search->found.spans.count;
    if (diagnosis->trial < LAST_TRIAL) {
        diagnosis->cause = suspects[diagnosis->trial];
        find_breach(search, symptom, diagnosis->cause, &diagnosis->place);
        return;
    }
    for (uint32_t i = 0; i < COUNT_OF(suspects); i++) {
        diagnosis->cause = suspects[i];
        if (find_breach(search, symptom, suspects[i], &diagnosis->place)) return;
    }
}

/* The whole */

/* False if the order names nowhere. */
static bool begin_gap_search(GapSearch *gap, const Symptom *symptom, Place train) {
    const Rules *rules = symptom->rules;
    StopId single;
    IdList stops = stops_of_order(symptom->stops, symptom->order, rules->owner, &single);
    if (stops.count == 0 && rules->meetings->count == 0) return false;
    gap_begin(gap, rules->network, train);
    ARRAY_EACH (const StopId, id, &stops) {
        const Stop *stop = stops_get(symptom->stops, *id);
        gap_add_goal(gap, (Place){stop->track, FORWARD, stop->at});
    }
    ARRAY_EACH (const Meeting, meeting, rules->meetings) {
        if (meeting->order == symptom->index) gap_add_goal(gap, meeting->place);
    }
    return gap->goals.count > 0;
}

void diagnosis_begin(Diagnosis *diagnosis, Search *search, const Symptom *symptom) {
    const Starts *starts = symptom->starts;
    const Network *network = symptom->rules->network;
    diagnosis->searching = false;
    diagnosis->cause = CAUSE_NONE;
    diagnosis->place = course_end(&starts->courses[0]);
    if (!begin_gap_search(&diagnosis->gap, symptom, diagnosis->place)) {
        diagnosis->cause = CAUSE_STOP_GONE;
        diagnosis->place.track = NO_ID;
        return;
    }
    search->nodes += diagnosis->gap.goals.count + network->tracks.count / 1024;
    diagnosis->short_starts.count = starts->count;
    diagnosis->short_starts.standing = starts->standing;
    for (uint32_t i = 0; i < starts->count; i++) {
        const Course *whole = &starts->courses[i];
        course_begin(&diagnosis->short_starts.courses[i], WAY(&whole->spans), course_end_s(whole),
                     MIN_CAR_LENGTH, whole->reversed);
    }
}

bool diagnosis_run(Diagnosis *diagnosis, Search *search, const Symptom *symptom,
                   uint64_t node_limit) {
    if (diagnosis->cause == CAUSE_NONE && !diagnosis->searching) {
        if (!gap_run(&diagnosis->gap, symptom->rules->network, &search->nodes, node_limit))
            return false;
        if (diagnosis->gap.connected) {
            begin_trial(diagnosis, search, symptom, 0);
        } else {
            diagnosis->cause = CAUSE_NOT_CONNECTED;
            diagnosis->place = diagnosis->gap.end;
        }
    }
    while (diagnosis->cause == CAUSE_NONE) {
        Trial trial;
        set_up_trial(&trial, diagnosis, symptom);
        SearchResult result = search_run(search, &trial.rules, trial.starts, node_limit);
        if (result == SEARCH_PAUSED) return false;
        if (result == SEARCH_FOUND) {
            blame(diagnosis, search, symptom);
        } else if (diagnosis->trial < LAST_TRIAL) {
            begin_trial(diagnosis, search, symptom, diagnosis->trial + 1);
        } else {
            diagnosis->cause = CAUSE_NOT_CONNECTED;
        }
    }
    return true;
}

Why diagnosis_why(const Diagnosis *diagnosis, const Network *network) {
    if (diagnosis->place.track == NO_ID) return (Why){.cause = diagnosis->cause};
    return why_at(diagnosis->cause, network, diagnosis->place);
}

void diagnosis_free(Diagnosis *diagnosis) {
    gap_free(&diagnosis->gap);
    starts_free(&diagnosis->short_starts);
}
