/* Finds where lines on different levels cross, by a sweep over the steps from west to east. */
#include <math.h>

#include "clients/sbctl/import/osm/lines.h"
#include "clients/sbctl/import/progress.h"
#include "core/base/trig.h"

enum { MAX_FLYOVERS = 200000 };

/* The default clearance, and a little for steps being measured by their chords. */
#define TOO_NEAR 3.5
#define LONGEST_OVERLAP 200.0
/* The legs of one turnout may weave across each other this far from it. */
#define TURNOUT_LENGTH 50.0

typedef struct {
    Box box;
    uint32_t step;
} Entry;

static int compare_entries(const void *left, const void *right) {
    const Entry *a = left, *b = right;
    if (a->box.min_x != b->box.min_x) return a->box.min_x < b->box.min_x ? -1 : 1;
    return (a->step > b->step) - (a->step < b->step);
}

/* To touch is to cross. */
static bool chords_cross(const Step *a, const Step *b) {
    Point p = a->piece.start.point, q = b->piece.start.point;
    double ax = a->end.x - p.x, ay = a->end.y - p.y, bx = b->end.x - q.x, by = b->end.y - q.y;
    double cross = ax * by - ay * bx;
    if (cross == 0) return false;
    double along_a = ((q.x - p.x) * by - (q.y - p.y) * bx) / cross;
    double along_b = ((q.x - p.x) * ay - (q.y - p.y) * ax) / cross;
    return fabs(along_a - 0.5) <= 0.5001 && fabs(along_b - 0.5) <= 0.5001;
}

static bool meet_nearby(const Lines *lines, const Step *a, const Step *b) {
    if (a->heights[0] == b->heights[1] || a->heights[1] == b->heights[0]) return true;
    const Line *one = &lines->lines.items[a->line], *other = &lines->lines.items[b->line];
    for (int i = 0; i < 2; i++) {
        uint32_t node = one->nodes[i];
        if (node != other->nodes[0] && node != other->nodes[1]) continue;
        Point junction = lines->survey->nodes.items[node].point;
        double apart = lesser(point_plan_distance(junction, a->piece.start.point),
                              point_plan_distance(junction, a->end));
        if (apart < TURNOUT_LENGTH) return true;
    }
    return false;
}

/* How far a point lies to either side of the step's chord. */
static double offset_from(const Step *step, Point point) {
    Point start = step->piece.start.point;
    double dx = step->end.x - start.x, dy = step->end.y - start.y;
    return fabs((point.x - start.x) * dy - (point.y - start.y) * dx) / hypot(dx, dy);
}

/* The steps around `index` that are too near to the line of the step that it crosses. */
static Stretch overlap(const Lines *lines, uint32_t index, const Step *crossed) {
    const Step *steps = lines->steps.items;
    const Line *line = &lines->lines.items[steps[index].line];
    Stretch stretch = {index, index};
    for (double length = 0;
         stretch.first > line->first_step && length < LONGEST_OVERLAP &&
         offset_from(crossed, steps[stretch.first].piece.start.point) < TOO_NEAR;) {
        length += steps[--stretch.first].piece.shape.length;
    }
    for (double length = 0; stretch.last + 1 < line->first_step + line->step_count &&
                            length < LONGEST_OVERLAP &&
                            offset_from(crossed, steps[stretch.last].end) < TOO_NEAR;) {
        length += steps[++stretch.last].piece.shape.length;
    }
    return stretch;
}

static void check_pair(const Lines *lines, uint32_t a, uint32_t b, Flyovers *flyovers) {
    const Step *steps = lines->steps.items;
    if (steps[a].way->level == steps[b].way->level) return;
    uint32_t upper = steps[a].way->level > steps[b].way->level ? a : b, lower = a + b - upper;
    if (!chords_cross(&steps[a], &steps[b]) || meet_nearby(lines, &steps[a], &steps[b])) return;
    ARRAY_PUSH(flyovers,
               (Flyover){overlap(lines, upper, &steps[lower]), overlap(lines, lower, &steps[upper]),
                         .dug = steps[upper].way->level <= 0});
}

void lines_find_flyovers(const Lines *lines, Flyovers *flyovers) {
    ARRAY(Entry) entries = {0}, active[2] = {{0}};
    for (uint32_t i = 0; i < lines->steps.count; i++) {
        Point a = lines->steps.items[i].piece.start.point, b = lines->steps.items[i].end;
        Box box = {lesser(a.x, b.x) - 0.01, lesser(a.y, b.y) - 0.01, greater(a.x, b.x) + 0.01,
                   greater(a.y, b.y) + 0.01};
        ARRAY_PUSH(&entries, (Entry){box, i});
    }
    ARRAY_SORT(&entries, compare_entries);
    /* Most steps are on the ground, and those need only be tried against the few that are not. */
    for (uint32_t i = 0; i < entries.count && flyovers->count < MAX_FLYOVERS; i++) {
        Entry entry = entries.items[i];
        bool on_ground = lines->steps.items[entry.step].way->level == 0;
        for (int list = 0; list <= !on_ground; list++) {
            uint32_t kept = 0;
            ARRAY_EACH (const Entry, other, &active[list]) {
                if (other->box.max_x < entry.box.min_x) continue;
                if (other->box.min_y <= entry.box.max_y && other->box.max_y >= entry.box.min_y) {
                    check_pair(lines, entry.step, other->step, flyovers);
                }
                active[list].items[kept++] = *other;
            }
            active[list].count = kept;
        }
        ARRAY_PUSH(&active[on_ground], entry);
        if (i % 4096 == 0) progress("finding", "bridges", i, entries.count);
    }
    ARRAY_FREE(&entries);
    ARRAY_FREE(&active[0]);
    ARRAY_FREE(&active[1]);
}
