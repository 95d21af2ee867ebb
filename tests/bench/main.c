#include "core/dispatch/planner.h"
#include "tests/bench/bench.h"

#define TICK_SECONDS 0.05

static int compare_samples(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double percentile(Samples *samples, double share) {
    ARRAY_SORT(samples, compare_samples);
    return samples->count ? samples->items[(uint32_t)(share * (samples->count - 1))] : 0;
}

void timed_step(World *world, Samples *times) {
    double started = cpu_seconds();
    world_step(world);
    ARRAY_PUSH(times, cpu_seconds() - started);
}

void step_until_planned(World *world, Samples *times) {
    do {
        timed_step(world, times);
    } while (!planner_is_idle(world->planner) || !landmarks_are_idle(&world->railway.landmarks));
}

bool report_ticks(const char *what, Samples *times) {
    double longest = percentile(times, 1);
    printf("  %s: %u ticks, median %.2f ms, 99%% %.2f ms, longest %.2f ms\n", what, times->count,
           1e3 * percentile(times, 0.5), 1e3 * percentile(times, 0.99), 1e3 * longest);
    ARRAY_FREE(times);
    return longest <= TICK_SECONDS;
}

bool verdict(bool met, const char *target) {
    printf("  target, %s: %s\n", target, met ? "met" : "MISSED");
    return met;
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        bool (*run)(double scale);
    } benchmarks[] = {{"routes", bench_routes},
                      {"edits", bench_edits},
                      {"growth", bench_growth},
                      {"ticks", bench_ticks}};
    double scale = argc > 2 ? strtod(argv[2], NULL) : 1;
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (size_t i = 0; i < COUNT_OF(benchmarks) && argc > 1 && scale >= 0.01 && scale <= 4; i++) {
        if (strcmp(argv[1], benchmarks[i].name) == 0) return !benchmarks[i].run(scale);
    }
    fputs("Usage: bench_core routes|edits|growth|ticks [SCALE, from 0.01 to 4]\n", stderr);
    return 2;
}
