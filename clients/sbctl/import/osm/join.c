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
/* The far ends of a slip's curve are no further than this from its diamond. */
#define LONGEST_SLIP_ARM 60.0

typedef struct {
    uint32_t node, end;
    double bearing, chord; /* to the line's first knot */
    bool used;
} Arm;

typedef ARRAY(Arm) Arms; /* by node, and then anticlockwise */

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

/* Adds the arm to the newest joint, along `axis` or against it, whichever is nearer. */
static void align(Lines *lines, Arm *arm, double axis) {
    bool against = fabs(turn_between(axis, arm->bearing)) > PI / 2;
    knot_at(lines, arm->end, 0)->pose.heading = against != (arm->end % 2 == 1) ? axis + PI : axis;
    lines->lines.items[arm->end / 2].joints[arm->end % 2] = lines->joint_count - 1;
    arm->used = true;
}

static void run_through(Lines *lines, Pair pair, double axis) {
    lines->joint_count++;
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

static uint32_t far_node(const Lines *lines, const Arm *arm) {
    return lines->lines.items[arm->end / 2].nodes[1 - arm->end % 2];
}

static const Arm *first_arm_at(const Arms *all, uint32_t node) {
    uint32_t low = 0;
    for (uint32_t high = all->count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (all->items[middle].node < node) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return &all->items[low];
}

/* Whether a line of its own runs between these two arms, just beside their node. */
static bool curve_is_drawn(const Lines *lines, const Arms *all, Pair curve) {
    const Node *nodes = lines->survey->nodes.items;
    uint32_t from = far_node(lines, curve.from), to = far_node(lines, curve.to);
    Point middle = nodes[curve.from->node].point;
    if (greater(point_plan_distance(nodes[from].point, middle),
                point_plan_distance(nodes[to].point, middle)) > LONGEST_SLIP_ARM) {
        return false;
    }
    const Arm *first = first_arm_at(all, from);
    for (const Arm *arm = first;
         arm < ARRAY_END(all) && arm->node == from && arm - first < MOST_ARMS; arm++) {
        if (far_node(lines, arm) == to) return true;
    }
    return false;
}

static bool is_one_way_of_the_map(const Lines *lines, Pair pair) {
    return knot_at(lines, pair.from->end, 0)->way == knot_at(lines, pair.to->end, 0)->way;
}

static bool way_leaves_by(const Lines *lines, const Arm *arm) {
    return knot_at(lines, arm->end, 0)->reversed == (arm->end % 2 == 1);
}

/* 1 if the curve turns left as its two ways run, -1 if right, and 0 if they disagree. */
static int side_of(const Lines *lines, Pair curve) {
    bool onwards = way_leaves_by(lines, curve.to);
    if (onwards == way_leaves_by(lines, curve.from)) return 0;
    return onwards == (turn_of(curve) > 0) ? 1 : -1;
}

/* Which of a single slip's two possible curves is there, or NULL if the map does not say. */
static const Pair *single_curve(const Lines *lines, const Pair curves[2], const Node *node) {
    bool first = is_one_way_of_the_map(lines, curves[0]);
    if (first != is_one_way_of_the_map(lines, curves[1])) return &curves[first ? 0 : 1];
    if (node->turnout_side == 0 || side_of(lines, curves[0]) * side_of(lines, curves[1]) != -1) {
        return NULL;
    }
    return &curves[side_of(lines, curves[0]) == node->turnout_side ? 0 : 1];
}

/* Whether the slip at these four arms is laid as a diamond, with its curve as a track apart. */
static bool part_slip(Lines *lines, const Arms *all, Arm *arms, const Node *node) {
    if (node->tagged_switch && !node->tagged_single_slip) return false;
    /* The curves join neighbouring arms, across the wider two of the four angles. */
    int wide = fabs(turn_of((Pair){&arms[0], &arms[1]})) < PI / 2 ? 0 : 1;
    Pair curves[2] = {{&arms[wide], &arms[wide + 1]}, {&arms[wide + 2], &arms[(wide + 3) % 4]}};
    if (curve_is_drawn(lines, all, curves[0]) || curve_is_drawn(lines, all, curves[1])) return true;
    if (!node->tagged_single_slip) return false;
    const Pair *curve = single_curve(lines, curves, node);
    if (curve == NULL) {
        tally_add(&lines->layout->warnings,
                  "single slips laid as double, since the map does not say which curve is there",
                  1);
        return false;
    }
    ARRAY_PUSH(&lines->slips, (Slip){node->id, {curve->from->end, curve->to->end}});
    return true;
}

/* Four arms, in order round their node, of which each faces the next but one. */
static bool join_crossing(Lines *lines, const Arms *all, Arm *arms, const Node *node) {
    Pair one = {&arms[0], &arms[2]}, other = {&arms[1], &arms[3]};
    if (degrees(greater(fabs(turn_of(one)), fabs(turn_of(other)))) > WIDEST_BRANCH_DEG)
        return false;
    double between = remainder(heading_of(other) - heading_of(one), PI);
    double widest_deg = node->tagged_switch ? WIDEST_BRANCH_DEG : WIDEST_SLIP_DEG;
    if (node->tagged_crossing || degrees(fabs(between)) > widest_deg ||
        part_slip(lines, all, arms, node)) {
        run_through(lines, one, heading_of(one));
        run_through(lines, other, heading_of(other));
    } else {
        /* Tracks join only where one of them ends, so just one may run through a slip. */
        double axis = heading_of(one) + between / 2;
        run_through(lines, one, axis);
        branch_from(lines, arms, 4, axis);
    }
    return true;
}

static void join_node(Lines *lines, const Arms *all, Arm *arms, uint32_t count) {
    const Node *node = &lines->survey->nodes.items[arms->node];
    if (count == 4 && join_crossing(lines, all, arms, node)) return;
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
    Arms arms = {0};
    for (uint32_t end = 0; end < 2 * lines->lines.count; end++) {
        Point from = knot_at(lines, end, 0)->pose.point, to = knot_at(lines, end, 1)->pose.point;
        ARRAY_PUSH(&arms, (Arm){lines->lines.items[end / 2].nodes[end % 2], end,
                                bearing_of(from, to), point_plan_distance(from, to), false});
    }
    ARRAY_SORT(&arms, compare_arms);
    for (uint32_t first = 0, past = 0; first < arms.count; first = past) {
        while (past < arms.count && arms.items[past].node == arms.items[first].node) past++;
        join_node(lines, &arms, &arms.items[first], past - first);
    }
    ARRAY_FREE(&arms);
}
