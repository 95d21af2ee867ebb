#include "protocol/delta/forecast.h"

#include "protocol/json/write.h"

/* Metres by which a client may be wrong about the head before it is told again. */
#define DRIFT_ALLOWED 0.02
/* A path is sent for this long at full speed, within the distance, and renewed this early. */
#define PATH_SECONDS 40.0
#define PATH_METRES 2000.0
#define RENEWAL_SECONDS 2.0
#define HAIR 0.001

static double reckoned_odometer(const Law *law, double seconds) {
    double u = lesser(seconds, law->duration);
    double speed = greater(0, law->speed + u * (law->acceleration + u * law->jerk / 2));
    return law->odometer + u * (law->speed + u * (law->acceleration / 2 + u * law->jerk / 6)) +
           speed * (seconds - u);
}

/* Traction changes a train's acceleration smoothly. A jump, as when it starts to brake, is no
 * trend, so a jerk is believed only when two ticks in a row agree on it. */
static void watch_jerk(Forecast *forecast, const Railway *railway, const Train *train) {
    if (railway->tick == forecast->seen_tick) return;
    double jerk =
        (train->motion.last_acceleration - forecast->seen_acceleration) * railway->tick_rate;
    bool steady = railway->tick == forecast->seen_tick + 1 &&
                  fabs(jerk - forecast->seen_jerk) < 0.1 * fabs(jerk);
    forecast->steady_jerk = steady ? jerk : 0;
    forecast->seen_tick = railway->tick;
    forecast->seen_acceleration = train->motion.last_acceleration;
    forecast->seen_jerk = jerk;
}

bool forecast_law_holds(Forecast *forecast, const Railway *railway, const Train *train) {
    const Law *law = &forecast->law;
    watch_jerk(forecast, railway, train);
    if (train->motion.speed == 0 && (law->speed != 0 || law->acceleration != 0)) return false;
    double seconds = (double)(railway->tick - law->tick) * railway->tick_seconds;
    double drift = fabs(reckoned_odometer(law, seconds) - train->motion.odometer);
    if (train->motion.speed == 0) return drift <= HAIR;
    /* Clients draw between ticks, so the law must also look good for the coming one. */
    double tick = railway->tick_seconds;
    double coming = train->motion.odometer +
                    tick * (train->motion.speed + tick * train->motion.last_acceleration / 2);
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

void forecast_renew_law(Forecast *forecast, const Railway *railway, const Train *train) {
    Law *law = &forecast->law;
    *law = (Law){.tick = railway->tick,
                 .odometer = rounded(train->motion.odometer, 1e3),
                 .speed = rounded(train->motion.speed, 1e5)};
    double jerk = forecast->steady_jerk;
    /* The last tick's acceleration is that of half a tick ago. */
    double acceleration =
        rounded(train->motion.last_acceleration + jerk * railway->tick_seconds / 2, 1e5);
    double top = lesser(train->ahead.ceiling, train->stock.performance.max_speed);
    if (train_is_driven(train)) top = lesser(top, train->orders.drive.speed);
    double goal = acceleration > 0 || top < train->motion.speed - HAIR ? top : 0;
    if (train->motion.speed == 0 || (goal - train->motion.speed) * acceleration <= 0) return;
    law->acceleration = acceleration;
    law->jerk = rounded(jerk, 1e6);
    law->duration = rounded(time_to_gain(goal - train->motion.speed, acceleration, law->jerk), 1e4);
}

void encode_law(Buffer *out, const Law *law) {
    const double terms[] = {law->odometer, law->speed, law->acceleration, law->jerk, law->duration};
    json_put_raw(out, "law", "[");
    json_integer(out, law->tick);
    for (size_t i = 0; i < COUNT_OF(terms); i++) json_item(out), json_fixed(out, terms[i], 6);
    json_raw(out, "]");
}

/* How far the head can go on the odometer's present scale: to a reversal, or the path's end. */
static double open_end_s(const Train *train) {
    ARRAY_EACH (const Cue, cue, &train->route.cues) {
        if (cue->kind == CUE_REVERSE && cue->s >= train->motion.head_s - SAME_PLACE) return cue->s;
    }
    return way_end_s(WAY(&train->route.path));
}

static bool passes_waymarks(const Forecast *forecast, const Network *network, const Train *train) {
    Way way = WAY(&train->route.path);
    ARRAY_EACH (const Waymark, mark, &forecast->waymarks) {
        if (mark->s < train_tail_s(train)) continue;
        if (mark->s > way_end_s(way)) return false;
        Place place = way_place(way, mark->s);
        if (network_track(network, place.track)->thing.serial != mark->track_serial ||
            fabs(place.at - mark->at) > HAIR) {
            return false;
        }
    }
    return true;
}

bool forecast_path_holds(const Forecast *forecast, const Railway *railway, const Train *train,
                         bool replanned) {
    double left = forecast->end_s - train->motion.head_s;
    if (left < -HAIR || train->motion.reversed != forecast->reversed ||
        fabs(train->motion.head_s - train->motion.odometer - forecast->odometer_lag) > HAIR) {
        return false;
    }
    if (replanned && !passes_waymarks(forecast, &railway->network, train)) return false;
    /* A path that grows by a little each tick is sent only when that at least doubles it. */
    return left > RENEWAL_SECONDS * train->motion.speed + HAIR ||
           open_end_s(train) - forecast->end_s <= left + HAIR;
}

void forecast_renew_path(Forecast *forecast, const Railway *railway, const Train *train) {
    double horizon = greater(lesser(PATH_SECONDS * train->stock.performance.max_speed, PATH_METRES),
                             4 * train->stock.consist.length);
    forecast->end_s =
        greater(train->motion.head_s, lesser(open_end_s(train), train->motion.head_s + horizon));
    forecast->odometer_lag = train->motion.head_s - train->motion.odometer;
    forecast->reversed = train->motion.reversed;
    forecast->waymarks.count = 0;
    ARRAY_EACH (const Span, span, &train->route.path) {
        double s = lesser(span_end_s(span), forecast->end_s) - HAIR;
        if (span->start_s >= forecast->end_s) break;
        if (s <= span->start_s) continue;
        uint64_t serial = network_track(&railway->network, span->track)->thing.serial;
        ARRAY_PUSH(&forecast->waymarks, (Waymark){s, span_at(span, s), serial});
    }
}

void forecast_free(Forecast *forecast) {
    ARRAY_FREE(&forecast->waymarks);
    *forecast = (Forecast){0};
}
