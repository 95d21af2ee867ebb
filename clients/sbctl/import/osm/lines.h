/* The railway as lines between junctions, and the stages that make track of them, in order. */
#pragma once

#include "clients/sbctl/import/osm/survey.h"

/* A point that the track will pass through. */
typedef struct {
    Pose pose;
    const Way *way; /* as far as the next knot */
    bool reversed;  /* the way runs against the line */
} Knot;

typedef struct {
    double speed_limit;
    int one_way, preferred; /* 1 along the line, -1 against it */
} Rules;

static inline Rules rules_turned(Rules rules, bool turned) {
    return turned ? (Rules){rules.speed_limit, -rules.one_way, -rules.preferred} : rules;
}

static inline bool rules_equal(Rules a, Rules b) {
    return a.speed_limit == b.speed_limit && a.one_way == b.one_way && a.preferred == b.preferred;
}

static inline Rules knot_rules(const Knot *knot) {
    const Way *way = knot->way;
    return rules_turned((Rules){way->speed_limit, way->one_way, way->preferred}, knot->reversed);
}

/* A piece that is short enough to have one grade. */
typedef struct {
    Piece piece;
    Point end;
    const Way *way;
    Rules rules;
    uint32_t line;
    uint32_t heights[2]; /* the indices of its ends' heights */
} Step;

/* An end of a line is named by twice the line's index, plus 0 for its start or 1 for its finish. */
typedef struct {
    uint32_t nodes[2];
    uint32_t first_knot, knot_count;
    uint32_t first_step, step_count;
    uint32_t joints[2]; /* shared by the ends that meet along one tangent; NO_ID if it is loose */
    uint32_t next[2];   /* the end that the same track carries on into, or NO_ID */
} Line;

static inline bool line_is_joined(const Line *line, int end) {
    return line->joints[end] != NO_ID;
}

/* The curve of a single slip, between two ends that meet at its diamond. */
typedef struct {
    int64_t node_id;
    uint32_t ends[2];
} Slip;

typedef struct {
    Survey *survey;
    Layout *layout;
    ARRAY(Line) lines;
    ARRAY(Knot) knots;
    uint32_t joint_count;
    ARRAY(Slip) slips;
    ARRAY(Step) steps;
    ARRAY(double) heights;               /* of each node, and then of the places between steps */
    ARRAY(const RailKind *) track_kinds; /* by track */
} Lines;

/* Follows the ways from junction to junction, and drops nodes that crowd their neighbours. */
bool lines_trace(Lines *lines, const Import *import);
/* Decides which lines a train can pass between at each node, and their headings there. */
void lines_join(Lines *lines);
/* Gives every other knot its heading, and drops those that only make a wiggle. */
void lines_smooth(Lines *lines);
/* Moves knots a little, so that no curve is tighter than its kind of railway allows. */
void lines_widen(Lines *lines);
/* Makes the steps: a smooth curve through each line's knots. */
void lines_curve(Lines *lines);
/* Sets the heights, so that bridges and tunnels clear the track that they cross. */
void lines_separate(Lines *lines);
/* Lays long tracks, which end only where they must. */
void lines_lay(Lines *lines);
void lines_lay_slips(Lines *lines);
void lines_add_stops(Lines *lines);

void lines_lay_track(Lines *lines, const char *id, TrackDef def, const RailKind *kind);

/* A stretch of one line: its steps from `first` to `last`. */
typedef struct {
    uint32_t first, last;
} Stretch;

typedef struct {
    Stretch upper, lower;
    bool dug; /* the lower line sinks, instead of the upper one rising */
    bool unsettled, abandoned;
} Flyover;

typedef ARRAY(Flyover) Flyovers;

void lines_find_flyovers(const Lines *lines, Flyovers *flyovers);

/* Lines that meet at a sharper corner than this do not run into each other. */
#define SHARPEST_CORNER_DEG 120.0

/* Drops knots that only make the curve wiggle, and returns how many are left. */
uint32_t ease_knots(Knot *knots, uint32_t count);

/* Of the curve between two poses, which it leaves in `pieces`. 0 if there is none. */
double tightest_radius(Pose from, Pose to, PieceShapes *pieces);

double bearing_of(Point from, Point to);
/* The heading at a corner that turns by `turn` between two chords, relative to the first. */
double corner_heading(double turn, double chord_in, double chord_out);
