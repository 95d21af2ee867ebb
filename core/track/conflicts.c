/* A place on the first piece has an offset from the whole line or circle of the second, and a foot
 * on it. The places that conflict with it lie to either side of that foot, as far as the offset
 * allows. Along a stretch of the first piece the foot moves almost evenly, which makes a band; a
 * stretch whose band is too loose is halved. */
#include "core/track/conflicts.h"

typedef struct {
    double along; /* the first piece */
    Point point;
    double offset; /* positive towards the centre of a circle */
} Sample;

/* The first piece against at most half a lap of the second. */
typedef struct {
    const TrackPair *pair;
    const Piece *own, *other;
    double clearance, slack;
    Point centre; /* of the second piece's circle */
    Interval window;
    Point window_middle;
    Cells *cells;
} Sweep;

static Point centre_of(const Piece *piece) {
    double left = piece->curvature < 0 ? -piece->shape.radius : piece->shape.radius;
    return (Point){piece->start.point.x - left * piece->start_sin,
                   piece->start.point.y + left * piece->start_cos, 0};
}

static Sample sample_at(const Sweep *sweep, double along) {
    const Piece *other = sweep->other;
    Point point = piece_point(sweep->own, along);
    double offset = other->curvature != 0
                        ? other->shape.radius - point_plan_distance(point, sweep->centre)
                        : (point.y - other->start.point.y) * other->start_cos -
                              (point.x - other->start.point.x) * other->start_sin;
    return (Sample){along, point, offset};
}

/* How far from the foot places lie within `radius`, of points no nearer than `gap` to the line or
 * circle, and no nearer than `from_centre` to the circle's centre. */
static double half_width(const Piece *other, double radius, double gap, double from_centre) {
    double squared = greater(radius * radius - gap * gap, 0);
    if (other->curvature == 0) return sqrt(squared);
    double whole = 4 * other->shape.radius * from_centre;
    if (squared >= whole) return piece_lap(other) / 2;
    return 2 * other->shape.radius * trig_asin(sqrt(squared / whole));
}

static bool corners_nearly_conflict(const TrackPair *pair, const Outline *outline) {
    effort_spend(pair->effort, 1);
    for (uint32_t i = 0; i < outline->count; i++) {
        Point a = track_point(pair->own, outline->corners[i].a);
        Point b = track_point(pair->other, outline->corners[i].b);
        if (point_plan_distance(a, b) > pair->clearance * (1 + ZONE_SLACK)) return false;
        if (fabs(a.z - b.z) > pair->headroom * (1 + ZONE_SLACK / 2)) return false;
    }
    return true;
}

bool conflicts_nearly_at(const TrackPair *pair, const Outline *outline) {
    if (!corners_nearly_conflict(pair, outline)) return false;
    /* Only on a curve about as small as the clearance can a side bulge much between its corners. */
    double radius = lesser(pair->own->tightest_radius, pair->other->tightest_radius);
    if (radius > 10 * pair->clearance) return true;
    Outline middles = outline_of_middles(outline);
    return corners_nearly_conflict(pair, &middles);
}

/* Heights are linear in both distances, so the headroom is an exact band too. */
static void clip_to_headroom(const Sweep *sweep, Outline *outline) {
    const Piece *own = sweep->own, *other = sweep->other;
    double rise = own->shape.grade / 100, other_rise = other->shape.grade / 100;
    double base = own->start.point.z - rise * own->start_at;
    double other_base = other->start.point.z - other_rise * other->start_at;
    outline_clip_to_band(outline, rise, -other_rise, other_base - base,
                         sweep->pair->headroom - SPACING_ALLOWANCE);
}

/* The foot at the start of a stretch, how it moves, and how far from it conflicts may lie. */
typedef struct {
    double foot, slope, width;
} Drift;

/* Appends a cell for each lap on which the band meets the window. */
static void add_cells(const Sweep *sweep, Sample first, Sample last, Drift drift) {
    const Piece *own = sweep->own, *other = sweep->other;
    Interval a = {own->start_at + first.along, own->start_at + last.along};
    Interval b = {other->start_at + sweep->window.from, other->start_at + sweep->window.to};
    int laps = other->curvature != 0;
    double lap = laps ? piece_lap(other) : 0;
    double foot = other->start_at + drift.foot;
    if (laps) foot += lap * floor(((b.from + b.to) / 2 - foot) / lap + 0.5);
    double spread = drift.width + fabs(drift.slope) * (a.to - a.from);
    Sample widest = fabs(first.offset) > fabs(last.offset) ? first : last;

    for (int turn = -laps; turn <= laps; turn++) {
        double centre = foot + turn * lap;
        if (centre + spread < b.from || centre - spread > b.to) continue;
        Outline outline = outline_of_rectangle(a, b);
        outline_clip_to_band(&outline, -drift.slope, 1, centre - drift.slope * a.from, drift.width);
        clip_to_headroom(sweep, &outline);
        if (sweep->pair->own == sweep->pair->other) {
            outline_clip(&outline, 1, -1, -sweep->pair->least_lead);
        }
        if (outline.count == 0) continue;
        ARRAY_PUSH(sweep->cells, (Cell){outline_enclose(&outline, drift.slope),
                                        own->start_at + widest.along, fabs(widest.offset), false});
    }
}

/* Whether its middle or a corner truly conflicts in plan. Without this test, two lines that are
 * only just clear would get a zone wherever a straight meets a curve. */
static bool shows_a_conflict(const Sweep *sweep, const Outline *outline) {
    Pairing middle = {0};
    for (uint32_t i = 0; i < outline->count; i++) {
        middle.a += outline->corners[i].a / outline->count;
        middle.b += outline->corners[i].b / outline->count;
    }
    for (uint32_t i = 0; i <= outline->count; i++) {
        Pairing probe = i == 0 ? middle : outline->corners[i - 1];
        Point a = track_point(sweep->pair->own, probe.a),
              b = track_point(sweep->pair->other, probe.b);
        if (point_plan_distance(a, b) < sweep->clearance) return true;
    }
    return false;
}

static bool cells_are_tight(const Sweep *sweep, uint32_t first, double length) {
    for (uint32_t i = first; i < sweep->cells->count; i++) {
        Outline outline = outline_of_band(&sweep->cells->items[i].band);
        if (!conflicts_nearly_at(sweep->pair, &outline)) return false;
        if (length > sweep->slack / 32 && !shows_a_conflict(sweep, &outline)) return false;
    }
    return true;
}

/* False, with no cells added, if one band will not do for the whole stretch. */
static bool cover_with_band(const Sweep *sweep, Sample first, Sample last) {
    const Piece *other = sweep->other;
    double length = last.along - first.along;
    double from_centre = other->shape.radius - greater(first.offset, last.offset);
    if (length < 1e-5 || (other->curvature != 0 && length >= from_centre)) return false;

    /* A bound on the foot's second derivative, and so on how far it strays from an even pace. */
    double bend = fabs(sweep->own->curvature);
    if (other->curvature != 0) bend = (bend + 1 / from_centre) * other->shape.radius / from_centre;
    double stray = bend * length * length / 8;

    double foot = piece_foot(other, first.point.x, first.point.y);
    double travel = piece_foot(other, last.point.x, last.point.y) - foot;
    if (fabs(travel) > piece_lap(other) / 2) travel -= (travel < 0 ? -1 : 1) * piece_lap(other);
    double gap =
        first.offset * last.offset <= 0 ? 0 : lesser(fabs(first.offset), fabs(last.offset));
    Drift drift = {foot, fabs(travel) < 1e-8 ? 0 : travel / length,
                   half_width(other, sweep->clearance, gap, from_centre) + stray + 1e-8};

    uint32_t before = sweep->cells->count;
    add_cells(sweep, first, last, drift);
    if (sweep->cells->count == before) return true;
    if (stray <= sweep->slack / 4 && cells_are_tight(sweep, before, length)) return true;
    sweep->cells->count = before;
    return false;
}

/* A very short stretch conflicts with no more than a slightly wider circle round its middle. */
static void cover_with_circle(const Sweep *sweep, Sample first, Sample middle, Sample last) {
    const Piece *other = sweep->other;
    double radius = sweep->clearance + (last.along - first.along) / 2;
    double width = half_width(other, radius, middle.offset, other->shape.radius - middle.offset);
    add_cells(sweep, first, last,
              (Drift){piece_foot(other, middle.point.x, middle.point.y), 0, width});
}

/* The offset must be monotonic between the two samples. */
static void cover(const Sweep *sweep, Sample first, Sample last) {
    if (!effort_spend(sweep->pair->effort, 1)) return;
    Sample middle = sample_at(sweep, (first.along + last.along) / 2);
    double length = last.along - first.along;
    double span = (length + sweep->window.to - sweep->window.from) / 2 + sweep->clearance;
    if (point_plan_distance(middle.point, sweep->window_middle) > span) return;
    if (cover_with_band(sweep, first, last)) return;
    if (length <= sweep->slack / 64) {
        cover_with_circle(sweep, first, middle, last);
        return;
    }
    cover(sweep, first, middle);
    cover(sweep, middle, last);
}

/* Moves an end that is clear towards the other, until it is only just clear. */
static Sample trimmed(const Sweep *sweep, Sample end, double towards) {
    if (fabs(end.offset) < sweep->clearance) return end;
    effort_spend(sweep->pair->effort, 2);
    double side = end.offset < 0 ? -1 : 1;
    while (fabs(towards - end.along) > 1e-4) {
        Sample middle = sample_at(sweep, (end.along + towards) / 2);
        if (side * middle.offset >= sweep->clearance) {
            end = middle;
        } else {
            towards = middle.along;
        }
    }
    return end;
}

static void cover_monotonic(const Sweep *sweep, Sample first, Sample last) {
    if (lesser(first.offset, last.offset) >= sweep->clearance) return;
    if (greater(first.offset, last.offset) <= -sweep->clearance) return;
    first = trimmed(sweep, first, last.along);
    cover(sweep, first, trimmed(sweep, last, first.along));
}

/* The first distance along the first piece at which the offset turns back, if it does. On an arc it
 * does so again every half lap. */
static double first_extreme(const Sweep *sweep) {
    const Piece *own = sweep->own, *other = sweep->other;
    if (own->curvature == 0 && other->curvature == 0) return INFINITY;
    Point towards = sweep->centre;
    if (other->curvature == 0) {
        towards = centre_of(own);
        towards.x -= own->shape.radius * other->start_sin;
        towards.y += own->shape.radius * other->start_cos;
    }
    double foot = piece_foot(own, towards.x, towards.y);
    if (foot >= 0) return foot;
    return foot + piece_lap(own) / 2;
}

static void cover_window(const Sweep *sweep, double extreme) {
    double length = sweep->own->shape.length;
    Sample first = sample_at(sweep, 0);
    while (first.along < length && effort_spend(sweep->pair->effort, 1)) {
        if (extreme > first.along) {
            Sample last = sample_at(sweep, lesser(extreme, length));
            cover_monotonic(sweep, first, last);
            first = last;
        }
        extreme += piece_lap(sweep->own) / 2;
    }
}

static bool heights_are_clear(const Sweep *sweep) {
    const Piece *own = sweep->own;
    double rise = own->shape.length * own->shape.grade / 100;
    double other_rise = (sweep->window.to - sweep->window.from) * sweep->other->shape.grade / 100;
    double between_middles = fabs(own->start.point.z + rise / 2 - sweep->window_middle.z);
    return between_middles - (fabs(rise) + fabs(other_rise)) / 2 >= sweep->pair->headroom;
}

void conflicts_cover(const TrackPair *pair, const Piece *own, const Piece *other, Cells *cells) {
    double length = other->shape.length;
    if (pair->own == pair->other && other->start_at + length - own->start_at < pair->least_lead) {
        return;
    }
    Sweep sweep = {.pair = pair,
                   .own = own,
                   .other = other,
                   .clearance = pair->clearance - SPACING_ALLOWANCE,
                   .slack = pair->clearance * ZONE_SLACK,
                   .centre = centre_of(other),
                   .cells = cells};
    double extreme = first_extreme(&sweep);
    while (sweep.window.to < length && effort_spend(pair->effort, 1)) {
        double from = sweep.window.to;
        sweep.window = (Interval){from, lesser(from + piece_lap(other) / 2, length)};
        sweep.window_middle = piece_point(other, (from + sweep.window.to) / 2);
        if (!heights_are_clear(&sweep)) cover_window(&sweep, extreme);
    }
}
