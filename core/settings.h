/* What an admin chooses for a whole world. */
#pragma once

typedef enum { ROUTE_BY_UNSET, ROUTE_BY_DISTANCE, ROUTE_BY_TIME } RouteBy;

/* A setting that is shown only once it has been set has this value until then. */
#define UNSET (-1.0)
#define DEFAULT_WRONG_WAY_PENALTY 1.0
#define DEFAULT_DELAYED_AFTER 600.0

static inline double setting_or(double setting, double fallback) {
    return setting == UNSET ? fallback : setting;
}

typedef struct {
    double reversal_penalty, push_penalty;
    double clearance, headroom;
    double lateral_acceleration; /* limits speed on curves; 0 for no limit */
    RouteBy route_by;
    double wrong_way_penalty, delayed_after; /* may be UNSET */
} Settings;
