#include "core/snapshot/train_code.h"

#include "core/base/limits.h"
#include "core/base/memory.h"

#define MAX_TRAIN_LENGTH (2 * MAX_CARS * MAX_CAR_LENGTH)

/* Definition */

static void pull_code(Traction *traction, Codec *codec) {
    codec_f64(codec, "rotating factor", &traction->rotating_factor, 1e-3, 1e3);
    for (int i = 0; i < 3; i++)
        codec_f64(codec, "resistance", &traction->resistance[i], -MAX_FORCE, MAX_FORCE);
    CODEC_ARRAY(codec, "force", &traction->force, MAX_FORCE_POINTS);
    ARRAY_EACH (ForcePoint, point, &traction->force) {
        codec_f64(codec, "force speed", &point->speed, 0, 1e6);
        codec_f64(codec, "force", &point->newtons, -MAX_FORCE, MAX_FORCE);
        codec_require(codec, point == traction->force.items || point->speed > point[-1].speed,
                      "force speed");
    }
}

static void traction_code(Traction *traction, Codec *codec) {
    codec_f64(codec, "mass", &traction->mass, 0, MAX_MASS);
    if (traction->mass == 0) return;
    pull_code(traction, codec);
    codec_require(codec, traction->force.count > 0 && traction->mass >= 1e-6, "force");
}

enum { CAR_FLIPPED = 1, CAR_TRACTION };

static void car_code(Car *car, Codec *codec) {
    codec_f64(codec, "car length", &car->length, MIN_CAR_LENGTH, MAX_CAR_LENGTH);
    codec_f64(codec, "bogie spacing", &car->bogie_spacing, MIN_BOGIE_SPACING, car->length);
    codec_bool(codec, "engine", &car->engine);
    codec_text(codec, "car meta", &car->meta, MAX_META_BYTES);
    codec_tagged_flag(codec, CAR_FLIPPED, &car->flipped);
    if (codec_tagged(codec, CAR_TRACTION, car->traction != NULL)) {
        if (car->traction == NULL) car->traction = memory_new(1, sizeof *car->traction);
        double *mass = &car->traction->mass;
        codec_f64(codec, "car mass", mass, 0, MAX_MASS);
        codec_require(codec, *mass == 0 || *mass >= MIN_MASS, "car mass");
        pull_code(car->traction, codec);
    }
    codec_end_record(codec);
}

static void consist_code(Consist *consist, Codec *codec) {
    CODEC_ARRAY(codec, "cars", &consist->cars, MAX_CARS);
    codec_require(codec, consist->cars.count > 0, "cars");
    ARRAY_EACH (Car, car, &consist->cars) car_code(car, codec);
    if (!codec_reading(codec) || codec->fault) return;
    Consist measured = consist_make(consist->cars.items, consist->cars.count);
    consist_free(consist);
    *consist = measured;
}

static void performance_code(Performance *performance, Codec *codec) {
    codec_f64(codec, "max speed", &performance->max_speed, MIN_SPEED, MAX_SPEED);
    codec_f64(codec, "acceleration", &performance->acceleration, MIN_ACCELERATION,
              MAX_ACCELERATION);
    codec_f64(codec, "braking", &performance->braking, MIN_ACCELERATION, MAX_ACCELERATION);
    codec_bool(codec, "can reverse", &performance->can_reverse);
}

enum { STOCK_PRIORITY = 1, STOCK_CLASS, STOCK_UNPOWERED };

void stock_code(Stock *stock, Codec *codec) {
    consist_code(&stock->consist, codec);
    performance_code(&stock->performance, codec);
    traction_code(&stock->traction, codec);
    if (codec_tagged(codec, STOCK_PRIORITY, stock->priority != 0)) {
        uint32_t raised = (uint32_t)(stock->priority + MAX_PRIORITY);
        codec_u32(codec, "priority", &raised, 2 * MAX_PRIORITY);
        if (codec_reading(codec)) stock_set_priority(stock, (int)raised - MAX_PRIORITY);
    }
    if (codec_tagged(codec, STOCK_CLASS, stock->train_class != NULL))
        codec_text(codec, "class", &stock->train_class, MAX_ID_BYTES);
    codec_tagged_flag(codec, STOCK_UNPOWERED, &stock->unpowered);
    codec_end_record(codec);
}

enum {
    ORDER_TAG_OPTIONAL = 1,
    ORDER_TAG_LATE_TOLERANCE,
    ORDER_TAG_META,
    ORDER_TAG_UNCOUPLE,
    ORDER_TAG_KEEPS_REAR
};

static void order_code(Order *order, Codec *codec) {
    CODEC_ENUM(codec, "order kind", &order->kind, ORDER_COUPLE);
    codec_text(codec, "order target", &order->target, MAX_ID_BYTES);
    codec_require(codec, order->target != NULL, "order target");
    if (order->kind != ORDER_VIA) {
        codec_f64(codec, "dwell", &order->dwell, 0, MAX_WAIT);
        codec_bool(codec, "hold", &order->hold);
        codec_f64(codec, "depart at", &order->depart_at, 0, MAX_WAIT);
        codec_f64(codec, "depart every", &order->depart_every, 0, MAX_WAIT);
        codec_f64(codec, "headway", &order->headway, 0, MAX_WAIT);
    }
    codec_tagged_flag(codec, ORDER_TAG_OPTIONAL, &order->optional);
    if (codec_tagged(codec, ORDER_TAG_LATE_TOLERANCE, order->late_tolerance > 0))
        codec_f64(codec, "late tolerance", &order->late_tolerance, 0, MAX_WAIT);
    if (codec_tagged(codec, ORDER_TAG_META, order->meta != NULL))
        codec_text(codec, "order meta", &order->meta, MAX_META_BYTES);
    if (codec_tagged(codec, ORDER_TAG_UNCOUPLE, order->front_cars > 0)) {
        codec_u32(codec, "front cars", &order->front_cars, MAX_CARS);
        codec_text(codec, "uncoupled name", &order->uncoupled_name, MAX_ID_BYTES);
        codec_require(codec, order->uncoupled_name == NULL || order->uncoupled_name->length > 0,
                      "uncoupled name");
    }
    codec_tagged_flag(codec, ORDER_TAG_KEEPS_REAR, &order->keeps_rear);
    codec_end_record(codec);
}

void schedule_code(Schedule *schedule, Codec *codec) {
    CODEC_ARRAY(codec, "orders", &schedule->orders, MAX_ORDERS);
    ARRAY_EACH (Order, order, &schedule->orders) order_code(order, codec);
    codec_bool(codec, "repeat", &schedule->repeat);
}

void train_definition_code(Train *train, Codec *codec) {
    stock_code(&train->stock, codec);
    schedule_code(&train->orders.schedule, codec);
    codec_end_record(codec);
}

Train *train_read_label(Railway *railway, Codec *codec) {
    Thing thing = {0};
    TrainId id = registry_code_thing(&railway->train_registry, codec, &thing, 0, MAX_TRAINS + 1);
    if (id == NO_ID) return NULL;
    railway_make_slot(railway, id);
    Train *train = railway_train(railway, id);
    *train = train_blank(id);
    train->thing = thing;
    return train;
}

/* Position */

static void write_bogies(const Bogie *bogies, uint32_t count, Buffer *output) {
    char *start = buffer_room(output, count * (1 + 2 * sizeof(double))), *next = start;
    for (uint32_t i = 0; i < count; i++) {
        Bogie bogie = bogies[i];
        next = codec_put_u64(codec_put_f64(next, bogie.behind_head), bogie.overrun != 0);
        if (bogie.overrun != 0) next = codec_put_f64(next, bogie.overrun);
    }
    output->length += (size_t)(next - start);
}

static void read_bogies(Motion *motion, uint32_t count, Codec *codec) {
    motion->bogies = memory_new(count, sizeof(Bogie));
    for (Bogie *bogie = motion->bogies; bogie < motion->bogies + count; bogie++) {
        codec_f64(codec, "bogie", &bogie->behind_head, -1, motion->body_length + 1);
        if (codec_read_u64(codec, "bogie overruns", 1))
            codec_f64(codec, "bogie overrun", &bogie->overrun, -MAX_CAR_LENGTH, MAX_CAR_LENGTH);
    }
}

void motion_code(Train *train, Codec *codec) {
    codec_bool(codec, "reversed", &train->motion.reversed);
    distance_code(codec, "head", &train->motion.head_s);
    codec_f64(codec, "speed", &train->motion.speed, 0, MAX_SPEED);
    codec_f64(codec, "last acceleration", &train->motion.last_acceleration,
              -MAX_SPEED * MAX_TICK_RATE, MAX_SPEED * MAX_TICK_RATE);
    codec_f64(codec, "odometer", &train->motion.odometer, 0, MAX_S);
    codec_f64(codec, "body length", &train->motion.body_length, -1, MAX_TRAIN_LENGTH);
    uint32_t count = 2 * train->stock.consist.cars.count;
    if (codec_reading(codec)) {
        read_bogies(&train->motion, count, codec);
    } else {
        write_bogies(train->motion.bogies, count, codec->output);
    }
}

static void cue_code(Cue *cue, Codec *codec) {
    distance_code(codec, "cue", &cue->s);
    CODEC_ENUM(codec, "cue kind", &cue->kind, CUE_REVERSE);
    if (cue->kind == CUE_REVERSE) {
        codec_f64(codec, "retrace", &cue->retrace, -1, MAX_TRAIN_LENGTH);
        cue->stop = NO_ID;
    } else {
        codec_u32(codec, "cue order", &cue->order, MAX_ORDERS);
        codec_u32(codec, "cue stop", &cue->stop, UINT32_MAX);
    }
    codec_end_record(codec);
}

void cues_code(Cues *cues, Codec *codec) {
    CODEC_ARRAY(codec, "cues", cues, UINT32_MAX);
    ARRAY_EACH (Cue, cue, cues) cue_code(cue, codec);
}

void path_code(Train *train, Codec *codec) {
    spans_code(&train->route.path, codec);
    cues_code(&train->route.cues, codec);
}

enum {
    PROGRESS_TURN = 1,
    PROGRESS_AT_ORDER,
    PROGRESS_BRANCH,
    PROGRESS_DEPOT,
    PROGRESS_COUPLE,
    PROGRESS_THROTTLE
};

static void tagged_progress_code(Orders *orders, Codec *codec) {
    if (codec_tagged(codec, PROGRESS_TURN, true)) {
        codec_u64(codec, "arrived tick", &orders->arrived_tick, MAX_COUNTER);
        codec_u64(codec, "queued tick", &orders->queued_tick, 2 * MAX_COUNTER);
        CODEC_ENUM(codec, "cause of a dwell", &orders->ready_cause, CAUSE_HEADWAY);
    }
    if (codec_tagged(codec, PROGRESS_AT_ORDER, orders->at_order != NO_ORDER))
        codec_u32(codec, "order served", &orders->at_order, MAX_ORDERS - 1);
    if (codec_tagged(codec, PROGRESS_BRANCH, orders->branch != NO_ORDER))
        codec_u32(codec, "branch", &orders->branch, MAX_ORDERS - 1);
    if (codec_tagged(codec, PROGRESS_DEPOT, orders->depot != NO_ID)) {
        uint32_t way = (uint32_t)(orders->exit_direction - BACKWARD);
        codec_u32(codec, "depot", &orders->depot, 2 * MAX_STOPS);
        codec_u32(codec, "way out", &way, FORWARD - BACKWARD);
        if (codec_reading(codec)) orders->exit_direction = (int)way + BACKWARD;
    }
    codec_tagged_flag(codec, PROGRESS_COUPLE, &orders->drive.couple);
    codec_tagged_flag(codec, PROGRESS_THROTTLE, &orders->drive.by_throttle);
    if (orders->drive.by_throttle) {
        codec_f64(codec, "throttle", &orders->drive.throttle, 0, 1);
        codec_f64(codec, "brake", &orders->drive.brake, 0, 1);
    }
}

static void progress_code(Orders *orders, Codec *codec) {
    CODEC_ENUM(codec, "control", &orders->control, CONTROL_DRIVER);
    codec_u32(codec, "order", &orders->current, MAX_ORDERS);
    CODEC_ENUM(codec, "call", &orders->call, CALL_SETTLED);
    codec_u64(codec, "ready tick", &orders->ready_tick, 2 * MAX_COUNTER);
    codec_u32(codec, "served in place", &orders->served_in_place, MAX_ORDERS + 1);
    codec_text(codec, "at stop", &orders->at_stop, MAX_ID_BYTES);
    codec_f64(codec, "drive speed", &orders->drive.speed, 0, MAX_SPEED);
    CODEC_ENUM(codec, "drive turn", &orders->drive.turn, TURN_RANDOM);
    codec_bool(codec, "drive back", &orders->drive.back);
    tagged_progress_code(orders, codec);
    codec_end_record(codec);
}

static void place_code(Train *train, Codec *codec) {
    motion_code(train, codec);
    path_code(train, codec);
    double braking_s = codec_reading(codec) ? 0 : train_braking_s(train);
    distance_code(codec, "braking point", &braking_s);
    if (codec_reading(codec)) train->traffic.claim_s = braking_s;
}

enum { POSITION_ON_SIGHT = 1 };

void train_position_code(Train *train, Codec *codec) {
    progress_code(&train->orders, codec);
    bool on_track = train->route.path.count > 0;
    codec_bool(codec, "on the track", &on_track);
    if (on_track) {
        place_code(train, codec);
    } else {
        if (codec_reading(codec))
            train->motion.bogies = memory_new(2 * train->stock.consist.cars.count, sizeof(Bogie));
        codec_bool(codec, "reversed", &train->motion.reversed);
        codec_f64(codec, "odometer", &train->motion.odometer, 0, MAX_S);
    }
    /* Each was reported by an event, which must not come again. */
    codec_bool(codec, "stalled", &train->motion.stalled);
    codec_bool(codec, "unreachable", &train->route.unreachable);
    codec_tagged_flag(codec, POSITION_ON_SIGHT, &train->motion.on_sight);
    codec_end_record(codec);
}
