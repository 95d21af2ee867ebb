#include "core/train/bogies.h"

#define CHORD_TOLERANCE 2e-8
/* Track distance over chord, on a grade of 100%. */
#define LEAST_STRETCH 0.7

/* Walks back from the head. Distances are kept relative to it, so they lose no precision with age,
 * and are the same to the bit wherever a train stands on one piece. */
typedef struct {
    const Network *network;
    Way way;
    double head_s;
    uint32_t span;
    const Piece *piece;
    double piece_until;  /* behind the head: where this piece or span begins */
    double spacing, run; /* the last chord fitted to this piece, and its track distance */
} Walker;

static double walker_at(const Walker *walker, uint32_t index, double behind) {
    const Span *span = &walker->way.items[index];
    return span->from + span->direction * ((walker->head_s - span->start_s) - behind);
}

static Point walker_point(const Walker *walker, uint32_t index, double behind) {
    const Track *track = network_track(walker->network, walker->way.items[index].track);
    return track_point(track, walker_at(walker, index, behind));
}

/* A train never lies across a reversal, so the span after one is extended instead. */
static uint32_t span_behind(const Walker *walker, uint32_t index, double behind) {
    while (index > 0 && behind > walker->head_s - walker->way.items[index].start_s &&
           !way_reverses_before(walker->way, index)) {
        index--;
    }
    return index;
}

static void walker_seek(Walker *walker, double behind) {
    walker->span = span_behind(walker, walker->span, behind);
    const Span *span = &walker->way.items[walker->span];
    const Track *track = network_track(walker->network, span->track);
    uint32_t index = track_piece_index(track, walker_at(walker, walker->span, behind));
    const Piece *piece = walker->piece = &track->pieces.items[index];
    double entry = piece->start_at + (span->direction == FORWARD ? 0 : piece->shape.length);
    walker->piece_until = walker->head_s - greater(span->start_s, span_s(span, entry));
    walker->spacing = 0;
}

/* The distance along one endless piece between two places `chord` apart. */
static double run_on_piece(const PieceShape *shape, double chord) {
    double rise = shape->grade / 100, diameter = 2 * shape->radius;
    double flat = rise == 0 ? chord : chord / sqrt(1 + rise * rise);
    /* A straight; or a closed curve, which is measured only on the way to refusing it. */
    if (diameter < 1.05 * flat) return flat;
    double run = diameter * trig_asin(flat / diameter);
    for (int i = 0; rise != 0 && i < 8; i++) {
        SinCos half = trig_sincos(run / diameter);
        double plan = diameter * half.sin, reached = sqrt(plan * plan + rise * rise * run * run);
        if (fabs(reached - chord) < CHORD_TOLERANCE) break;
        run += (chord - reached) * reached / (plan * half.cos + rise * rise * run);
    }
    return run;
}

typedef struct {
    double behind;
    uint32_t span;
    bool exact;
} Fit;

/* The secant method, kept within a bracket. With `span` set, only that span's track is used. */
static Fit fit_chord(const Walker *walker, double front, double chord, const uint32_t *span) {
    Point anchor = walker_point(walker, walker->span, front);
    double low = LEAST_STRETCH * chord - JOIN_DISTANCE, high = MOST_STRETCH * chord + JOIN_DISTANCE;
    double run = chord, last_run = 0, last_error = -chord;
    uint32_t near_span = walker->span;
    for (int i = 0; i < 64 && high - low > CHORD_TOLERANCE / 8; i++) {
        uint32_t index = span ? *span : span_behind(walker, walker->span, front + run);
        double error = point_distance(anchor, walker_point(walker, index, front + run)) - chord;
        if (fabs(error) < CHORD_TOLERANCE) return (Fit){front + run, index, true};
        if (error < 0) near_span = index;
        *(error < 0 ? &low : &high) = run;
        double next =
            error == last_error ? low : run - error * (run - last_run) / (error - last_error);
        last_run = run;
        last_error = error;
        run = next > low && next < high ? next : (low + high) / 2;
    }
    return (Fit){front + run, near_span, false};
}

/* For a car that lies on several pieces. Where its rear bogie would fall into the gap of a join,
 * the track before the gap is extended. */
static Bogie straddle(const Walker *walker, double front, double chord) {
    Fit fit = fit_chord(walker, front, chord, NULL);
    if (fit.exact) return (Bogie){fit.behind, 0};
    uint32_t span = fit.span;
    fit = fit_chord(walker, front, chord, &span);
    double edge = walker->head_s - walker->way.items[span].start_s - SAME_PLACE;
    return fit.behind > edge ? (Bogie){edge, edge - fit.behind} : (Bogie){fit.behind, 0};
}

static Bogie rear_bogie(Walker *walker, double front, double chord) {
    if (walker->spacing != chord) {
        walker->spacing = chord;
        walker->run = run_on_piece(&walker->piece->shape, chord);
    }
    if (front + walker->run <= walker->piece_until) return (Bogie){front + walker->run, 0};
    return straddle(walker, front, chord);
}

/* Where the head leaves the walker's piece. */
static double piece_end_s(const Walker *walker) {
    const Span *span = &walker->way.items[walker->span];
    const Piece *piece = walker->piece;
    double exit = piece->start_at + (span->direction == FORWARD ? piece->shape.length : 0);
    return lesser(span_end_s(span), span_s(span, exit)) - SAME_PLACE;
}

/* `bogies` and `rigid_s` are NULL when only the length is wanted. */
static double lay_out(const Posture *posture, const Network *network, Bogie *bogies,
                      double *rigid_s) {
    Walker walker = {.network = network, .way = posture->way, .head_s = posture->head_s};
    walker.span = way_index(walker.way, walker.head_s - SAME_PLACE);
    walker_seek(&walker, 0);
    double head_piece_until = walker.piece_until, head_piece_end_s = piece_end_s(&walker);
    double behind = 0;
    for (uint32_t i = 0; i < posture->consist->cars.count; i++) {
        const Car *car = consist_car(posture->consist, posture->reversed, i);
        double overhang = (car->length - car->bogie_spacing) / 2, front = behind + overhang;
        if (front > walker.piece_until) walker_seek(&walker, front);
        Bogie rear = rear_bogie(&walker, front, car->bogie_spacing);
        behind = rear.behind_head - rear.overrun + overhang;
        if (bogies == NULL) continue;
        bogies[2 * i] = (Bogie){front, 0};
        bogies[2 * i + 1] = rear;
    }
    if (rigid_s) *rigid_s = behind + SAME_PLACE < head_piece_until ? head_piece_end_s : -INFINITY;
    return behind;
}

double posture_length(const Posture *posture, const Network *network) {
    return lay_out(posture, network, NULL, NULL);
}

void train_place_bogies(Train *train, const Network *network) {
    Posture posture = {&train->stock.consist, train->motion.reversed, WAY(&train->route.path),
                       train->motion.head_s};
    train->motion.body_length =
        lay_out(&posture, network, train->motion.bogies, &train->ahead.rigid_s);
}

void train_reverse_bogies(Train *train) {
    uint32_t last = 2 * train->stock.consist.cars.count - 1;
    for (uint32_t i = 0; i < last - i; i++) {
        Bogie front = train->motion.bogies[i], rear = train->motion.bogies[last - i];
        train->motion.bogies[i] =
            (Bogie){train->motion.body_length - rear.behind_head, -rear.overrun};
        train->motion.bogies[last - i] =
            (Bogie){train->motion.body_length - front.behind_head, -front.overrun};
    }
}

void train_bogie_points(const Train *train, const Network *network, Point *points) {
    Walker walker = {
        .network = network, .way = WAY(&train->route.path), .head_s = train->motion.head_s};
    walker.span = way_index(walker.way, walker.head_s - SAME_PLACE);
    walker_seek(&walker, 0);
    uint32_t last = 2 * train->stock.consist.cars.count - 1;
    for (uint32_t i = 0; i <= last; i++) {
        Bogie bogie = train->motion.bogies[i];
        if (bogie.behind_head > walker.piece_until) walker_seek(&walker, bogie.behind_head);
        double at = walker_at(&walker, walker.span, bogie.behind_head - bogie.overrun);
        points[train->motion.reversed ? last - i : i] =
            bogie.overrun == 0
                ? piece_point(walker.piece, at - walker.piece->start_at)
                : walker_point(&walker, walker.span, bogie.behind_head - bogie.overrun);
    }
}
