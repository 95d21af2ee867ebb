#include "core/dispatch/board.h"

#include "core/base/hash.h"

/* Reversing holds up other trains, so the dispatcher is more loath to do it than the planner. */
#define LEAST_REVERSAL_COST 500.0

void board_wipe(Board *board, Railway *railway) {
    board->railway = railway;
    board->actors.count = board->errands.count = board->goals.count = board->stands.count = 0;
    board->hops.count = board->choices.count = board->spans.count = board->cues.count = 0;
    board->contacts.count = board->away.count = board->costs.count = 0;
    table_clear(&board->actor_of);
    table_clear(&board->stand_of);
    table_clear(&board->cost_of);
}

void board_free(Board *board) {
    ARRAY_FREE(&board->actors);
    ARRAY_FREE(&board->errands);
    ARRAY_FREE(&board->goals);
    ARRAY_FREE(&board->stands);
    ARRAY_FREE(&board->hops);
    ARRAY_FREE(&board->choices);
    ARRAY_FREE(&board->spans);
    ARRAY_FREE(&board->cues);
    ARRAY_FREE(&board->contacts);
    ARRAY_FREE(&board->away);
    ARRAY_FREE(&board->costs);
    ARRAY_FREE(&board->frontier);
    table_free(&board->actor_of);
    table_free(&board->stand_of);
    table_free(&board->cost_of);
    targets_free(&board->targets);
    course_free(&board->course);
    course_free(&board->probe);
}

Rules board_rules(const Board *board, ActorId actor) {
    Rules rules = board_actor(board, actor)->rules;
    rules.toll_context = &board_actor(board, actor)->toll;
    return rules;
}

Range board_keep_way(Board *board, Way way, double from_s, double to_s) {
    Range kept = {board->spans.count, 0};
    way = way_between(way, from_s, to_s);
    for (; kept.count < way.count; kept.count++) {
        Span span = span_clip(&way.items[kept.count], from_s, to_s);
        ARRAY_PUSH(&board->spans, span);
    }
    return kept;
}

static bool is_final(const Schedule *schedule, uint32_t order) {
    return schedule_next(schedule, order) == NO_ORDER || schedule->orders.count == 1;
}

/* Lists what the train has to do past its bookings, and notes whether it will ever get there. */
static void read_errands(Board *board, Actor *actor, bool reversed) {
    const Train *train = actor->train;
    double from_s = train->traffic.booked_s;
    bool reversed_now = reversed;
    actor->errands.first = board->errands.count;
    ARRAY_EACH (const Cue, cue, &train->route.cues) {
        bool booked = cue->s + cue->retrace < train->traffic.booked_s + SAME_PLACE;
        if (cue->kind == CUE_REVERSE) {
            reversed_now ^= !booked;
            continue;
        }
        bool final = cue->kind == CUE_HALT && is_final(&train->orders.schedule, cue->order);
        bool holds = cue->kind == CUE_HALT && train->orders.schedule.orders.items[cue->order].hold;
        if (booked) {
            actor->parked |= final;
            actor->held |= holds;
            continue;
        }
        ARRAY_PUSH(&board->errands, (Errand){.cue = *cue,
                                             .from_s = from_s,
                                             .reversed = reversed,
                                             .final = final,
                                             .open_ended = final || holds});
        actor->errands.count++;
        from_s = cue->s;
        reversed = reversed_now;
    }
}

ActorId board_enlist(Board *board, TrainId id) {
    uint32_t *slot = table_slot(&board->actor_of, id);
    if (*slot != NO_ID) return *slot;
    ActorId actor_id = *slot = board->actors.count;
    Train *train = railway_train(board->railway, id);
    Actor actor = {.train = train, .held = train->orders.call == CALL_HELD};
    actor.parked = !train_is_scheduled(train) || train->route.unreachable ||
                   (!train->active && !actor.held) ||
                   (train->orders.call != CALL_NONE &&
                    is_final(&train->orders.schedule, train->orders.current));
    actor.rules = train_rules(board->railway, train, &actor.toll);
    actor.rules.reversal_cost = greater(actor.rules.reversal_cost, LEAST_REVERSAL_COST);
    train_course_at(train, &board->railway->network, train->traffic.booked_s, &board->probe);
    read_errands(board, &actor, board->probe.reversed);
    ARRAY_PUSH(&board->actors, actor);
    StandId home = board_stand_at(board, actor_id, &board->probe, 0, train->traffic.booked_s);
    board_actor(board, actor_id)->home = board_actor(board, actor_id)->stand = home;
    board->nodes += 4;
    return actor_id;
}

static uint64_t place_key(Place place) {
    uint64_t sixteenths = (uint64_t)(place.at * 16 + 0.5);
    return hash_mix((uint64_t)place.track << 32 | sixteenths << 1 | (place.direction == FORWARD));
}

StandId board_stand_at(Board *board, ActorId actor, Course *course, uint32_t errand,
                       double plan_s) {
    Rules rules = board_rules(board, actor);
    Way way = WAY(&course->spans);
    double head_s = course_end_s(course), length = course_length(course, &rules);
    uint64_t key = place_key(course_end(course));
    key = hash_mix(key + way_place(way, head_s - length + JOIN_DISTANCE).track);
    key = hash_mix(key + ((uint64_t)actor << 32 | errand << 1 | course->reversed));
    uint32_t *slot = table_slot(&board->stand_of, key);
    if (*slot == NO_ID) {
        *slot = board->stands.count;
        Range body = board_keep_way(board, way, head_s - length, head_s);
        ARRAY_PUSH(&board->stands, (Stand){.actor = actor,
                                           .body = body,
                                           .head_s = head_s,
                                           .length = length,
                                           .reversed = course->reversed,
                                           .errand = errand,
                                           .plan_s = INFINITY,
                                           .to_go = -1});
    }
    Stand *stand = board_stand(board, *slot);
    if (stand->plan_s == INFINITY && !stand->expanded[0]) stand->plan_s = plan_s;
    return *slot;
}

void board_course_from(const Board *board, StandId stand, Course *course) {
    const Stand *from = board_stand(board, stand);
    course_begin(course, board_way(board, from->body), from->head_s, from->length, from->reversed);
}

void board_place(Board *board, ActorId actor, StandId stand) {
    board_actor(board, actor)->stand = stand;
    id_list_add(&board->away, actor);
}

static uint64_t track_bit(TrackId track) {
    return UINT64_C(1) << (track & 63);
}

static void survey(Board *board, Hop *hop, TrainId self) {
    Way way = board_way(board, hop->way);
    ReservationQuery resting = {.layer = LAYER_RESTING, .self = self};
    const Contacts *contacts =
        reservations_near(board->railway, resting, way, hop->start_s, hop->end_s);
    hop->contacts = (Range){board->contacts.count, contacts->count};
    ARRAY_EACH (const Contact, contact, contacts) ARRAY_PUSH(&board->contacts, *contact);
    for (const Span *span = way.items; span < way.items + way.count; span++) {
        const Track *track = network_track(&board->railway->network, span->track);
        Interval part = span_interval(span);
        hop->neighbours |= track_bit(span->track);
        for (uint32_t i = track_first_zone(track, part.from); i < track->zones.count; i++) {
            if (track->zones.items[i].from > part.to) break;
            hop->neighbours |= track_bit(track->zones.items[i].other);
        }
    }
    hop->surveyed = true;
    board->nodes += way.count;
}

static Contact contact_with(const Board *board, const Hop *hop, const Actor *other) {
    Contact contact = {.train = other->train->id, .s = INFINITY};
    Way body = board_way(board, board_stand(board, other->stand)->body);
    for (const Span *part = body.items; part < body.items + body.count; part++) {
        if ((hop->neighbours & track_bit(part->track)) == 0) continue;
        Way way = way_between(board_way(board, hop->way), hop->start_s, hop->end_s);
        for (uint32_t i = 0; i < way.count; i++) {
            Span span = span_clip(&way.items[i], hop->start_s, hop->end_s);
            double s = span_contact_s(&board->railway->network, &span, part);
            if (s == INFINITY) continue;
            contact.s = lesser(contact.s, s);
            if (span.track == part->track) contact.opposed |= span.direction != part->direction;
            if (span.track == part->track) contact.following |= span.direction == part->direction;
        }
    }
    return contact;
}

static void meet(Obstacle *nearest, Contact contact, IdList *blockers) {
    if (contact.s == INFINITY) return;
    if (blockers) id_list_add(blockers, contact.train);
    if (contact.s < nearest->s) *nearest = (Obstacle){contact.s, contact.train, !contact.opposed};
}

Obstacle board_obstacle(Board *board, HopId id, IdList *blockers) {
    Hop *hop = board_hop(board, id);
    ActorId mover = board_stand(board, hop->from)->actor;
    if (!hop->surveyed) survey(board, hop, board_actor(board, mover)->train->id);
    board->nodes++;
    board->tests++;
    Obstacle nearest = {INFINITY, NO_ID, false};
    for (uint32_t i = 0; i < hop->contacts.count; i++) {
        Contact contact = board->contacts.items[hop->contacts.first + i];
        ActorId known = table_find(&board->actor_of, contact.train);
        const Actor *other = known == NO_ID ? NULL : board_actor(board, known);
        if (other == NULL || (!other->gone && other->stand == other->home))
            meet(&nearest, contact, blockers);
    }
    ARRAY_EACH (const ActorId, away, &board->away) {
        const Actor *other = board_actor(board, *away);
        if (*away == mover || other->gone || other->stand == other->home) continue;
        meet(&nearest, contact_with(board, hop, other), blockers);
    }
    return nearest;
}
