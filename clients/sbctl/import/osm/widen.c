/* A junction drawn with a few clicks turns within a car's length. Wherever the curve between two
 * knots is tighter than that kind of railway is built, the knots at its ends are nudged, one at a
 * time, for as long as that helps. They slide along the line almost freely, which is how a turnout
 * backs away from its branch, but stay close to it sideways. */
#include <math.h>

#include "clients/sbctl/import/osm/lines.h"
#include "core/base/memory.h"
#include "core/base/trig.h"

enum { MOST_SWEEPS = 300, MOST_VISITS = 400000 };

#define MOST_SIDEWAYS 1.0
#define MOST_ALONG 15.0
/* A knot that comes nearer than this to the next pushes it on. */
#define LEAST_CHORD 2.0
/* Aiming a little wide gets there in fewer steps. */
#define AIM 1.15
#define SHIFT_WEIGHT 0.002

typedef struct {
    Pose mapped;
    uint32_t fellow;  /* the next in a ring of the knots at one joint, which move as one */
    bool span_behind; /* the knot before it is of the same line */
    bool span_ahead;
} Tether;

typedef struct {
    Knot *knots;
    Tether *tethers;
    PieceShapes scratch;
} Widener;

typedef struct {
    double along, sideways, turn;
} Nudge;

static double squared(double value) {
    return value * value;
}

static double least_chord(const Tether *from) {
    return lesser(LEAST_CHORD, point_plan_distance(from[0].mapped.point, from[1].mapped.point));
}

static bool is_cramped(Widener *widener, uint32_t span) {
    const Knot *from = &widener->knots[span];
    return tightest_radius(from[0].pose, from[1].pose, &widener->scratch) <
               from->way->kind->least_radius ||
           point_plan_distance(from[0].pose.point, from[1].pose.point) <
               0.9 * least_chord(&widener->tethers[span]);
}

static double span_cost(Widener *widener, uint32_t span) {
    const Knot *from = &widener->knots[span];
    const Tether *tether = &widener->tethers[span];
    if (tightest_radius(from[0].pose, from[1].pose, &widener->scratch) == 0) return 1e9;
    double chord = point_plan_distance(from[0].pose.point, from[1].pose.point);
    double cost = squared(greater(0, least_chord(tether) / chord - 1));
    ARRAY_EACH (const PieceShape, piece, &widener->scratch) {
        if (piece->radius == 0) continue;
        cost += squared(greater(0, AIM * from->way->kind->least_radius / piece->radius - 1));
    }
    for (int end = 0; end < 2; end++) {
        /* Turning one end bows the span by about this much. */
        double bow = chord * fabs(from[end].pose.heading - tether[end].mapped.heading) / 6;
        cost += bow > MOST_SIDEWAYS ? 1e9 : SHIFT_WEIGHT * squared(bow);
    }
    return cost;
}

static double shift_cost(Pose mapped, Pose pose) {
    double dx = pose.point.x - mapped.point.x, dy = pose.point.y - mapped.point.y;
    double along = dx * cos(mapped.heading) + dy * sin(mapped.heading);
    double sideways = dy * cos(mapped.heading) - dx * sin(mapped.heading);
    if (fabs(along) > MOST_ALONG || fabs(sideways) > MOST_SIDEWAYS) return INFINITY;
    return SHIFT_WEIGHT * (squared(sideways) + squared(along / MOST_ALONG));
}

static double joint_cost(Widener *widener, uint32_t first) {
    double cost = shift_cost(widener->tethers[first].mapped, widener->knots[first].pose);
    uint32_t knot = first;
    do {
        if (widener->tethers[knot].span_behind) cost += span_cost(widener, knot - 1);
        if (widener->tethers[knot].span_ahead) cost += span_cost(widener, knot);
        knot = widener->tethers[knot].fellow;
    } while (knot != first);
    return cost;
}

static void move_joint(Widener *widener, uint32_t first, Point point, double turn) {
    uint32_t knot = first;
    do {
        widener->knots[knot].pose.point = point;
        widener->knots[knot].pose.heading += turn;
        knot = widener->tethers[knot].fellow;
    } while (knot != first);
}

/* Keeps the nudge only if it lowers `cost`. */
static bool try_nudge(Widener *widener, uint32_t knot, Nudge nudge, double *cost) {
    Pose was = widener->knots[knot].pose;
    double c = cos(was.heading), s = sin(was.heading);
    Point point = {was.point.x + c * nudge.along - s * nudge.sideways,
                   was.point.y + s * nudge.along + c * nudge.sideways, 0};
    move_joint(widener, knot, point, nudge.turn);
    double new_cost = joint_cost(widener, knot);
    if (new_cost < *cost - 1e-7) {
        *cost = new_cost;
        return true;
    }
    move_joint(widener, knot, was.point, -nudge.turn);
    return false;
}

static bool improve(Widener *widener, uint32_t knot) {
    static const Nudge DIRECTIONS[] = {{1, 0, 0},    {-1, 0, 0},   {0, 0.2, 0},
                                       {0, -0.2, 0}, {0, 0, 0.05}, {0, 0, -0.05}};
    static const double SIZES[] = {1, 0.2, 0.04};
    double cost = joint_cost(widener, knot);
    bool moved = false;
    for (const double *size = SIZES; size < SIZES + COUNT_OF(SIZES); size++) {
        for (const Nudge *way = DIRECTIONS; way < DIRECTIONS + COUNT_OF(DIRECTIONS); way++) {
            Nudge nudge = {way->along * *size, way->sideways * *size, way->turn * *size};
            moved |= try_nudge(widener, knot, nudge, &cost);
        }
    }
    return moved;
}

static void list_spans(const Widener *widener, uint32_t first, IdList *spans) {
    uint32_t knot = first;
    do {
        if (widener->tethers[knot].span_behind) ARRAY_PUSH(spans, knot - 1);
        if (widener->tethers[knot].span_ahead) ARRAY_PUSH(spans, knot);
        knot = widener->tethers[knot].fellow;
    } while (knot != first);
}

/* A span is named by its first knot. Lists them all. */
static void tether_knots(const Lines *lines, Tether *tethers, IdList *spans) {
    uint32_t *ring_of = memory_new(lines->joint_count + 1, sizeof *ring_of); /* a knot, plus 1 */
    ARRAY_EACH (const Line, line, &lines->lines) {
        uint32_t ends[2] = {line->first_knot, line->first_knot + line->knot_count - 1};
        for (uint32_t i = ends[0]; i <= ends[1]; i++) {
            tethers[i] = (Tether){lines->knots.items[i].pose, i, i > ends[0], i < ends[1]};
            if (i < ends[1]) ARRAY_PUSH(spans, i);
        }
        for (int end = 0; end < 2; end++) {
            if (!line_is_joined(line, end)) continue;
            uint32_t *ring = &ring_of[line->joints[end]];
            if (*ring == 0) *ring = ends[end] + 1;
            tethers[ends[end]].fellow = tethers[*ring - 1].fellow;
            tethers[*ring - 1].fellow = ends[end];
        }
    }
    free(ring_of);
}

void lines_widen(Lines *lines) {
    Widener widener = {.knots = lines->knots.items,
                       .tethers = memory_new(lines->knots.count + 1, sizeof(Tether))};
    IdList spans = {0}, disturbed = {0};
    tether_knots(lines, widener.tethers, &spans);
    for (uint32_t sweep = 0, visits = 0; sweep < MOST_SWEEPS && spans.count > 0; sweep++) {
        ARRAY_EACH (const uint32_t, span, &spans) {
            if (visits >= MOST_VISITS || !is_cramped(&widener, *span)) continue;
            for (uint32_t knot = *span; knot <= *span + 1; knot++, visits++) {
                if (improve(&widener, knot)) list_spans(&widener, knot, &disturbed);
            }
        }
        id_list_sort_unique(&disturbed);
        IdList done = spans;
        spans = disturbed;
        disturbed = done;
        disturbed.count = 0;
    }
    ARRAY_FREE(&spans);
    ARRAY_FREE(&disturbed);
    ARRAY_FREE(&widener.scratch);
    free(widener.tethers);
}
