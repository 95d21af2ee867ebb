/* Writes the rails under and ahead of a train as a chain of pieces. It follows the chain as a
 * client will, from the rounded numbers, and gives a fresh pose wherever that would stray. */
#include "protocol/delta/forecast.h"
#include "protocol/json/write.h"
#include "protocol/state/encode.h"

#define STRAY_ALLOWED 0.004

/* A stretch of even curvature and grade, in the direction of travel. */
typedef struct {
    Pose start;
    double from_s, to_s, curvature, grade;
} Stretch;

typedef struct {
    Buffer *out;
    Stretch open;     /* not yet written, since the next may continue it */
    double written_s; /* the rounded sum of what has been */
    Pose reckoned;    /* where a client takes that to end */
    bool anchored;
} Chain;

static Pose advance(Pose pose, double length, double turn, double grade) {
    double chord = turn == 0 ? length : length * trig_sincos(turn / 2).sin / (turn / 2);
    SinCos along = trig_sincos(pose.heading + turn / 2);
    Point point = {pose.point.x + chord * along.cos, pose.point.y + chord * along.sin,
                   pose.point.z + length * grade / 100};
    return (Pose){point, pose.heading + turn};
}

static Pose stretch_end(const Stretch *stretch) {
    double length = stretch->to_s - stretch->from_s;
    return advance(stretch->start, length, length * stretch->curvature, stretch->grade);
}

/* Whether starting from `taken` instead of `actual` keeps close for that far. */
static bool stays_close(Pose taken, Pose actual, double length) {
    double off_course = fabs(trig_wrap(taken.heading - actual.heading + PI) - PI);
    return point_distance(taken.point, actual.point) + off_course * length <= STRAY_ALLOWED;
}

/* Writes an item, and returns what a client reads. */
static double write_rounded(Buffer *out, double value, int decimals) {
    double scale = 1;
    for (int i = 0; i < decimals; i++) scale *= 10;
    json_item(out), json_fixed(out, value, decimals);
    return round(value * scale) / scale;
}

static Pose write_anchor(Buffer *out, Pose pose, int angle_decimals) {
    Pose read;
    read.point.x = write_rounded(out, pose.point.x, 3);
    read.point.y = write_rounded(out, pose.point.y, 3);
    read.point.z = write_rounded(out, pose.point.z, 3);
    read.heading = radians(write_rounded(out, heading_degrees(pose.heading), angle_decimals));
    return read;
}

static void write_open_stretch(Chain *chain) {
    const Stretch *stretch = &chain->open;
    Buffer *out = chain->out;
    double span = stretch->to_s - chain->written_s;
    if (span < 0.001) return;
    int decimals = span < 100 ? 4 : span < 2000 ? 5 : 8;
    bool needs_anchor = !chain->anchored || !stays_close(chain->reckoned, stretch->start, span);
    bool has_grade = needs_anchor || stretch->grade != 0;
    double turn_deg = degrees((stretch->to_s - stretch->from_s) * stretch->curvature);

    json_item(out), json_raw(out, "[");
    double length = write_rounded(out, span, 3);
    double angle = has_grade || turn_deg != 0 ? write_rounded(out, turn_deg, decimals) : 0;
    double grade = has_grade ? write_rounded(out, stretch->grade, decimals) : 0;
    if (needs_anchor) chain->reckoned = write_anchor(out, stretch->start, decimals);
    json_raw(out, "]");
    chain->anchored = true;
    chain->reckoned = advance(chain->reckoned, length, radians(angle), grade);
    chain->written_s += length;
}

static void add_stretch(Chain *chain, Stretch next) {
    Stretch *open = &chain->open;
    if (open->to_s > open->from_s && next.curvature == open->curvature &&
        next.grade == open->grade &&
        stays_close(stretch_end(open), next.start, next.to_s - next.from_s)) {
        open->to_s = next.to_s;
        return;
    }
    write_open_stretch(chain);
    *open = next;
}

static void add_span(Chain *chain, const Track *track, Span span) {
    int64_t last = track_piece_index(track, span.to);
    for (int64_t i = track_piece_index(track, span.from);; i += span.direction) {
        const Piece *piece = &track->pieces.items[i];
        double piece_end = piece->start_at + piece->shape.length;
        double from = clamp(span.from, piece->start_at, piece_end);
        double to = clamp(span.to, piece->start_at, piece_end);
        Pose start = piece_pose(piece, from - piece->start_at);
        if (span.direction == BACKWARD) start.heading += PI;
        if (from != to) {
            add_stretch(chain, (Stretch){start, span_s(&span, from), span_s(&span, to),
                                         span.direction * piece->curvature,
                                         span.direction * piece->shape.grade});
        }
        if ((last - i) * span.direction <= 0) return;
    }
}

void encode_path(Buffer *out, const Forecast *forecast, const Network *network,
                 const TrainMovement *train) {
    Way way = train->path;
    double start_s = greater(train->tail_s, way.items[0].start_s);
    Chain chain = {.out = out, .open = {.from_s = start_s, .to_s = start_s}, .written_s = start_s};
    json_put_raw(out, "path", "{");
    json_put_number(out, "start", start_s - forecast->odometer_lag);
    json_put_raw(out, "pieces", "[");
    for (uint32_t i = way_index(way, start_s); i < way.count; i++) {
        const Span *span = &way.items[i];
        if (span->start_s >= forecast->end_s) break;
        add_span(&chain, network_track(network, span->track),
                 span_clip(span, start_s, forecast->end_s));
    }
    write_open_stretch(&chain);
    json_raw(out, "]}");
}
