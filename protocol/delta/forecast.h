/* What `motion` subscribers have been told of a train: a law of motion and a stretch of path. The
 * publisher reckons as they do, and tells them again only when they would go wrong. The format is
 * in docs/motion.md. */
#pragma once

#include "core/read.h"

/* Rounded as it is sent. */
typedef struct {
    uint64_t tick;
    double odometer, speed, acceleration, jerk, duration;
} Law;

/* A place near the end of one span of the path that was sent. */
typedef struct {
    double s, at;
    uint64_t track_serial;
} Waymark;

/* A zeroed one is ready for forecast_renew_law and forecast_renew_path. */
typedef struct {
    Law law;
    double end_s;        /* of the path that was sent */
    double odometer_lag; /* head_s less the odometer, which only a reversal changes */
    bool reversed;
    /* The last tick seen, for estimating the jerk. */
    uint64_t seen_tick;
    double seen_acceleration, seen_jerk, steady_jerk;
    ARRAY(Waymark) waymarks;
} Forecast;

/* Call whenever the train has moved. */
bool forecast_law_holds(Forecast *forecast, const World *world, const TrainMovement *train);
void forecast_renew_law(Forecast *forecast, const World *world, const TrainMovement *train);

/* `replanned` says that the train's spans or cues may have changed since the last call. */
bool forecast_path_holds(const Forecast *forecast, const World *world, TrainId id,
                         const TrainMovement *train, bool replanned);
void forecast_renew_path(Forecast *forecast, const World *world, TrainId id,
                         const TrainMovement *train);

void forecast_free(Forecast *forecast);

/* The members `law` and `path`. */
void encode_law(Buffer *out, const Law *law);
void encode_path(Buffer *out, const Forecast *forecast, const Network *network,
                 const TrainMovement *train);
