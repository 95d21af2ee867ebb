#include "core/base/limits.h"
#include "protocol/json/write.h"
#include "protocol/state/encode.h"
#include "protocol/state/schemas.h"

static void encode_numbers(Buffer *out, const double *numbers, size_t count) {
    json_raw(out, "[");
    for (size_t i = 0; i < count; i++) json_item(out), json_fixed(out, numbers[i], 3);
    json_raw(out, "]");
}

static void encode_force(Buffer *out, const Traction *traction) {
    json_put_raw(out, "force", "[");
    ARRAY_EACH (const ForcePoint, point, &traction->force) {
        json_item(out), encode_numbers(out, (double[]){point->speed, point->newtons}, 2);
    }
    json_raw(out, "]");
}

static void encode_traction(Buffer *out, const Traction *traction) {
    json_put_raw(out, "traction", "{");
    json_put_number(out, "mass", traction->mass);
    json_put_number(out, "rotating_factor", traction->rotating_factor);
    encode_force(out, traction);
    json_key(out, "resistance"), encode_numbers(out, traction->resistance, 3);
    json_raw(out, "}");
}

static void encode_car_traction(Buffer *out, const Traction *traction) {
    const double *drag = traction->resistance;
    if (traction->mass > 0) json_put_number(out, "mass", traction->mass);
    if (traction->rotating_factor != 1)
        json_put_number(out, "rotating_factor", traction->rotating_factor);
    if (traction->force.count > 0) encode_force(out, traction);
    if (drag[0] + drag[1] + drag[2] > 0) json_key(out, "resistance"), encode_numbers(out, drag, 3);
}

static void encode_cars(Buffer *out, const Cars *cars) {
    json_put_raw(out, "cars", "[");
    ARRAY_EACH (const Car, car, cars) {
        json_item(out), json_raw(out, "{");
        json_put_number(out, "length", car->length);
        json_put_number(out, "bogie_spacing", car->bogie_spacing);
        json_put_bool(out, "engine", car->engine);
        if (car->flipped) json_put_bool(out, "flipped", true);
        if (car->traction) encode_car_traction(out, car->traction);
        if (car->meta) json_put_raw(out, "meta", car->meta->chars);
        json_raw(out, "}");
    }
    json_raw(out, "]");
}

static void encode_order(Buffer *out, const Order *order) {
    json_put_string(out, order_words[order->kind], order->target->chars);
    if (order->optional) json_put_bool(out, "optional", true);
    if (order->meta) json_put_raw(out, "meta", order->meta->chars);
    if (order->kind == ORDER_VIA) return;
    if (order->kind != ORDER_COUPLE || order->dwell > 0)
        json_put_number(out, "dwell", order->dwell);
    if (order->front_cars > 0) json_put_integer(out, "uncouple", order->front_cars - 1);
    if (order->keeps_rear) json_put_string(out, "keep", "rear");
    if (order->uncoupled_name) json_put_string(out, "as", order->uncoupled_name->chars);
    if (order->hold) json_put_bool(out, "hold", true);
    if (order->depart_at > 0) json_put_number(out, "depart_at", order->depart_at);
    if (order->depart_every > 0) json_put_number(out, "depart_every", order->depart_every);
    if (order->headway > 0) json_put_number(out, "headway", order->headway);
    if (order->late_tolerance > 0) json_put_number(out, "late_tolerance", order->late_tolerance);
}

static void encode_schedule(Buffer *out, const Schedule *schedule) {
    json_put_raw(out, "schedule", "{\"orders\":[");
    ARRAY_EACH (const Order, order, &schedule->orders) {
        json_item(out), json_raw(out, "{"), encode_order(out, order), json_raw(out, "}");
    }
    json_raw(out, "]");
    json_put_bool(out, "repeat", schedule->repeat);
    json_raw(out, "}");
}

void encode_train_definition(Buffer *out, const World *world, TrainId id) {
    TrainDefinition train = world_train_definition(world, id);
    encode_cars(out, &train.consist->cars);
    json_put_number(out, "length", train.consist->length);
    json_put_number(out, "max_speed", train.performance.max_speed);
    json_put_number(out, "acceleration", train.performance.acceleration);
    json_put_number(out, "braking", train.performance.braking);
    json_put_bool(out, "can_reverse", train.performance.can_reverse);
    if (!train.powered) json_put_bool(out, "powered", false);
    if (train.priority != 0) json_put_number(out, "priority", train.priority);
    if (train.train_class) json_put_string(out, "class", train.train_class->chars);
    if (train.traction) encode_traction(out, train.traction);
    encode_schedule(out, train.schedule);
    encode_label(out, train.thing);
}

static void put_control(Buffer *out, const char *key, double value, bool used, bool over_old) {
    if (used) json_put_number(out, key, value);
    if (!used && over_old) json_put_raw(out, key, "null");
}

static void put_flag(Buffer *out, const char *key, bool set, bool over_old) {
    if (set || over_old) json_put_raw(out, key, set ? "true" : "null");
}

void encode_train_drive(Buffer *out, const World *world, TrainId id, bool over_old) {
    const Drive *drive = world_train_definition(world, id).drive;
    if (drive == NULL) {
        if (over_old) json_put_raw(out, "drive", "null");
        return;
    }
    json_put_raw(out, "drive", "{");
    put_control(out, "speed", drive->speed, !drive->by_throttle, over_old);
    put_control(out, "throttle", drive->throttle, drive->by_throttle, over_old);
    put_control(out, "brake", drive->brake, drive->by_throttle, over_old);
    json_put_string(out, "turn", turn_words[drive->turn]);
    put_flag(out, "couple", drive->couple, over_old);
    put_flag(out, "reversing", drive->back, over_old);
    json_raw(out, "}");
}

void encode_train_status(Buffer *out, const World *world, TrainId id) {
    TrainActivity train = world_train_activity(world, id);
    json_put_integer(out, "order", train.order);
    json_put_string(out, "status", status_words[train.status]);
    json_put_bool(out, "reversed", train.reversed);
    if (train.waiting_for == NULL) return;
    json_put_raw(out, "waiting_for", "[");
    ARRAY_EACH (const TrainId, slot, train.waiting_for) {
        const Thing *other = world_thing(world, KIND_TRAIN, *slot);
        if (other) json_item(out), json_string(out, other->id->chars);
    }
    json_raw(out, "]");
}

void encode_train_standing(Buffer *out, const World *world, TrainId id, bool over_old) {
    TrainActivity train = world_train_activity(world, id);
    if (train.depot) json_put_string(out, "depot", train.depot->chars);
    if (train.why.cause != CAUSE_NONE) encode_why(out, &train.why, over_old);
    if (over_old && train.depot == NULL) json_put_raw(out, "depot", "null");
    if (over_old && train.why.cause == CAUSE_NONE) json_put_raw(out, "why", "null");
}

/* `clear` is NULL for turnouts. */
static void encode_sighted(Buffer *out, const World *world, Kind kind, const Sighted *sighted,
                           const bool *clear) {
    json_put_raw(out, clear ? "signals" : "turnouts", "[");
    for (uint32_t i = 0; i < sighted->count; i++) {
        json_item(out), json_raw(out, "{");
        json_put_string(out, kind_noun(kind), thing_name(world, kind, sighted->ids[i]));
        json_put_number(out, "distance", sighted->distances[i]);
        if (clear) json_put_string(out, "aspect", clear[i] ? "clear" : "stop");
        json_raw(out, "}");
    }
    json_raw(out, "]");
}

/* Every field is always there, so that a patch of it never needs a null. */
void encode_outlook(Buffer *out, const World *world, TrainId id) {
    Outlook outlook = world_outlook(world, id);
    json_put_number(out, "limit", outlook.limit);
    json_put_number(out, "next_limit", outlook.next_limit > 0 ? outlook.next_limit : outlook.limit);
    json_put_number(out, "next_limit_distance", outlook.next_limit_distance);
    json_put_number(out, "authority", outlook.authority);
    encode_sighted(out, world, KIND_SIGNAL, &outlook.signals, outlook.clear);
    encode_sighted(out, world, KIND_JUNCTION, &outlook.turnouts, NULL);
}

void encode_drivers_view(Buffer *out, const World *world, TrainId id) {
    TrainMovement train = world_train_movement(world, id);
    /* The way ahead is read straight from the path, which costs no allocation. */
    json_put_raw(out, "outlook", "{");
    encode_outlook(out, world, id);
    json_put_raw(out, "legs", "[");
    Way way = train.path;
    for (uint32_t i = way_index(way, train.head_s); i < way.count; i++) {
        if (span_end_s(&way.items[i]) - train.head_s < SAME_PLACE) continue;
        Span leg = span_clip(&way.items[i], train.head_s, way_end_s(way));
        encode_leg(out, world, &leg);
    }
    json_raw(out, "]}");
}
