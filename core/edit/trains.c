/* Commands that add, change and remove trains. */
#include "core/base/memory.h"
#include "core/edit/log.h"
#include "core/edit/placement.h"
#include "core/edit/repair.h"
#include "core/route/rules.h"
#include "core/traffic/bookings.h"
#include "core/traffic/claims.h"
#include "core/train/bogies.h"

/* Far below what the state shows. */
#define TOEHOLD (4 * SAME_PLACE)

/* Finds clear rails for a train that has come along `front`. */
static bool find_clear_body(const Railway *railway, const Train *train, Way front, Spans *body,
                            RailError *error) {
    if (!place_body(&railway->network, &train->stock.consist, train->motion.reversed, front,
                    train->motion.head_s, body, error)) {
        return false;
    }
    ReservationQuery committed = {.layer = LAYER_COMMITTED, .self = train->id, .body = true};
    const Contacts *contacts =
        reservations_near(railway, committed, WAY(body), -INFINITY, INFINITY);
    if (contacts->count == 0) return true;
    ARRAY_FREE(body);
    return fail_occupied(error, railway_train(railway, contacts->items[0].train), "",
                         "stands too near there, or cannot stop short of it");
}

/* Takes `body` as the whole path of a standing train. */
static void stand_on(Railway *railway, Train *train, Spans body) {
    ARRAY_FREE(&train->route.path);
    train->route.path = body;
    train->route.cues.count = train->traffic.bookings.count = 0;
    train->traffic.claim_s = train->traffic.booked_s = train->motion.head_s;
    train->traffic.booking_changes++;
    train->motion.bogies =
        memory_resize(train->motion.bogies, 2 * train->stock.consist.cars.count, sizeof(Bogie));
    railway_path_changed(railway, train);
    train_place_bogies(train, &railway->network);
    train->traffic.booked_tail_s = train_tail_s(train);
    reservations_renew(railway, train);
    train_review(railway, train);
}

/* A head at a join counts as on the track behind it. So a nose that is put at the very start of a
 * track gets a toehold there, and the train is on the track that was named. */
static Span nose_span(const Network *network, Place nose, const Stock *stock) {
    double length = network_track(network, nose.track)->length, at = clamp(nose.at, 0, length);
    double entry = nose.direction == FORWARD ? 0 : length;
    Span toehold = {nose.track, nose.direction, entry, entry + nose.direction * TOEHOLD, 0};
    Rules rules = rules_of_stock(network, stock);
    if (fabs(at - entry) < TOEHOLD && rules_allow(&rules, &toehold)) return toehold;
    return (Span){nose.track, nose.direction, at, at, 0};
}

static bool front_of(const Railway *railway, const TrainDef *def, const Stock *stock, Spans *front,
                     RailError *error) {
    if (def->stop != NO_ID) {
        stop_approach(stops_get(&railway->stops, def->stop), def->nose.direction,
                      stock->consist.length, front);
        return true;
    }
    const Track *track = network_track(&railway->network, def->nose.track);
    if (!track_check_at(track, def->nose.at, error)) return false;
    spans_append(front, nose_span(&railway->network, def->nose, stock));
    return true;
}

static bool add_train(World *world, const TrainDef *def, TrainId *added, RailError *error) {
    Railway *railway = &world->railway;
    Thing thing;
    *added = registry_add(&railway->train_registry, def->label, &thing, error);
    if (*added == NO_ID) return false;
    railway_make_slot(railway, *added);
    Train *train = railway_train(railway, *added);
    *train = (Train){.thing = thing,
                     .id = *added,
                     .stock = {def->performance, traction_copy(def->traction),
                               consist_make(def->cars, def->car_count), 0},
                     .traffic.first_reservation = NO_ID};
    railway->parked_count++;
    ARRAY_PUSH(&world->edits->edits, (Edit){ADDED_TRAIN, *added});

    Spans front = {0}, body = {0};
    bool placed = front_of(railway, def, &train->stock, &front, error) &&
                  find_clear_body(railway, train, WAY(&front), &body, error);
    ARRAY_FREE(&front);
    if (!placed) return false;
    if (def->stop != NO_ID)
        train->orders.at_stop = text_share(stops_get(&railway->stops, def->stop)->thing.id);
    stand_on(railway, train, body);
    return true;
}

bool world_add_train(World *world, const TrainDef *def, TrainId *added, RailError *error) {
    world_begin(world);
    return edit_finish(world, add_train(world, def, added, error));
}

static void forget_train(Railway *railway, Train *train, TrainId gone) {
    Refusal *refusal = &train->traffic.refusal;
    uint32_t index = id_list_find(&refusal->watched, gone);
    if (index < refusal->watched.count) {
        ARRAY_REMOVE(&refusal->watched, index);
        refusal->direct_count -= index < refusal->direct_count;
        refusal->retry_tick = refusal->rescue_tick = 0;
    }
    index = id_list_find(&train->traffic.waiting_for, gone);
    if (index < train->traffic.waiting_for.count) {
        ARRAY_REMOVE(&train->traffic.waiting_for, index);
        train->changed.status = railway_stamp(railway, train);
    }
}

void world_remove_train(World *world, TrainId id) {
    Railway *railway = &world->railway;
    Train *train = railway_train(railway, id);
    edit_touch(world);
    railway_report(railway, EVENT_REMOVED, train, NULL);
    ARRAY_PUSH(&world->changes, (Change){KIND_TRAIN, id, text_share(train->thing.id), true});
    bool was_parked = !train->active;
    railway_discard_train(railway, id);
    ARRAY_EACH (Train, other, &railway->trains) {
        if (other->thing.id == NULL) continue;
        forget_train(railway, other, id);
        if (other->status == STATUS_WAITING) train_refresh_status(railway, world->planner, other);
    }
    if (was_parked) planner_reconsider(world->planner, railway, false);
}

/* With weaker brakes a moving train needs a longer claim at once. */
static bool can_still_stop(Railway *railway, Train *train, double braking, RailError *error) {
    double needed_s =
               train->motion.head_s + train->motion.speed * train->motion.speed / (2 * braking),
           old_s = train->traffic.claim_s;
    if (braking >= train->stock.performance.braking || needed_s <= old_s) return true;
    TrainId blocker = claim_extend(railway, train, needed_s).train;
    if (train->traffic.claim_s >= needed_s) return true;
    train->traffic.claim_s = old_s;
    if (blocker != NO_ID) {
        return fail_occupied(error, railway_train(railway, blocker), "braking",
                             "is too near ahead for brakes that weak");
    }
    return fail_occupied(error, train, "braking",
                         "could no longer stop in the way that it has; slow it first");
}

static bool replace_cars(World *world, Train *train, const TrainChange *change, RailError *error) {
    Railway *railway = &world->railway;
    if (train->motion.speed > 0)
        return fail_occupied(error, train, "cars",
                             "is moving; its cars can change only while it stands");
    Train changed = {.id = train->id,
                     .motion = {.reversed = train->motion.reversed, .head_s = train->motion.head_s},
                     .stock.consist = consist_make(change->cars, change->car_count)};
    Spans front = {0}, body = {0};
    spans_append_way(&front, WAY(&train->route.path), train_tail_s(train), train->motion.head_s);
    bool placed = find_clear_body(railway, &changed, WAY(&front), &body, error);
    ARRAY_FREE(&front);
    consist_free(placed ? &train->stock.consist : &changed.stock.consist);
    if (!placed) return false;
    train->stock.consist = changed.stock.consist;
    railway->longest_train = greater(railway->longest_train, train->stock.consist.length);
    edit_touch(world);
    stand_on(railway, train, body);
    bookings_settle(railway, train);
    return true;
}

bool world_set_train(World *world, TrainId id, const TrainChange *change, RailError *error) {
    Railway *railway = &world->railway;
    Train *train = railway_train(railway, id);
    if (change->cars ? !replace_cars(world, train, change, error)
                     : !can_still_stop(railway, train, change->performance.braking, error)) {
        return false;
    }
    edit_touch(world);
    bool stops_reversing = train->stock.performance.can_reverse && !change->performance.can_reverse;
    train->stock.performance = change->performance;
    if (change->traction) {
        Traction copy = traction_copy(change->traction);
        ARRAY_FREE(&train->stock.traction.force);
        train->stock.traction = copy;
    }
    train->motion.stalled = false;
    train->orders.drive.back &= !stops_reversing;
    path_cut(railway, train, stops_reversing ? train->motion.head_s : INFINITY, UINT32_MAX);
    planner_request(world->planner, train);
    train_refresh_status(railway, world->planner, train);
    edit_note(world, KIND_TRAIN, id);
    return true;
}

void world_set_car_meta(World *world, TrainId id, uint32_t car, const char *meta) {
    edit_touch(world);
    text_replace(&railway_train(&world->railway, id)->stock.consist.cars.items[car].meta,
                 text_new(meta));
    edit_note(world, KIND_TRAIN, id);
}
