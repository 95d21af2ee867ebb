#include <math.h>

#include "clients/sbctl/import/osm/lines.h"
#include "core/base/memory.h"
#include "core/base/trig.h"

/* Nodes nearer than this are one node. */
#define SAME_NODE 0.25
/* Over a shorter chord, a small slip of the mapper's hand makes a curve too tight for a train. */
#define SHORTEST_CHORD 5.0
#define LONGEST_SEGMENT 2e5
#define MAX_RAILWAY_LENGTH 1.5e8

/* Its ends are named like those of a line. */
typedef struct {
    uint32_t nodes[2]; /* the lower first */
    const Way *way;
    bool reversed, traced;
} Segment;

typedef struct {
    Lines *lines;
    Survey *survey;
    ARRAY(Segment) segments;
    /* The segment ends at node n are ends[first_end[n]] up to ends[first_end[n + 1]]. */
    uint32_t *first_end, *ends;
} Tracer;

double bearing_of(Point from, Point to) {
    return atan2(to.y - from.y, to.x - from.x);
}

static Point place_of(const Tracer *tracer, uint32_t node) {
    return tracer->survey->nodes.items[node].point;
}

static uint32_t root_of(uint32_t *merged, uint32_t node) {
    while (merged[node] != node) node = merged[node] = merged[merged[node]];
    return node;
}

static void merge_close_nodes(Survey *survey) {
    Node *nodes = survey->nodes.items;
    uint32_t *merged = memory_new(survey->nodes.count, sizeof *merged);
    for (uint32_t i = 0; i < survey->nodes.count; i++) merged[i] = i;
    ARRAY_EACH (const Way, way, &survey->ways) {
        const uint32_t *list = &survey->way_nodes.items[way->first_node];
        for (uint32_t i = 1; i < way->node_count; i++) {
            uint32_t a = root_of(merged, list[i - 1]), b = root_of(merged, list[i]);
            if (!nodes[a].located || !nodes[b].located ||
                point_plan_distance(nodes[a].point, nodes[b].point) >= SAME_NODE) {
                continue;
            }
            merged[b] = a;
            nodes[a].tagged_crossing |= nodes[b].tagged_crossing;
            nodes[a].tagged_switch |= nodes[b].tagged_switch;
            nodes[a].tagged_single_slip |= nodes[b].tagged_single_slip;
            if (nodes[a].turnout_side == 0) nodes[a].turnout_side = nodes[b].turnout_side;
        }
    }
    ARRAY_EACH (uint32_t, node, &survey->way_nodes) *node = root_of(merged, *node);
    free(merged);
}

static int compare_segments(const void *left, const void *right) {
    const Segment *a = left, *b = right;
    for (int i = 0; i < 2; i++) {
        if (a->nodes[i] != b->nodes[i]) return a->nodes[i] < b->nodes[i] ? -1 : 1;
    }
    return a->way != b->way ? (a->way < b->way ? -1 : 1) : a->reversed - b->reversed;
}

static void add_segment(Tracer *tracer, const Way *way, uint32_t from, uint32_t to) {
    const Node *a = &tracer->survey->nodes.items[from], *b = &tracer->survey->nodes.items[to];
    Tally *left_out = &tracer->lines->layout->left_out;
    if (!a->located || !b->located) {
        tally_add(left_out, "segments whose nodes are not in the file", 1);
    } else if (point_plan_distance(a->point, b->point) > LONGEST_SEGMENT) {
        tally_add(left_out, "segments over 200 km long", 1);
    } else if (from != to) {
        bool reversed = to < from;
        ARRAY_PUSH(&tracer->segments,
                   (Segment){{reversed ? to : from, reversed ? from : to}, way, reversed, false});
    }
}

/* Returns their length. */
static double list_segments(Tracer *tracer) {
    ARRAY_EACH (const Way, way, &tracer->survey->ways) {
        const uint32_t *list = &tracer->survey->way_nodes.items[way->first_node];
        for (uint32_t i = 1; i < way->node_count; i++)
            add_segment(tracer, way, list[i - 1], list[i]);
    }
    ARRAY_SORT(&tracer->segments, compare_segments);
    Segment *all = tracer->segments.items;
    uint32_t kept = 0;
    double length = 0;
    ARRAY_EACH (const Segment, segment, &tracer->segments) {
        if (kept > 0 && memcmp(all[kept - 1].nodes, segment->nodes, sizeof all->nodes) == 0)
            continue;
        all[kept++] = *segment;
        length += point_plan_distance(place_of(tracer, segment->nodes[0]),
                                      place_of(tracer, segment->nodes[1]));
    }
    tally_add(&tracer->lines->layout->left_out, "segments that another way repeats",
              tracer->segments.count - kept);
    tracer->segments.count = kept;
    return length;
}

static uint32_t *node_at(const Tracer *tracer, uint32_t end) {
    return &tracer->segments.items[end / 2].nodes[end % 2];
}

static void index_ends(Tracer *tracer) {
    uint32_t node_count = tracer->survey->nodes.count, end_count = 2 * tracer->segments.count;
    free(tracer->first_end);
    free(tracer->ends);
    tracer->first_end = memory_new(node_count + 1, sizeof(uint32_t));
    tracer->ends = memory_new(end_count + 1, sizeof(uint32_t));
    for (uint32_t end = 0; end < end_count; end++) tracer->first_end[*node_at(tracer, end)]++;
    for (uint32_t n = 0; n < node_count; n++) tracer->first_end[n + 1] += tracer->first_end[n];
    for (uint32_t end = end_count; end-- > 0;) {
        tracer->ends[--tracer->first_end[*node_at(tracer, end)]] = end;
    }
}

static uint32_t degree_of(const Tracer *tracer, uint32_t node) {
    return tracer->first_end[node + 1] - tracer->first_end[node];
}

static double leaving(const Tracer *tracer, uint32_t end) {
    return bearing_of(place_of(tracer, *node_at(tracer, end)),
                      place_of(tracer, *node_at(tracer, end ^ 1)));
}

static double corner_deg(const Tracer *tracer, uint32_t end, uint32_t other) {
    return degrees(fabs(remainder(leaving(tracer, end) - leaving(tracer, other) + PI, 2 * PI)));
}

/* Two lines on different levels may share a point, in GeoJSON above all, without meeting there. */
static void part_levels(Tracer *tracer, uint32_t index) {
    Node node = tracer->survey->nodes.items[index];
    if (degree_of(tracer, index) != 4 || node.tagged_crossing || node.tagged_switch) return;
    uint32_t ends[4];
    int levels[4];
    memcpy(ends, &tracer->ends[tracer->first_end[index]], sizeof ends);
    for (int i = 0; i < 4; i++) levels[i] = tracer->segments.items[ends[i] / 2].way->level;
    for (int mate = 1; mate < 4; mate++) {
        int a = mate == 1 ? 2 : 1, b = mate == 3 ? 2 : 3;
        if (levels[0] != levels[mate] || levels[a] != levels[b] || levels[0] == levels[a] ||
            corner_deg(tracer, ends[0], ends[mate]) > 45) {
            continue;
        }
        *node_at(tracer, ends[a]) = *node_at(tracer, ends[b]) = tracer->survey->nodes.count;
        ARRAY_PUSH(&tracer->survey->nodes, node);
    }
}

/* The end by which a line that arrives by this one leaves, or NO_ID at a junction. */
static uint32_t way_on(const Tracer *tracer, uint32_t end) {
    uint32_t node = *node_at(tracer, end);
    if (degree_of(tracer, node) != 2) return NO_ID;
    const uint32_t *pair = &tracer->ends[tracer->first_end[node]];
    uint32_t other = pair[0] == end ? pair[1] : pair[0];
    return corner_deg(tracer, pair[0], pair[1]) <= SHARPEST_CORNER_DEG ? other : NO_ID;
}

/* A knot that is dropped gives its span to the one before, which takes the longer span's way. */
static void thin_knots(Lines *lines, Line *line) {
    Knot *knots = &lines->knots.items[line->first_knot];
    uint32_t count = lines->knots.count - line->first_knot, kept = 1;
    Point finish = knots[count - 1].pose.point;
    double longest = point_plan_distance(knots[0].pose.point, knots[1].pose.point);
    for (uint32_t i = 1; i + 1 < count; i++) {
        Point here = knots[i].pose.point;
        double span = point_plan_distance(here, knots[i + 1].pose.point);
        bool crowded = point_plan_distance(knots[kept - 1].pose.point, here) < SHORTEST_CHORD ||
                       (point_plan_distance(here, finish) < SHORTEST_CHORD && count - i < 64);
        if (!crowded) {
            knots[kept++] = knots[i];
        } else if (span > longest) {
            knots[kept - 1] = (Knot){knots[kept - 1].pose, knots[i].way, knots[i].reversed};
        } else {
            continue;
        }
        longest = span;
    }
    knots[kept++] = knots[count - 1];
    line->knot_count = kept;
    lines->knots.count = line->first_knot + kept;
}

static void trace_line(Tracer *tracer, uint32_t end) {
    Lines *lines = tracer->lines;
    Line line = {{*node_at(tracer, end)},
                 lines->knots.count,
                 .joints = {NO_ID, NO_ID},
                 .next = {NO_ID, NO_ID}};
    Knot knot;
    do {
        Segment *segment = &tracer->segments.items[end / 2];
        segment->traced = true;
        knot = (Knot){{place_of(tracer, *node_at(tracer, end)), 0},
                      segment->way,
                      segment->reversed != (end % 2 == 1)};
        ARRAY_PUSH(&lines->knots, knot);
        line.nodes[1] = *node_at(tracer, end ^ 1);
        end = way_on(tracer, end ^ 1);
    } while (end != NO_ID && !tracer->segments.items[end / 2].traced);
    knot.pose.point = place_of(tracer, line.nodes[1]);
    ARRAY_PUSH(&lines->knots, knot);
    thin_knots(lines, &line);
    if (line.nodes[0] == line.nodes[1] && line.knot_count < 4) {
        tally_add(&lines->layout->left_out, "loops a few metres across", 1);
    } else {
        ARRAY_PUSH(&lines->lines, line);
    }
}

static void trace_all(Tracer *tracer) {
    uint32_t node_count = tracer->survey->nodes.count;
    index_ends(tracer);
    for (uint32_t node = 0; node < node_count; node++) part_levels(tracer, node);
    index_ends(tracer);
    for (uint32_t end = 0; end < 2 * tracer->segments.count; end++) {
        if (!tracer->segments.items[end / 2].traced && way_on(tracer, end) == NO_ID) {
            trace_line(tracer, end);
        }
    }
    /* What is left has no junction, so it is rings. */
    for (uint32_t i = 0; i < tracer->segments.count; i++) {
        if (!tracer->segments.items[i].traced) trace_line(tracer, 2 * i);
    }
}

bool lines_trace(Lines *lines, const Import *import) {
    Tracer tracer = {.lines = lines, .survey = lines->survey};
    merge_close_nodes(lines->survey);
    double length = list_segments(&tracer);
    if (length > MAX_RAILWAY_LENGTH) {
        fault_describe(import->fault, import_name(import), 0,
                       "too large: the railway is %.0f km long, and the limit is %.0f km",
                       length / 1000, MAX_RAILWAY_LENGTH / 1000);
    } else if (tracer.segments.count == 0) {
        fault_describe(import->fault, import_name(import), 0,
                       "no railway way has two of its nodes in the file: ask Overpass for "
                       "\"(._;>;); out;\" or \"out geom;\"");
    } else {
        trace_all(&tracer);
    }
    ARRAY_FREE(&tracer.segments);
    free(tracer.first_end);
    free(tracer.ends);
    return !import->fault->failed;
}
