/* One edit among many tracks, beside the same among few; and the replanning that follows it. */
#include "tests/bench/bench.h"

#define FEW_TRACKS 1000
#define MANY_TRACKS 100000
#define TRACKS_A_TRAIN 10
#define EDITS 2000
#define REPLANS 3

typedef struct {
    double lay, remove; /* median seconds */
} EditTimes;

static EditTimes time_edits(World *world) {
    Samples lays = {0}, removals = {0};
    uint64_t random = 3;
    for (int i = 0; i < EDITS; i++) {
        const Stop *stop = scene_any_stop(world, &random);
        Pose start = pose_on(world, stop->track, stop->at + 200, FORWARD);
        double started = cpu_seconds();
        TrackId id = try_lay_beside(world, NULL, start, 400, true);
        double laid = cpu_seconds();
        must(id != NO_ID && world_remove_track(world, id, &refusal));
        ARRAY_PUSH(&removals, cpu_seconds() - laid);
        ARRAY_PUSH(&lays, laid - started);
        world_clear_changes(world);
    }
    EditTimes times = {percentile(&lays, 0.5), percentile(&removals, 0.5)};
    ARRAY_FREE(&lays);
    ARRAY_FREE(&removals);
    return times;
}

static World *busy_grid(uint32_t tracks) {
    World *world = scene_grid(tracks);
    scene_fill_grid(world, tracks / TRACKS_A_TRAIN);
    Samples times = {0};
    step_until_planned(world, &times);
    ARRAY_FREE(&times);
    return world;
}

static bool replan_after_edits(World *world) {
    Samples times = {0};
    uint64_t random = 5;
    for (int i = 0; i < REPLANS; i++) {
        scene_lay_chord(world, 2 * BLOCK, &random);
        step_until_planned(world, &times);
    }
    return report_ticks("replanning every train, three times", &times);
}

bool bench_edits(double scale) {
    uint32_t tracks = (uint32_t)(scale * MANY_TRACKS);
    World *small = busy_grid(FEW_TRACKS), *large = busy_grid(tracks);
    EditTimes few = time_edits(small), many = time_edits(large);
    printf("A passing loop among %u tracks and %u trains, against %d and %d:\n", tracks,
           tracks / TRACKS_A_TRAIN, FEW_TRACKS, FEW_TRACKS / TRACKS_A_TRAIN);
    printf("  laying %.1f us against %.1f us; %.1f x\n", 1e6 * many.lay, 1e6 * few.lay,
           many.lay / few.lay);
    printf("  removing %.1f us against %.1f us; %.1f x\n", 1e6 * many.remove, 1e6 * few.remove,
           many.remove / few.remove);
    bool met =
        replan_after_edits(large) && many.lay <= 3 * few.lay && many.remove <= 3 * few.remove;
    world_destroy(small);
    world_destroy(large);
    return verdict(met, "at most 3 x, and no tick over 50 ms");
}
