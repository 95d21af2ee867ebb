/* Tags on nodes are often missing or wrong, so junctions come from geometry. The straightest two
 * lines at a node run through it and give it a heading, and the others branch from them. */
#include <math.h>

#include "clients/sbctl/import/osm/lines.h"
#include "core/base/trig.h"

enum { MOST_ARMS = 16 };

/* A line that leaves the through line at more than this is no branch of it. */
#define WIDEST_BRANCH_DEG 60.0
/* Two lines that cross at more than this make a diamond, unless the node is tagged as a switch. */
#define WIDEST_SLIP_DEG 35.0

typedef struct {
    uint32_t node, end;
    double bearing, chord; /* to the line's first knot */
    bool used;
} Arm;

typedef struct {
    Arm *from, *to;
} Pair;

static Knot *knot_at(const Lines *lines, uint32_t end, uint32_t inwards) {
    const Line *line = &lines->lines.items[end / 2];
    return &lines->knots.items[line->first_knot +
                               (end % 2 == 0 ? inwards : line->knot_count - 1 - inwards)];
}

static double turn_between(double from, double to) {
    return remainder(to - from, 2 * PI);
}

static double turn_of(Pair pair) {
    return turn_between(pair.from->bearing + PI, pair.to->bearing);
}

static double heading_of(Pair pair) {
    return pair.from->bearing + PI +
           corner_heading(turn_of(pair), pair.from->chord, pair.to->chord);
}

/* The arm leaves along `axis` or against it, whichever is nearer. */
static void align(Lines *lines, Arm *arm, double axis) {
    bool against = fabs(turn_between(axis, arm->bearing)) > PI / 2;
    knot_at(lines, arm->end, 0)->pose.heading = against != (arm->end % 2 == 1) ? axis + PI : axis;
    lines->lines.items[arm->end / 2].joined[arm->end % 2] = true;
    arm->used = true;
}

static void run_through(Lines *lines, Pair pair, double axis) {
    align(lines, pair.from, axis);
    align(lines, pair.to, axis);
    lines->lines.items[pair.from->end / 2].next[pair.from->end % 2] = pair.to->end;
    lines->lines.items[pair.to->end / 2].next[pair.to->end % 2] = pair.from->end;
}

/* Takes every free arm that is near enough to the axis. */
static void branch_from(Lines *lines, Arm *arms, uint32_t count, double axis) {
    for (Arm *arm = arms; arm < arms + count; arm++) {
        double off_deg = degrees(fabs(remainder(arm->bearing - axis, PI)));
        if (!arm->used && off_deg <= WIDEST_BRANCH_DEG) align(lines, arm, axis);
    }
}

static bool straightest_pair(Arm *arms, uint32_t count, Pair *best) {
    double least = radians(SHARPEST_CORNER_DEG);
    *best = (Pair){0};
    for (Arm *from = arms; from < arms + count; from++) {
        for (Arm *to = from + 1; to < arms + count; to++) {
            Pair pair = {from, to};
            if (from->used || to->used || fabs(turn_of(pair)) > least) continue;
            least = fabs(turn_of(pair));
            *best = pair;
        }
    }
    return best->from != NULL;
}

/* Four arms, in order round their node, of which each faces the next but one. */
static bool join_crossing(Lines *lines, Arm *arms, const Node *node) {
    Pair one = {&arms[0], &arms[2]}, other = {&arms[1], &arms[3]};
    if (degrees(greater(fabs(turn_of(one)), fabs(turn_of(other)))) > WIDEST_BRANCH_DEG)
        return false;
    double between = remainder(heading_of(other) - heading_of(one), PI);
    double widest_deg = node->tagged_switch ? WIDEST_BRANCH_DEG : WIDEST_SLIP_DEG;
    if (node->tagged_crossing || degrees(fabs(between)) > widest_deg) {
        run_through(lines, one, heading_of(one));
        run_through(lines, other, heading_of(other));
    } else {
        /* Tracks join only where one of them ends, so just one may run through a slip. */
        double axis = heading_of(one) + between / 2;
        run_through(lines, one, axis);
        branch_from(lines, arms, 4, axis);
        tally_add(&lines->layout->warnings,
                  "single slips laid as double, since the map does not say which curve is there",
                  node->tagged_single_slip);
    }
    return true;
}

static void join_node(Lines *lines, Arm *arms, uint32_t count) {
    const Node *node = &lines->survey->nodes.items[arms->node];
    if (count == 4 && join_crossing(lines, arms, node)) return;
    for (Pair pair; count <= MOST_ARMS && straightest_pair(arms, count, &pair);) {
        run_through(lines, pair, heading_of(pair));
        /* At a diamond with an arm cut off by the extract's edge, the odd one is no branch. */
        if (!node->tagged_crossing) branch_from(lines, arms, count, heading_of(pair));
    }
    uint32_t loose = 0;
    for (uint32_t i = 0; i < count; i++) loose += count > 1 && !arms[i].used;
    tally_add(&lines->layout->warnings,
              "ends of track that meet others at a corner too sharp for a train", loose);
}

static int compare_arms(const void *left, const void *right) {
    const Arm *a = left, *b = right;
    if (a->node != b->node) return a->node < b->node ? -1 : 1;
    if (a->bearing != b->bearing) return a->bearing < b->bearing ? -1 : 1;
    return (a->end > b->end) - (a->end < b->end);
}

void lines_join(Lines *lines) {
    ARRAY(Arm) arms = {0};
    for (uint32_t end = 0; end < 2 * lines->lines.count; end++) {
        Point from = knot_at(lines, end, 0)->pose.point, to = knot_at(lines, end, 1)->pose.point;
        ARRAY_PUSH(&arms, (Arm){lines->lines.items[end / 2].nodes[end % 2], end,
                                bearing_of(from, to), point_plan_distance(from, to), false});
    }
    ARRAY_SORT(&arms, compare_arms);
    for (uint32_t first = 0, past = 0; first < arms.count; first = past) {
        while (past < arms.count && arms.items[past].node == arms.items[first].node) past++;
        join_node(lines, &arms.items[first], past - first);
    }
    ARRAY_FREE(&arms);
}
