#include "protocol/delta/forecast.h"

#include "protocol/json/write.h"

/* Metres by which a client may be wrong about the head before it is told again. */
#define DRIFT_ALLOWED 0.02
/* A path is sent for this long at full speed, within the distance, and renewed this early. */
#define PATH_SECONDS 40.0
#define PATH_METRES 2000.0
#define RENEWAL_SECONDS 2.0
#define HAIR 0.001

static double tick_seconds(const World *world) {
    return 1.0 / world_tick_rate(world);
}

static double reckoned_odometer(const Law *law, double seconds) {
    double u = lesser(seconds, law->duration);
    double speed = greater(0, law->speed + u * (law->acceleration + u * law->jerk / 2));
    return law->odometer + u * (law->speed + u * (law->acceleration / 2 + u * law->jerk / 6)) +
           speed * (seconds - u);
}

/* Traction changes a train's acceleration smoothly. A jump, as when it starts to brake, is no
 * trend, so a jerk is believed only when two ticks in a row agree on it. */
static void watch_jerk(Forecast *forecast, const World *world, const TrainMovement *train) {
    if (world_tick(world) == forecast->seen_tick) return;
    double jerk = (train->acceleration - forecast->seen_acceleration) * world_tick_rate(world);
    bool steady = world_tick(world) == forecast->seen_tick + 1 &&
                  fabs(jerk - forecast->seen_jerk) < 0.1 * fabs(jerk);
    forecast->steady_jerk = steady ? jerk : 0;
    forecast->seen_tick = world_tick(world);
    forecast->seen_acceleration = train->acceleration;
    forecast->seen_jerk = jerk;
}

bool forecast_law_holds(Forecast *forecast, const World *world, const TrainMovement *train) {
    const Law *law = &forecast->law;
    watch_jerk(forecast, world, train);
    if (train->speed == 0 && (law->speed != 0 || law->acceleration != 0)) return false;
    double seconds = (double)(world_tick(world) - law->tick) * tick_seconds(world);
    double drift = fabs(reckoned_odometer(law, seconds) - train->odometer);
    if (train->speed == 0) return drift <= HAIR;
    /* Clients draw between ticks, so the law must also look good for the coming one. */
    double tick = tick_seconds(world);
    double coming = train->odometer + tick * (train->speed + tick * train->acceleration / 2);
    return greater(drift, fabs(reckoned_odometer(law, seconds + tick) - coming)) <= DRIFT_ALLOWED;
}

static double rounded(double value, double scale) {
    return round(value * scale) / scale;
}

/* Seconds until the speed has changed by `gain`, or else until the acceleration dies away. */
static double time_to_gain(double gain, double acceleration, double jerk) {
    double square = acceleration * acceleration + 2 * jerk * gain;
    if (square < 0) return -acceleration / jerk;
    return 2 * gain / (acceleration + copysign(sqrt(square), acceleration));
}

void forecast_renew_law(Forecast *forecast, const World *world, const TrainMovement *train) {
    Law *law = &forecast->law;
    *law = (Law){.tick = world_tick(world),
                 .odometer = rounded(train->odometer, 1e3),
                 .speed = rounded(train->speed, 1e5)};
    double jerk = forecast->steady_jerk;
    /* The last tick's acceleration is that of half a tick ago. */
    double acceleration = rounded(train->acceleration + jerk * tick_seconds(world) / 2, 1e5);
    double top = train->top_speed;
    double goal = acceleration > 0 || top < train->speed - HAIR ? top : 0;
    if (train->speed == 0 || (goal - train->speed) * acceleration <= 0) return;
    law->acceleration = acceleration;
    law->jerk = rounded(jerk, 1e6);
    law->duration = rounded(time_to_gain(goal - train->speed, acceleration, law->jerk), 1e4);
}

void encode_law(Buffer *out, const Law *law) {
    const double terms[] = {law->odometer, law->speed, law->acceleration, law->jerk, law->duration};
    json_put_raw(out, "law", "[");
    json_integer(out, law->tick);
    for (size_t i = 0; i < COUNT_OF(terms); i++) json_item(out), json_fixed(out, terms[i], 6);
    json_raw(out, "]");
}

static bool passes_waymarks(const Forecast *forecast, const Network *network,
                            const TrainMovement *train) {
    Way way = train->path;
    ARRAY_EACH (const Waymark, mark, &forecast->waymarks) {
        if (mark->s < train->tail_s) continue;
        if (mark->s > way_end_s(way)) return false;
        Place place = way_place(way, mark->s);
        if (network_track(network, place.track)->thing.serial != mark->track_serial ||
            fabs(place.at - mark->at) > HAIR) {
            return false;
        }
    }
    return true;
}

bool forecast_path_holds(const Forecast *forecast, const World *world, TrainId id,
                         const TrainMovement *train, bool replanned) {
    double left = forecast->end_s - train->head_s;
    if (left < -HAIR || train->reversed != forecast->reversed ||
        fabs(train->head_s - train->odometer - forecast->odometer_lag) > HAIR) {
        return false;
    }
    if (replanned && !passes_waymarks(forecast, world_network(world), train)) return false;
    /* A path that grows by a little each tick is sent only when that at least doubles it. */
    return left > RENEWAL_SECONDS * train->speed + HAIR ||
           world_train_run_end_s(world, id) - forecast->end_s <= left + HAIR;
}

void forecast_renew_path(Forecast *forecast, const World *world, TrainId id,
                         const TrainMovement *train) {
    TrainDefinition definition = world_train_definition(world, id);
    double horizon = greater(lesser(PATH_SECONDS * definition.performance.max_speed, PATH_METRES),
                             4 * definition.consist->length);
    forecast->end_s =
        greater(train->head_s, lesser(world_train_run_end_s(world, id), train->head_s + horizon));
    forecast->odometer_lag = train->head_s - train->odometer;
    forecast->reversed = train->reversed;
    forecast->waymarks.count = 0;
    ARRAY_EACH (const Span, span, &train->path) {
        double s = lesser(span_end_s(span), forecast->end_s) - HAIR;
        if (span->start_s >= forecast->end_s) break;
        if (s <= span->start_s) continue;
        uint64_t serial = network_track(world_network(world), span->track)->thing.serial;
        ARRAY_PUSH(&forecast->waymarks, (Waymark){s, span_at(span, s), serial});
    }
}

void forecast_free(Forecast *forecast) {
    ARRAY_FREE(&forecast->waymarks);
    *forecast = (Forecast){0};
}
