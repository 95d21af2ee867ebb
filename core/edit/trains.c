#include "core/edit/trains.h"

#include "core/base/assert.h"
#include "core/base/limits.h"
#include "core/base/memory.h"
#include "core/dispatch/status.h"
#include "core/edit/repair.h"
#include "core/route/placement.h"
#include "core/route/rules.h"
#include "core/state/orders.h"
#include "core/state/route.h"
#include "core/traffic/bookings.h"
#include "core/traffic/claims.h"
#include "core/train/bogies.h"
#include "core/train/motion.h"

/* Far below what the state shows. */
#define TOEHOLD (4 * SAME_PLACE)

/* Finds clear rails for a train that has come along `front`. It stands on them already from
 * `old_tail_s` on, perhaps touching others. */
static bool find_clear_body(Railway *railway, const Train *train, Way front, double old_tail_s,
                            Spans *body, RailError *error) {
    if (!place_body(&railway->network, &train->stock.consist, train->motion.reversed, front,
                    train->motion.head_s, &railway->network.effort, body, error)) {
        return false;
    }
    ReservationQuery committed = {.layer = LAYER_COMMITTED, .self = train->id, .body = true};
    Contact contact =
        reservations_nearest(railway, committed, WAY(body), -INFINITY, old_tail_s - 2 * SAME_PLACE);
    if (contact.train == NO_ID) return true;
    ARRAY_FREE(body);
    return fail_occupied(error, railway_train(railway, contact.train), "",
                         "stands too near there, or cannot stop short of it");
}

/* A follow-up for a train that has been put somewhere, which others may now want to go round. */
static void announce_parked(World *world, Train *train) {
    if (train_is_parked(train)) planner_reconsider(world->planner, &world->railway, false);
}

static void make_room_for_bogies(Train *train) {
    train->motion.bogies =
        memory_resize(train->motion.bogies, 2 * train->stock.consist.cars.count, sizeof(Bogie));
}

/* To add up the force of its cars, or to copy it. */
static void charge_for_stock(World *world, const Stock *stock) {
    const Cars *cars = &stock->consist.cars;
    int64_t points = cars_force_points(cars->items, cars->count);
    int64_t pulling = points < cars->count ? points : cars->count;
    effort_spend(world_effort(world), points + pulling * stock->traction.force.count / 8);
}

void edit_restock_train(World *world, Train *train, Stock stock) {
    charge_for_stock(world, &stock);
    stock_free(&train->stock);
    train->stock = stock;
    make_room_for_bogies(train);
}

void edit_store_train(World *world, Train *train, StopId depot, Direction direction) {
    route_start(&world->railway, train, (Spans){0});
    orders_store(&world->railway, train, depot, direction);
    train_update_status(&world->railway, train);
}

void edit_stand_train(World *world, Train *train, Spans body) {
    Railway *railway = &world->railway;
    route_start(railway, train, body);
    motion_set_on_sight(&train->motion, false);
    train_place_bogies(train, &railway->network);
    bookings_clear(train);
    reservations_renew(railway, train);
    train_review(railway, train);
    ARRAY_PUSH(&world->edits->unsettled, train->id);
    edit_on_commit(world, train->id, announce_parked);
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
    trace_front(&railway->network, nose_span(&railway->network, def->nose, stock), &def->turnouts,
                MOST_STRETCH * stock->consist.length, front);
    return true;
}

static bool fits_depot(Railway *railway, const Consist *consist, StopId depot, Direction direction,
                       RailError *error) {
    Starts starts = {0};
    bool fits = place_at_stop(&railway->network, consist, stops_get(&railway->stops, depot),
                              direction, &railway->network.effort, &starts, error);
    starts_free(&starts);
    return fits;
}

static bool begins_in_depot(const Railway *railway, const TrainDef *def) {
    return def->stop != NO_ID && stops_get(&railway->stops, def->stop)->depot;
}

static Direction exit_direction(const TrainDef *def) {
    return def->either_way ? 0 : def->nose.direction;
}

bool trains_have_room(const Railway *railway, RailError *error) {
    return registry_check_room(&railway->train_registry, MAX_TRAINS + 1, error);
}

Train *edit_add_train(World *world, Label label, Train made) {
    Railway *railway = &world->railway;
    RailError error;
    made.id = registry_add(&railway->train_registry, label, &made.thing, &error);
    ASSERT(made.id != NO_ID);
    charge_for_stock(world, &made.stock);
    railway_make_slot(railway, made.id);
    Train *train = railway_train(railway, made.id);
    *train = made;
    make_room_for_bogies(train);
    railway->parked_count++;
    edit_added(world, KIND_TRAIN, made.id);
    return train;
}

static bool place_new_train(Railway *railway, const TrainDef *def, const Train *train, Spans *body,
                            RailError *error) {
    if (!registry_check_name(&railway->train_registry, def->label.id, error) ||
        !trains_have_room(railway, error))
        return false;
    if (begins_in_depot(railway, def))
        return fits_depot(railway, &train->stock.consist, def->stop, exit_direction(def), error);
    Spans front = {0};
    bool placed = front_of(railway, def, &train->stock, &front, error) &&
                  find_clear_body(railway, train, WAY(&front), INFINITY, body, error);
    ARRAY_FREE(&front);
    return placed;
}

static bool make_stock(const TrainDef *def, Stock *stock, RailError *error) {
    if (!stock_replace_cars(stock, def->cars, def->car_count, error)) return false;
    stock_set_performance(stock, def->performance);
    stock_set_traction(stock, def->traction);
    stock_set_powered(stock, !def->unpowered);
    stock_set_priority(stock, def->priority);
    stock_set_class(stock, def->train_class);
    return true;
}

bool world_add_train(World *world, const TrainDef *def, TrainId *added, RailError *error) {
    Railway *railway = &world->railway;
    Train made = train_blank(NO_ID);
    made.motion.reversed = def->reversed;
    Spans body = {0};
    edit_begin(world);
    if (!make_stock(def, &made.stock, error) ||
        !place_new_train(railway, def, &made, &body, error)) {
        train_free(&made);
        return edit_abandon(world);
    }
    if (def->stop != NO_ID) orders_start_at(&made, stops_get(&railway->stops, def->stop));
    Train *train = edit_add_train(world, def->label, made);
    *added = train->id;
    if (begins_in_depot(railway, def)) {
        edit_store_train(world, train, def->stop, exit_direction(def));
    } else {
        edit_stand_train(world, train, body);
    }
    return edit_finish(world);
}

void edit_remove_train(World *world, TrainId id, bool reported) {
    Train *train = edit_train(world, id);
    if (reported) edit_report(world, EVENT_REMOVED, train, NULL);
    ARRAY_PUSH(&world->edits->removed_trains,
               (RemovedTrain){id, text_share(train->thing.id), train_is_parked(train)});
    railway_discard_train(&world->railway, train);
    edit_note(world, KIND_TRAIN, id);
}

void world_remove_train(World *world, TrainId id) {
    edit_begin(world);
    edit_remove_train(world, id, true);
    edit_finish(world);
}

/* Books the path as far as `s`, if that is before its next halt and no other train has booked any.
 */
static void book_if_free(World *world, Train *train, double s) {
    Railway *railway = &world->railway;
    Way path = WAY(&train->route.path);
    if (s <= train->traffic.booked_s || s > lesser(train->ahead.halt_s, way_end_s(path))) return;
    ReservationQuery booked = {.layer = LAYER_BOOKED, .self = train->id};
    if (reservations_nearest(railway, booked, path, train->traffic.booked_s, s).train != NO_ID)
        return;
    bookings_add(railway, train, booking_at_once(train, s, s - train->motion.body_length));
    ARRAY_PUSH(&world->edits->unsettled, train->id);
}

/* With weaker brakes a moving train needs a longer claim at once. */
static bool can_still_stop(World *world, Train *train, double braking, RailError *error) {
    Railway *railway = &world->railway;
    if (braking >= train->stock.performance.braking || train->motion.speed == 0) return true;
    /* Earlier in this transaction, its claim may have lost track or gained a train. */
    repair_path(world, train->id, NULL);
    double speed = train->motion.speed, old_s = train->traffic.claim_s;
    double needed_s = train->motion.head_s + speed * speed / (2 * braking);
    ReservationQuery committed = {.layer = LAYER_COMMITTED, .self = train->id};
    Contact newcomer = reservations_nearest(railway, committed, WAY(&train->route.path),
                                            train_braking_s(train), lesser(needed_s, old_s));
    TrainId blocker = newcomer.train;
    BookingsMark mark = bookings_mark(train);
    if (blocker == NO_ID) {
        book_if_free(world, train, needed_s);
        if (needed_s > old_s) blocker = claim_extend(railway, train, needed_s).train;
        if (train->traffic.claim_s >= needed_s) return true;
    }
    bookings_withdraw(railway, train, mark);
    if (blocker != NO_ID) {
        return fail_occupied(error, railway_train(railway, blocker), "braking",
                             "is too near ahead for brakes that weak");
    }
    return fail_occupied(error, train, "braking",
                         "could no longer stop in the way that it has; slow it first");
}

/* The head stays where it is. */
static bool find_room_for_cars(Railway *railway, const Train *train, const Stock *stock,
                               Spans *body, RailError *error) {
    if (train_is_stored(train))
        return fits_depot(railway, &stock->consist, train->orders.depot,
                          train->orders.exit_direction, error);
    if (train->motion.speed > 0)
        return fail_occupied(error, train, "cars",
                             "is moving; its cars can change only while it stands");
    Train changed = {.id = train->id, .motion = train->motion, .stock = *stock};
    Spans front = train_rails_between(train, train_tail_s(train), train->motion.head_s);
    bool placed = find_clear_body(railway, &changed, WAY(&front), train_tail_s(train), body, error);
    ARRAY_FREE(&front);
    return placed;
}

static bool replace_cars(World *world, Train *train, const TrainChange *change, RailError *error) {
    Stock stock = stock_copy(&train->stock);
    Spans body = {0};
    if (!stock_replace_cars(&stock, change->cars, change->car_count, error) ||
        !find_room_for_cars(&world->railway, train, &stock, &body, error)) {
        stock_free(&stock);
        return false;
    }
    edit_restock_train(world, train, stock);
    if (!train_is_stored(train)) edit_stand_train(world, train, body);
    return true;
}

bool world_set_train(World *world, TrainId id, const TrainChange *change, RailError *error) {
    if (change->traction && !change->cars &&
        stock_sums_traction(&railway_train(&world->railway, id)->stock))
        return rail_fail(error, RAIL_INVALID_PARAMS, "traction",
                         "this train's traction is the sum of its cars'; change its cars instead");
    edit_begin(world);
    Train *train = edit_train(world, id);
    if (change->cars ? !replace_cars(world, train, change, error)
                     : !can_still_stop(world, train, change->performance.braking, error)) {
        return edit_abandon(world);
    }
    bool stops_reversing = train->stock.performance.can_reverse && !change->performance.can_reverse;
    stock_set_performance(&train->stock, change->performance);
    if (change->traction) stock_set_traction(&train->stock, change->traction);
    motion_set_stalled(&train->motion, false);
    if (stops_reversing) orders_set_reversing(&train->orders, false);
    repair_trim_path(world, train, stops_reversing ? train->motion.head_s : INFINITY, UINT32_MAX);
    edit_on_commit(world, id, repair_replan);
    edit_note(world, KIND_TRAIN, id);
    return edit_finish(world);
}

bool world_set_powered(World *world, TrainId id, bool powered, RailError *error) {
    const Train *found = railway_train(&world->railway, id);
    if (!powered && found->motion.speed > 0)
        return fail_occupied(error, found, "powered", "is moving; stop it first");
    edit_begin(world);
    if (!powered) world_set_schedule(world, id, &(ScheduleDef){0}, error);
    stock_set_powered(&edit_train(world, id)->stock, powered);
    edit_note(world, KIND_TRAIN, id);
    return edit_finish(world);
}

void world_set_priority(World *world, TrainId id, int priority) {
    edit_begin(world);
    stock_set_priority(&edit_train(world, id)->stock, priority);
    edit_note(world, KIND_TRAIN, id);
    edit_finish(world);
}

void world_set_class(World *world, TrainId id, const char *name) {
    edit_begin(world);
    Train *train = edit_train(world, id);
    stock_set_class(&train->stock, name);
    repair_path(world, id, NULL);
    repair_trim_path(world, train, INFINITY, UINT32_MAX);
    edit_on_commit(world, id, repair_replan);
    edit_note(world, KIND_TRAIN, id);
    edit_finish(world);
}

void world_set_car_meta(World *world, TrainId id, uint32_t car, const char *meta) {
    edit_begin(world);
    stock_set_car_meta(&edit_train(world, id)->stock, car, meta);
    edit_note(world, KIND_TRAIN, id);
    edit_finish(world);
}
