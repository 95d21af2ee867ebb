#include <stdio.h>

#include "tests/simulator/simulator.h"

static const char usage[] =
    "usage: simulator trials|shunting|study [OPTION]...\n"
    "  trials             edit random railways under their trains, then check their progress\n"
    "  shunting           couple, uncouple and signal at random, following every car\n"
    "  study              measure progress on two-way railways, against each train alone\n"
    "  --seeds A-B        one seed or a range (trials 1-30, study 1-300)\n"
    "  --kind KIND        two-way, one-way or mixed (trials take each in turn)\n"
    "  --tick-rate N      ticks a second (5)\n"
    "  --hours H          simulated, after any edits (trials 1.5, study 4)\n"
    "  --edits N          in each trial (60)\n"
    "  --check-every N    ticks between checks of clearance; 0 for no checks of safety (1)\n"
    "  --audit-every N    ticks between validating and reloading; edits are then audited too (0)\n"
    "  --show             print each layout as a script, its edits and its trains' final states\n"
    "  --verbose          print a line for each seed\n";

static bool read_number(const char *text, double least, double most, double *number) {
    char *end;
    *number = strtod(text, &end);
    return end != text && *end == '\0' && *number >= least && *number <= most;
}

static bool read_count(const char *text, uint32_t least, uint32_t most, uint32_t *count) {
    double number;
    if (!read_number(text, least, most, &number)) return false;
    *count = (uint32_t)number;
    return *count == number;
}

static bool read_seeds(const char *text, Options *options) {
    char *end;
    options->first_seed = options->last_seed = strtoull(text, &end, 10);
    if (end != text && *end == '-') options->last_seed = strtoull(end + 1, &end, 10);
    return end != text && *end == '\0' && options->first_seed <= options->last_seed &&
           options->last_seed < UINT32_MAX;
}

static bool read_kind(const char *text, RegionKind *kind) {
    static const char *const names[REGION_KINDS] = {"two-way", "one-way", "mixed"};
    for (*kind = 0; *kind < REGION_KINDS; ++*kind) {
        if (strcmp(text, names[*kind]) == 0) return true;
    }
    return false;
}

static bool read_option(const char *name, const char *value, Options *options) {
    if (strcmp(name, "--seeds") == 0) return read_seeds(value, options);
    if (strcmp(name, "--kind") == 0) return read_kind(value, &options->kind);
    if (strcmp(name, "--tick-rate") == 0)
        return read_count(value, 1, MAX_TICK_RATE, &options->tick_rate);
    if (strcmp(name, "--hours") == 0) return read_number(value, 0.01, 1000, &options->hours);
    if (strcmp(name, "--edits") == 0) return read_count(value, 0, 1000000, &options->edits);
    if (strcmp(name, "--check-every") == 0)
        return read_count(value, 0, UINT32_MAX, &options->check_every);
    if (strcmp(name, "--audit-every") == 0)
        return read_count(value, 0, UINT32_MAX, &options->audit_every);
    return false;
}

int main(int count, char **arguments) {
    bool is_study = count > 1 && strcmp(arguments[1], "study") == 0;
    bool is_shunting = count > 1 && strcmp(arguments[1], "shunting") == 0;
    if (!is_study && !is_shunting && (count < 2 || strcmp(arguments[1], "trials") != 0)) {
        fputs(usage, stderr);
        return 2;
    }
    Options options = {.first_seed = 1,
                       .last_seed = is_study ? 300 : 30,
                       .tick_rate = 5,
                       .hours = is_study ? 4 : 1.5,
                       .kind = REGION_KINDS,
                       .edits = 60,
                       .check_every = 1};
    for (int i = 2; i < count; i++) {
        const char *name = arguments[i];
        if (strcmp(name, "--show") == 0) {
            options.show = true;
        } else if (strcmp(name, "--verbose") == 0) {
            options.verbose = true;
        } else if (++i == count || !read_option(name, arguments[i], &options)) {
            fprintf(stderr, "simulator: %s is unknown or has a bad value\n%s", name, usage);
            return 2;
        }
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    return (is_study ? study : is_shunting ? shunting : trials)(&options) ? 0 : 1;
}
