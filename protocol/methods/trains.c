/* Making, changing, coupling and removing trains. */
#include "core/base/limits.h"
#include "protocol/methods/methods.h"

#define DEFAULT_SPACING_RATIO 0.7

static const Schema rate_schema = {
    .type = TYPE_NUMBER, .min = MIN_ACCELERATION, .max = MAX_ACCELERATION};

static const Schema car_input_schema = {
    .type = TYPE_OBJECT,
    .name = "CarInput",
    .fields = FIELDS(
        REQUIRED("length", NUMBER(MIN_CAR_LENGTH, MAX_CAR_LENGTH), "Over couplers."),
        OPTIONAL("bogie_spacing", NUMBER(MIN_BOGIE_SPACING, MAX_CAR_LENGTH),
                 "By default 0.7 of the length."),
        OPTIONAL("engine", &boolean_schema, "If no car of a powered train says, the first is one."),
        CAR_FIELDS, DEFAULTED("count", INTEGER(1, MAX_CARS), "1", "Repeats the car."),
        OPTIONAL("meta", &meta_schema, "The game's own data.")),
};

static const Schema cars_schema = {
    .type = TYPE_ARRAY, .item = &car_input_schema, .min = 1, .max = MAX_CARS};

static bool check_force(Arg holder, const char *path, RailError *error) {
    double speed_before = -1;
    uint32_t index = 0;
    ARG_EACH (point, arg_field(holder, "force")) {
        if (point.json->child->valuedouble <= speed_before) {
            rail_describe(error, RAIL_INVALID_PARAMS, "", "the speeds in %s must rise", path);
            return fault_in_item(error, index) || fault_in_field(error, path);
        }
        speed_before = point.json->child->valuedouble;
        index++;
    }
    return true;
}

static bool check_car(Arg car, RailError *error) {
    if (!check_force(car, "force", error)) return false;
    double length = arg_number(car, "length");
    return arg_number(car, "bogie_spacing") <= length ||
           rail_fail(error, RAIL_INVALID_PARAMS, "bogie_spacing",
                     "bogie_spacing must be no more than the car's length, %.10g", length);
}

static bool check_cars(Arg params, RailError *error) {
    double count = 0, points = 0;
    ARG_EACH (car, arg_field(params, "cars")) {
        count += arg_number(car, "count");
        points += arg_number(car, "count") * arg_count(arg_field(car, "force"));
    }
    if (points > MAX_CAR_FORCE_POINTS) {
        return rail_fail(error, RAIL_LIMIT, "cars", "that is %.0f points of force; the limit is %d",
                         points, MAX_CAR_FORCE_POINTS);
    }
    if (count > MAX_CARS) {
        return rail_fail(error, RAIL_LIMIT, "cars", "that is %.0f cars; the limit is %d", count,
                         MAX_CARS);
    }
    return check_items(params, "cars", check_car, error);
}

static bool check_train(Arg params, RailError *error) {
    return check_cars(params, error) &&
           check_force(arg_field(params, "traction"), "traction.force", error);
}

static bool check_add_train(Arg params, RailError *error) {
    if (!check_train(params, error) || !require_one_of(params, WORDS("track", "stop"), error)) {
        return false;
    }
    if (arg_has(params, "stop"))
        return forbid_fields(params, WORDS("at", "reversed", "turnouts"), "with stop", error);
    return require_field(params, "at", "with track", error);
}

/* The cars and traction of a request. */
typedef struct {
    Cars cars;
    Traction traction; /* its mass is 0 if there is none */
} StockArgs;

/* Of a train's `traction`, or of a car. */
static Traction read_traction(Arg arg) {
    if (arg.json == NULL) return (Traction){0};
    Traction traction = {.mass = arg_number(arg, "mass"),
                         .rotating_factor = greater(1, arg_number(arg, "rotating_factor"))};
    const cJSON *term =
        arg_has(arg, "resistance") ? arg_field(arg, "resistance").json->child : NULL;
    for (int i = 0; term; i++, term = term->next) traction.resistance[i] = term->valuedouble;
    ARG_EACH (point, arg_field(arg, "force")) {
        const cJSON *speed = point.json->child;
        ARRAY_PUSH(&traction.force, (ForcePoint){speed->valuedouble, speed->next->valuedouble});
    }
    return traction;
}

static bool has_traction(Arg car) {
    return arg_has(car, "mass") || arg_has(car, "force") || arg_has(car, "resistance") ||
           arg_has(car, "rotating_factor");
}

static void read_cars(Command *command, bool powered, Cars *cars) {
    bool engine_named = false;
    ARG_EACH (item, arg_field(command->params, "cars")) {
        Traction traction = read_traction(item);
        Car car = {.length = arg_number(item, "length"),
                   .bogie_spacing = arg_number(item, "bogie_spacing"),
                   .engine = arg_bool(item, "engine"),
                   .meta = text_new(command_meta(command, item)),
                   .flipped = arg_bool(item, "flipped"),
                   .traction = has_traction(item) ? &traction : NULL};
        if (car.bogie_spacing == 0) car.bogie_spacing = DEFAULT_SPACING_RATIO * car.length;
        engine_named |= arg_has(item, "engine");
        for (int copies = (int)arg_number(item, "count"); copies > 0; copies--)
            ARRAY_PUSH(cars, car_copy(&car));
        text_release(car.meta);
        ARRAY_FREE(&traction.force);
    }
    if (powered && !engine_named && cars->count > 0) cars->items[0].engine = true;
}

static StockArgs read_stock(Command *command, bool powered) {
    StockArgs stock = {.traction = read_traction(arg_field(command->params, "traction"))};
    read_cars(command, powered, &stock.cars);
    return stock;
}

static void stock_args_free(StockArgs *stock) {
    cars_free(&stock->cars);
    ARRAY_FREE(&stock->traction.force);
}

static Performance read_performance(Arg params) {
    return (Performance){arg_number(params, "max_speed"), arg_number(params, "acceleration"),
                         arg_number(params, "braking"), arg_bool(params, "can_reverse")};
}

static bool read_position(Command *command, TrainDef *def) {
    Arg params = command->params;
    def->stop = NO_ID;
    def->nose.direction = read_direction(params);
    if (arg_has(params, "stop")) {
        return command_find(command, params, KIND_STOP, &def->stop) &&
               rights_check_use(command, stops_get(world_stops(command->world), def->stop)->track,
                                "stop");
    }
    return command_find(command, params, KIND_TRACK, &def->nose.track) &&
           rights_check_use(command, def->nose.track, "track") &&
           read_at(params, "at", network_track(world_network(command->world), def->nose.track),
                   RAIL_DOES_NOT_FIT, &def->nose.at, command->error);
}

static void read_turnouts(const Command *command, TurnoutsUnder *turnouts) {
    ARG_EACH (item, arg_field(command->params, "turnouts")) {
        ARRAY_PUSH(turnouts,
                   (TurnoutUnder){NO_ID,
                                  world_find(command->world, KIND_TRACK, arg_string(item, "from")),
                                  world_find(command->world, KIND_TRACK, arg_string(item, "to"))});
    }
}

static bool run_add_train(Command *command) {
    /* Before the label, whose meta lasts only until another is read. */
    StockArgs stock = read_stock(command, arg_bool(command->params, "powered"));
    TrainDef def = {.cars = stock.cars.items,
                    .car_count = stock.cars.count,
                    .performance = read_performance(command->params),
                    .traction = stock.traction.mass > 0 ? &stock.traction : NULL,
                    .either_way = !arg_has(command->params, "direction"),
                    .reversed = arg_bool(command->params, "reversed"),
                    .priority = (int)arg_number(command->params, "priority"),
                    .train_class = arg_string(command->params, "class"),
                    .unpowered = !arg_bool(command->params, "powered")};
    read_turnouts(command, &def.turnouts);
    TrainId added;
    bool ok = command_label(command, &def.label) && command_has_room(command, KIND_TRAIN, 1) &&
              read_position(command, &def) &&
              world_add_train(command->world, &def, &added, command->error) &&
              rights_check_train(command, added) && command_made(command, KIND_TRAIN, added);
    ARRAY_FREE(&def.turnouts);
    stock_args_free(&stock);
    return ok;
}

static Performance changed_performance(Arg params, Performance old) {
    Performance given = read_performance(params);
    return (Performance){arg_has(params, "max_speed") ? given.max_speed : old.max_speed,
                         arg_has(params, "acceleration") ? given.acceleration : old.acceleration,
                         arg_has(params, "braking") ? given.braking : old.braking,
                         arg_has(params, "can_reverse") ? given.can_reverse : old.can_reverse};
}

static bool run_set_train(Command *command) {
    Arg params = command->params;
    TrainId id;
    if (!command_find_own(command, KIND_TRAIN, &id)) return false;
    TrainDefinition old = world_train_definition(command->world, id);
    bool powered = arg_has(params, "powered") ? arg_bool(params, "powered") : old.powered;
    StockArgs stock = read_stock(command, powered);
    TrainChange change = {.performance = changed_performance(params, old.performance),
                          .traction = arg_has(params, "traction") ? &stock.traction : NULL,
                          .cars = stock.cars.items,
                          .car_count = stock.cars.count};
    bool ok =
        world_set_train(command->world, id, &change, command->error) &&
        (!arg_has(params, "cars") || rights_check_train(command, id)) &&
        (powered == old.powered || world_set_powered(command->world, id, powered, command->error));
    stock_args_free(&stock);
    if (!ok) return false;
    if (arg_has(params, "priority"))
        world_set_priority(command->world, id, (int)arg_number(params, "priority"));
    if (arg_has(params, "class")) world_set_class(command->world, id, arg_string(params, "class"));
    return command_return_thing(command, KIND_TRAIN, id);
}

static bool run_remove_train(Command *command) {
    TrainId id;
    if (!rights_find_removable(command, KIND_TRAIN, &id)) return false;
    world_remove_train(command->world, id);
    return true;
}

static bool run_uncouple(Command *command) {
    TrainId id, added;
    Uncoupling how = {.front_cars = (uint32_t)arg_number(command->params, "after_car") + 1,
                      .keeps_rear = read_keeps_rear(command->params),
                      .name = command_new_id(command)};
    return command_find_own(command, KIND_TRAIN, &id) && command_has_room(command, KIND_TRAIN, 1) &&
           world_uncouple(command->world, id, how, &added, command->error) &&
           command_made(command, KIND_TRAIN, added);
}

static bool run_couple(Command *command) {
    TrainId id, other;
    return command_find_own(command, KIND_TRAIN, &id) &&
           command_find_own_as(command, KIND_TRAIN, "other", &other) &&
           world_couple(command->world, id, other, command->error) &&
           command_return_thing(command, KIND_TRAIN, id);
}

enum { MAX_TURNOUTS_GIVEN = 1000 };

static const Schema turnout_input_schema = {
    .type = TYPE_OBJECT,
    .name = "TurnoutInput",
    .fields = FIELDS(
        OPTIONAL("junction", &id_schema, "Ignored, since one that is made again has a new id."),
        REQUIRED("from", &id_schema, "The track that the train came in by."),
        REQUIRED("to", &id_schema, "The track that it left by.")),
};

static const Schema add_train_params = {
    .type = TYPE_OBJECT,
    .base = &label_schema,
    .fields =
        FIELDS(REQUIRED("cars", &cars_schema, "From the nose back."),
               OPTIONAL("track", &id_schema, "The track to put its nose on."),
               OPTIONAL("at", &at_schema, "Where on that track."),
               OPTIONAL("stop", &id_schema, "Or place it as if it had just arrived here."),
               DEFAULTED("direction", &direction_schema, "forward",
                         "The way that it faces. From a depot, the cheaper unless given."),
               OPTIONAL("reversed", &boolean_schema,
                        "The last car leads, and `at` is where its end goes."),
               OPTIONAL("turnouts", LIST(&turnout_input_schema, 0, MAX_TURNOUTS_GIVEN),
                        "Those that it trails back through, as in its state."),
               DEFAULTED("max_speed", &speed_schema, "30", "Metres a second."),
               DEFAULTED("acceleration", &rate_schema, "1", "Metres a second squared."),
               DEFAULTED("braking", &rate_schema, "1", "Metres a second squared."),
               DEFAULTED("can_reverse", &boolean_schema, "true", "It may swap head and tail."),
               DEFAULTED("powered", &boolean_schema, "true",
                         "Without power it is parked until it is coupled."),
               DEFAULTED("priority", &priority_schema, "0", "The higher goes first."),
               NULLABLE("class", &id_schema, "Lets it use track whose `only` lists this."),
               OPTIONAL("traction", &traction_schema, "Its weight and pull.")),
};

static const Schema set_train_params = {
    .type = TYPE_OBJECT,
    .fields = FIELDS(
        THE_TRAIN,
        OPTIONAL("cars", &cars_schema, "Replaces its cars, while it stands. The head stays put."),
        OPTIONAL("max_speed", &speed_schema, "Metres a second."),
        OPTIONAL("acceleration", &rate_schema, "Metres a second squared."),
        OPTIONAL("braking", &rate_schema, "Metres a second squared."),
        OPTIONAL("can_reverse", &boolean_schema, "It may swap head and tail."),
        OPTIONAL("powered", &boolean_schema, "False also drops its orders. It must be standing."),
        NULLABLE("priority", &priority_schema, "The higher goes first; null is 0."),
        NULLABLE("class", &id_schema, "Lets it use track whose `only` lists this; null clears it."),
        NULLABLE("traction", &traction_schema, "Its weight and pull; null drops them.")),
};

const Method train_methods[] = {
    {.name = "add_train",
     .summary = "Put a train on a track or at a stop.",
     .role = ROLE_PLAYER,
     .params = &add_train_params,
     .result = &train_result_schema,
     .check = check_add_train,
     .run = run_add_train,
     .edits = true},
    {.name = "set_train",
     .summary = "Change a train's performance or its cars.",
     .role = ROLE_PLAYER,
     .params = &set_train_params,
     .result = &train_result_schema,
     .check = check_train,
     .run = run_set_train,
     .edits = true},
    {.name = "uncouple",
     .summary = "Make a new train of a standing train's last cars, or its first.",
     .role = ROLE_PLAYER,
     .params = OBJECT(THE_TRAIN,
                      REQUIRED("after_car", INTEGER(0, MAX_CARS - 1),
                               "The index of the last car of the front part."),
                      DEFAULTED("keep", &part_schema, "front", "The part that stays this train."),
                      OPTIONAL("id", &id_schema, "The new train's name. Made up if left out.")),
     .result = &train_result_schema,
     .run = run_uncouple,
     .edits = true},
    {.name = "couple",
     .summary = "Join two standing trains whose ends are at most 1 m apart.",
     .role = ROLE_PLAYER,
     .params = OBJECT(THE_TRAIN, REQUIRED("other", &id_schema,
                                          "The train whose cars it takes, which is then gone.")),
     .result = &train_result_schema,
     .run = run_couple,
     .edits = true},
    {.name = "remove_train",
     .summary = "Take a train off the track, moving or not.",
     .role = ROLE_PLAYER,
     .params = OBJECT(THE_TRAIN),
     .result = &empty_schema,
     .run = run_remove_train,
     .edits = true},
    {0},
};
