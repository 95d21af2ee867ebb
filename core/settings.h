/* What an admin chooses for a whole world. */
#pragma once

#include <stdbool.h>

typedef enum { ROUTE_BY_UNSET, ROUTE_BY_DISTANCE, ROUTE_BY_TIME } RouteBy;

typedef enum { ACCESS_UNSET, ACCESS_OPEN, ACCESS_OWNER } Access;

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
    Access access;
    double wrong_way_penalty, delayed_after; /* may be UNSET */
} Settings;

static inline bool settings_equal(const Settings *a, const Settings *b) {
    return a->reversal_penalty == b->reversal_penalty && a->push_penalty == b->push_penalty &&
           a->clearance == b->clearance && a->headroom == b->headroom &&
           a->lateral_acceleration == b->lateral_acceleration && a->route_by == b->route_by &&
           a->access == b->access && a->wrong_way_penalty == b->wrong_way_penalty &&
           a->delayed_after == b->delayed_after;
}
