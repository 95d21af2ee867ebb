#include "core/route/timing.h"

#include "core/train/ahead.h"

/* With traction, acceleration is taken to be even for this far, or for this share of a long run. */
#define SHORTEST_STEP 2.0
#define MOST_STEPS 20000
/* A train that would stall is taken to keep this speed. */
#define CRAWL_SPEED 0.1

/* A stretch over which the head may go no faster than `limit`. */
typedef struct {
    double from_s, to_s, limit;
    double exit_speed; /* the most from which it can still brake for all that follows */
} Section;

typedef ARRAY(Section) Sections;

/* From one stand to the next. */
typedef struct {
    const Runner *runner;
    Way way;
    double from_s, to_s;
    Sections limits; /* they may overlap */
    Sections sections;
} Run;

/* A limit holds until the tail has left it. */
static void note_limit(void *context, double from_s, double to_s, double limit) {
    Run *run = context;
    if (limit >= run->runner->stock->performance.max_speed) return;
    ARRAY_PUSH(&run->limits,
               (Section){from_s, to_s + run->runner->stock->consist.length, limit, 0});
}

static int compare_starts(const void *left, const void *right) {
    const Section *a = left, *b = right;
    return (a->from_s > b->from_s) - (a->from_s < b->from_s);
}

/* Cuts the run into sections, each under the lowest of the limits that cover it. */
static void list_sections(Run *run) {
    const Runner *runner = run->runner;
    way_visit_limits(runner->network, runner->lateral_acceleration, run->way,
                     run->from_s - runner->stock->consist.length, run->to_s, note_limit, run);

    ARRAY_SORT(&run->limits, compare_starts);
    const Section *limits = run->limits.items;
    Heap in_force = {0};
    uint32_t next = 0;
    double s = run->from_s;
    while (s < run->to_s) {
        for (; next < run->limits.count && limits[next].from_s <= s; next++)
            heap_push(&in_force, limits[next].limit, next);
        while (in_force.count > 0 && limits[in_force.items[0].value].to_s <= s) heap_pop(&in_force);
        Section section = {s, run->to_s, runner->stock->performance.max_speed, 0};
        if (next < run->limits.count) section.to_s = lesser(section.to_s, limits[next].from_s);
        if (in_force.count > 0) {
            section.to_s = lesser(section.to_s, limits[in_force.items[0].value].to_s);
            section.limit = in_force.items[0].key;
        }
        ARRAY_PUSH(&run->sections, section);
        s = section.to_s;
    }
    ARRAY_FREE(&in_force);
}

static double speed_after(double speed, double acceleration, double distance) {
    return sqrt(greater(0, speed * speed + 2 * acceleration * distance));
}

static void plan_braking(Run *run) {
    double braking = run->runner->stock->performance.braking, speed = 0;
    for (uint32_t i = run->sections.count; i-- > 0;) {
        Section *section = &run->sections.items[i];
        section->exit_speed = lesser(speed, section->limit);
        speed = lesser(section->limit,
                       speed_after(section->exit_speed, braking, section->to_s - section->from_s));
    }
}

static double height_at(const Run *run, double s) {
    Place place = way_place(run->way, s);
    return track_point(network_track(run->runner->network, place.track), place.at).z;
}

/* The mean acceleration at full power over a step. */
static double power_over(const Run *run, double s, double length, double speed) {
    const Stock *stock = run->runner->stock;
    double most = stock->performance.acceleration, head_s = s + length / 2;
    if (stock->traction.mass == 0) return most;
    double rise = (height_at(run, head_s) - height_at(run, head_s - stock->consist.length)) /
                  stock->consist.length;
    double first = lesser(most, traction_acceleration(&stock->traction, speed, rise, 1));
    double midway = lesser(speed_after(speed, first, length / 2), stock->performance.max_speed);
    return lesser(most, traction_acceleration(&stock->traction, midway, rise, 1));
}

/* Speeds up, holds the limit and brakes, as far as there is room for each. Updates `*speed`. */
static double seconds_for_step(double *speed, double length, double power, double braking,
                               double limit, double exit_speed) {
    double entry = *speed, free_speed = greater(CRAWL_SPEED, speed_after(entry, power, length));
    double slowest = speed_after(entry, -braking, length);
    *speed = greater(lesser(free_speed, exit_speed), slowest);
    bool only_brakes = entry * entry - exit_speed * exit_speed >= 2 * braking * length;
    if (power <= 0 || free_speed <= exit_speed || only_brakes)
        return 2 * length / greater(entry + *speed, CRAWL_SPEED);
    double meeting =
        (2 * power * braking * length + braking * entry * entry + power * *speed * *speed) /
        (power + braking);
    double peak = lesser(sqrt(meeting), limit), first = peak >= entry ? power : -braking;
    double changing = (peak * peak - entry * entry) / (2 * first) +
                      (peak * peak - *speed * *speed) / (2 * braking);
    return (peak - entry) / first + (peak - *speed) / braking +
           greater(0, length - changing) / peak;
}

static double seconds_for_run(const Runner *runner, Way way, double from_s, double to_s,
                              double speed) {
    Run run = {.runner = runner, .way = way, .from_s = from_s, .to_s = to_s};
    list_sections(&run);
    plan_braking(&run);
    double braking = runner->stock->performance.braking, seconds = 0;
    double step = runner->stock->traction.mass > 0
                      ? greater(SHORTEST_STEP, (to_s - from_s) / MOST_STEPS)
                      : INFINITY;
    ARRAY_EACH (const Section, section, &run.sections) {
        uint32_t steps = 1 + (uint32_t)((section->to_s - section->from_s) / step);
        double length = (section->to_s - section->from_s) / steps;
        for (uint32_t i = 0; i < steps; i++) {
            double power = power_over(&run, section->from_s + i * length, length, speed);
            double exit_speed = speed_after(section->exit_speed, braking, (steps - 1 - i) * length);
            seconds += seconds_for_step(&speed, length, power, braking, section->limit,
                                        lesser(exit_speed, section->limit));
        }
    }
    ARRAY_FREE(&run.limits);
    ARRAY_FREE(&run.sections);
    return seconds;
}

double running_time(const Runner *runner, Way way, const Cues *cues, double from_s, double to_s,
                    double speed) {
    double seconds = 0;
    ARRAY_EACH (const Cue, cue, cues) {
        if (cue->kind != CUE_REVERSE || cue->s < from_s - SAME_PLACE) continue;
        if (cue->s > to_s - SAME_PLACE) break;
        /* On average a train comes to rest half way through a tick. */
        if (cue->s > from_s)
            seconds +=
                seconds_for_run(runner, way, from_s, cue->s, speed) + runner->tick_seconds / 2;
        from_s = cue->s + cue->retrace;
        speed = 0;
    }
    if (to_s > from_s)
        seconds += seconds_for_run(runner, way, from_s, to_s, speed) + runner->tick_seconds / 2;
    return seconds;
}
