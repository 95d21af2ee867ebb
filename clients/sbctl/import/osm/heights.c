/* OpenStreetMap has no heights, only levels. Track stays on the ground except where it must clear
 * other track, and ramps spread from there. Tunnels are dug first, and then bridges are raised. */
#include "clients/sbctl/import/osm/lines.h"
#include "core/base/heap.h"
#include "core/base/memory.h"
#include "core/base/trig.h"

/* The default headroom, and some to spare for a ramp that starts under the bridge's edge. */
#define SEPARATION 6.5
#define EASY_GRADE 0.025

enum { MOST_ROUNDS = 8, MOST_STEEPENINGS = 8, MOST_ATTEMPTS = 3 };

typedef struct {
    const Step *steps;
    uint32_t step_count, height_count;
    double *heights;
    double *grades; /* the steepest that each step may be */
    bool *moved;    /* for each height, in the latest round */
    /* The step ends that share a height, as linked lists. */
    uint32_t *first_end, *next_end;
    Flyovers flyovers;
    Heap queue;
} Solver;

/* `sign` is 1 when raising and -1 when digging. Either way, sign * height only grows. */
static void push_to(Solver *solver, uint32_t index, double extent, double sign) {
    if (extent <= sign * solver->heights[index] + 1e-9) return;
    solver->heights[index] = sign * extent;
    solver->moved[index] = true;
    heap_push(&solver->queue, -extent, index);
}

static void spread_ramps(Solver *solver, double sign) {
    while (solver->queue.count > 0) {
        HeapItem item = heap_pop(&solver->queue);
        if (-item.key < sign * solver->heights[item.value]) continue;
        for (uint32_t end = solver->first_end[item.value]; end != NO_ID;
             end = solver->next_end[end]) {
            const Step *step = &solver->steps[end / 2];
            double fall = solver->grades[end / 2] * step->piece.shape.length;
            push_to(solver, step->heights[1 - end % 2], -item.key - fall, sign);
        }
    }
}

static void clear_flyover(Solver *solver, Flyover *flyover, double sign) {
    Stretch fixed = sign > 0 ? flyover->lower : flyover->upper;
    Stretch moving = sign > 0 ? flyover->upper : flyover->lower;
    double extent = -1e9;
    for (uint32_t end = 2 * fixed.first; end <= 2 * fixed.last + 1; end++) {
        extent = greater(extent, sign * solver->heights[solver->steps[end / 2].heights[end % 2]]);
    }
    uint32_t queued = solver->queue.count;
    for (uint32_t end = 2 * moving.first; end <= 2 * moving.last + 1; end++) {
        push_to(solver, solver->steps[end / 2].heights[end % 2], extent + SEPARATION, sign);
    }
    flyover->unsettled = solver->queue.count > queued;
}

/* False if ramps keep lifting the very track that they are meant to clear. */
static bool settle(Solver *solver, double sign) {
    for (int round = 0; round < MOST_ROUNDS; round++) {
        memset(solver->moved, 0, solver->height_count * sizeof(bool));
        ARRAY_EACH (Flyover, flyover, &solver->flyovers) {
            flyover->unsettled = false;
            if (!flyover->abandoned && (sign > 0 || flyover->dug)) {
                clear_flyover(solver, flyover, sign);
            }
        }
        if (solver->queue.count == 0) return true;
        spread_ramps(solver, sign);
    }
    return false;
}

static bool solve_with_steeper_ramps(Solver *solver) {
    for (uint32_t i = 0; i < solver->step_count; i++) solver->grades[i] = EASY_GRADE;
    for (int attempt = 0; attempt < MOST_STEEPENINGS; attempt++) {
        memset(solver->heights, 0, solver->height_count * sizeof(double));
        if (settle(solver, -1) && settle(solver, 1)) return true;
        for (uint32_t i = 0; i < solver->step_count; i++) {
            const uint32_t *ends = solver->steps[i].heights;
            if (solver->moved[ends[0]] || solver->moved[ends[1]]) solver->grades[i] *= 1.4;
        }
    }
    return false;
}

/* Returns how many flyovers had to be left on the level. */
static uint32_t solve(Solver *solver) {
    uint32_t abandoned = 0;
    for (int attempt = 1; !solve_with_steeper_ramps(solver); attempt++) {
        ARRAY_EACH (Flyover, flyover, &solver->flyovers) {
            if (flyover->abandoned || !(flyover->unsettled || attempt == MOST_ATTEMPTS)) continue;
            flyover->abandoned = true;
            abandoned++;
        }
    }
    return abandoned;
}

void lines_separate(Lines *lines) {
    uint32_t step_count = lines->steps.count, height_count = lines->heights.count;
    if (step_count == 0) return;
    Solver solver = {.steps = lines->steps.items,
                     .step_count = step_count,
                     .height_count = height_count,
                     .heights = lines->heights.items,
                     .grades = memory_new(step_count, sizeof(double)),
                     .moved = memory_new(height_count, sizeof(bool)),
                     .first_end = memory_new(height_count, sizeof(uint32_t)),
                     .next_end = memory_new(step_count, 2 * sizeof(uint32_t))};
    for (uint32_t i = 0; i < height_count; i++) solver.first_end[i] = NO_ID;
    for (uint32_t end = 0; end < 2 * step_count; end++) {
        uint32_t *first = &solver.first_end[solver.steps[end / 2].heights[end % 2]];
        solver.next_end[end] = *first;
        *first = end;
    }
    lines_find_flyovers(lines, &solver.flyovers);
    tally_add(&lines->layout->warnings,
              "bridges left as flat crossings, since no ramp fits between the two levels",
              solve(&solver));
    free(solver.grades);
    free(solver.moved);
    free(solver.first_end);
    free(solver.next_end);
    ARRAY_FREE(&solver.flyovers);
    ARRAY_FREE(&solver.queue);
}
