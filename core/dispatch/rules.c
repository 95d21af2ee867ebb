#include "core/dispatch/rules.h"

#include "core/traffic/contacts.h"
#include "core/train/bogies.h"

#define PARKED_TOLL 20000.0

double toll_parked(void *context, Way way, double from_s, double to_s) {
    const ParkedToll *toll = context;
    ReservationQuery query = {.layer = LAYER_PARKED, .self = toll->self};
    return PARKED_TOLL * reservations_count_near(toll->railway, query, way, from_s, to_s);
}

Rules train_rules(const Railway *railway, const Train *train, ParkedToll *toll) {
    const Settings *settings = &railway->settings;
    Rules rules = rules_of_stock(&railway->network, &train->stock);
    rules.owner = railway_bound_owner(railway, train);
    rules.guests = &railway->guests;
    rules.landmarks = &railway->landmarks;
    rules.lateral_acceleration = settings->lateral_acceleration;
    rules.by_time = settings->route_by == ROUTE_BY_TIME;
    rules.reversal_cost = settings->reversal_penalty;
    rules.wrong_way_penalty = setting_or(settings->wrong_way_penalty, DEFAULT_WRONG_WAY_PENALTY);
    for (int reversed = 0; reversed < 2; reversed++) {
        bool pulled = consist_car(&train->stock.consist, reversed, 0)->engine;
        rules.rate[reversed] = 1 + (pulled ? 0 : settings->push_penalty);
    }
    if (toll) *toll = (ParkedToll){railway, train->id};
    if (toll && railway->parked_count - railway->stored_count > train_is_parked(train)) {
        rules.toll = toll_parked;
        rules.toll_context = toll;
    }
    if (train->route.path.count > 0)
        rules_let_run_off(&rules, WAY(&train->route.path), train_tail_s(train),
                          train_braking_s(train));
    return rules;
}

void train_course_at(const Train *train, const Network *network, double s, Course *course) {
    Posture posture = {&train->stock.consist, train->motion.reversed, WAY(&train->route.path), s};
    double length = train->motion.body_length, measured_s = train->motion.head_s;
    ARRAY_EACH (const Cue, cue, &train->route.cues) {
        if (cue->s > s - SAME_PLACE) break;
        if (cue->kind != CUE_REVERSE) continue;
        posture.reversed = !posture.reversed;
        length = cue->retrace;
        measured_s = cue->s + length;
    }
    if (fabs(s - measured_s) > SAME_PLACE) length = posture_length(&posture, network);
    course_begin(course, posture.way, s, length, posture.reversed);
}
