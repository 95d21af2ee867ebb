/* Runs seeded random railways, and checks that their trains stay apart and keep moving. */
#pragma once

#include "tests/support/layout.h"
#include "tests/support/meddle.h"
#include "tests/support/region.h"
#include "tests/support/watch.h"

typedef struct {
    uint64_t first_seed, last_seed;
    uint32_t tick_rate;
    double hours;
    RegionKind kind;      /* REGION_KINDS for each in turn */
    uint32_t edits;       /* in a trial */
    uint32_t check_every; /* ticks between checks of safety; 0 for none */
    uint32_t audit_every; /* ticks between validating and reloading the world; 0 for never */
    bool show, verbose;
} Options;

typedef struct {
    uint32_t arrivals, reversals;
    uint64_t last_arrival_tick;
} Tally;

/* One world under watch. */
typedef struct {
    const Options *options;
    uint64_t seed;
    World *world;
    World *twin; /* loaded at the latest audit, and given the same ticks and edits since */
    Watch watch;
    ARRAY(Tally) tallies; /* by train */
    uint64_t last_seq;
    uint32_t deadlocks;
    bool failed;
} Run;

/* Takes the world. */
Run run_start(const Options *options, uint64_t seed, World *world);
void run_finish(Run *run);
/* Both are false, and do nothing, once the run has failed. */
bool run_for(Run *run, double seconds);
bool run_edit(Run *run, Meddling (*editor)(World *, uint64_t *), uint64_t *random);
/* For edits that are not mirrored in the twin. The next audit starts a new one. */
void run_drop_twin(Run *run);
/* Prints the first failure. Always false. */
bool run_fail(Run *run, const char *what, const char *detail);
/* Whether the train has had no arrival for an hour. */
bool run_is_stuck(const Run *run, TrainId id);

/* Each returns whether all went well. */
bool trials(const Options *options);
bool study(const Options *options);
bool shunting(const Options *options);

/* Prints a script that builds the world, whose trains must not have moved. */
void show_script(const World *world);
/* Prints what each train is doing, as comments. */
void show_trains(const Run *run);
