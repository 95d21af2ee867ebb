#include "core/train/bogies.h"

#define CHORD_TOLERANCE 2e-8
/* Track distance over chord, on a grade of 100%. */
#define LEAST_STRETCH 0.7
/* A valid train covers at least half its length of track, even if a gap is half of a tiny car. */
#define LEAST_STRETCH_OVER_GAP 0.55
/* Two spans may meet with a gap, so it matters which a bogie is on. A bogie stays on a span until
 * it is this far past its end, and is recorded well within it. Then rounding, reversing and the
 * dropping of slivers from a path cannot put it on another. */
#define SPAN_MARGIN (8 * SAME_PLACE)

/* Walks back from the head. Distances are kept relative to it, so they lose no precision with age,
 * and are the same to the bit wherever a train stands on one piece. */
typedef struct {
    const Network *network;
    Way way;
    double head_s;
    uint32_t span, piece_index;
    const Piece *piece;
    double piece_until;  /* behind the head: where this piece or span begins */
    Interval inside;     /* likewise: the part of the piece that is clear of both margins */
    double spacing, run; /* the last chord fitted to this piece, and its track distance */
} Walker;

static double walker_at(const Walker *walker, uint32_t index, double behind) {
    const Span *span = &walker->way.items[index];
    return span->from + span->direction * ((walker->head_s - span->start_s) - behind);
}

/* How far behind the head a span starts. */
static double start_behind(const Walker *walker, uint32_t index) {
    return walker->head_s - walker->way.items[index].start_s;
}

/* A train never lies across a reversal, so the span after one is extended instead. */
static inline uint32_t span_behind(const Walker *walker, uint32_t index, double behind) {
    while (index > 0 && behind > start_behind(walker, index) &&
           !way_reverses_before(walker->way, index)) {
        index--;
    }
    return index;
}

/* The span that carries a bogie there. It is `index`, or one that reaches well behind that. */
static inline uint32_t carrying_span(const Walker *walker, uint32_t index, double behind) {
    uint32_t found = span_behind(walker, index, behind - SPAN_MARGIN);
    while (found < index && span_length(&walker->way.items[found]) < SPAN_MARGIN) found++;
    return found;
}

static inline Bogie bogie_on(const Walker *walker, uint32_t index, double behind) {
    double end_behind = walker->head_s - span_end_s(&walker->way.items[index]);
    double recorded = greater(behind, end_behind + SPAN_MARGIN / 4);
    recorded = lesser(recorded, start_behind(walker, index) - SPAN_MARGIN / 4);
    return (Bogie){recorded, recorded - behind};
}

/* Past either end of the span, this is the piece at that end. */
static inline uint32_t piece_under(const Walker *walker, const Track *track, double behind) {
    if (track->pieces.count == 1) return 0;
    double at = walker_at(walker, walker->span, bogie_on(walker, walker->span, behind).behind_head);
    return track_piece_index_near(track, at, walker->piece_index);
}

/* Where the head leaves the walker's piece, less the margin. */
static inline double piece_end_s(const Walker *walker) {
    const Span *span = &walker->way.items[walker->span];
    const Piece *piece = walker->piece;
    double exit = piece->start_at + (span->direction == FORWARD ? piece->shape.length : 0);
    return lesser(span_end_s(span), span_s(span, exit)) - SPAN_MARGIN;
}

static inline void walker_enter(Walker *walker, uint32_t span_index, double behind) {
    walker->span = span_index;
    const Span *span = &walker->way.items[walker->span];
    const Track *track = network_track(walker->network, span->track);
    walker->piece_index = piece_under(walker, track, behind);
    const Piece *piece = walker->piece = &track->pieces.items[walker->piece_index];
    double entry = piece->start_at + (span->direction == FORWARD ? 0 : piece->shape.length);
    walker->piece_until = walker->head_s - greater(span->start_s, span_s(span, entry));
    walker->inside =
        (Interval){walker->head_s - piece_end_s(walker), walker->piece_until - SPAN_MARGIN};
    walker->spacing = 0;
}

static bool is_inside(const Walker *walker, double behind) {
    return behind > walker->inside.from && behind < walker->inside.to;
}

/* On the walker's piece, which is extended if need be. */
static inline Point walker_point(const Walker *walker, double behind) {
    return piece_point(walker->piece,
                       walker_at(walker, walker->span, behind) - walker->piece->start_at);
}

/* On the walker's span. */
static Bogie walker_bogie(const Walker *walker, double behind) {
    return is_inside(walker, behind) ? (Bogie){behind, 0} : bogie_on(walker, walker->span, behind);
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

/* The secant method, kept within a bracket. With `span` set, only that span is used, and extended.
 */
static Fit fit_chord(const Walker *walker, double front, double chord, const uint32_t *span) {
    Point anchor = walker_point(walker, front);
    Walker rear = *walker;
    /* The gap of a join adds to the chord, or takes from it, and not to the track distance. */
    double low = greater(LEAST_STRETCH_OVER_GAP * chord, LEAST_STRETCH * chord - JOIN_DISTANCE);
    double high = MOST_STRETCH * chord + JOIN_DISTANCE;
    double run = chord, last_run = 0, last_error = -chord;
    uint32_t near_span = walker->span;
    for (int i = 0; i < 64 && high - low > CHORD_TOLERANCE / 8; i++) {
        double behind = front + run;
        if (!is_inside(&rear, behind) || (span && *span != rear.span))
            walker_enter(&rear, span ? *span : carrying_span(walker, walker->span, behind), behind);
        double error = point_distance(anchor, walker_point(&rear, behind)) - chord;
        if (fabs(error) < CHORD_TOLERANCE) return (Fit){behind, rear.span, true};
        if (error < 0) near_span = rear.span;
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
 * a span before the gap is extended. */
static Bogie straddle(const Walker *walker, double front, double chord) {
    Fit fit = fit_chord(walker, front, chord, NULL);
    for (uint32_t span = fit.span; !fit.exact && span <= walker->span; span++) {
        if (span == walker->span || span_length(&walker->way.items[span]) >= SPAN_MARGIN)
            fit = fit_chord(walker, front, chord, &span);
    }
    return bogie_on(walker, fit.span, fit.behind);
}

static Bogie rear_bogie(Walker *walker, double front, double chord) {
    if (walker->spacing != chord) {
        walker->spacing = chord;
        walker->run = run_on_piece(&walker->piece->shape, chord);
    }
    if (front + walker->run <= walker->piece_until)
        return walker_bogie(walker, front + walker->run);
    return straddle(walker, front, chord);
}

/* The first span under the train that is long enough to carry a bogie. */
static uint32_t head_span(const Walker *walker) {
    uint32_t index = way_index(walker->way, walker->head_s - SAME_PLACE);
    while (index > 0 && !way_reverses_before(walker->way, index) &&
           lesser(start_behind(walker, index), span_length(&walker->way.items[index])) <
               SPAN_MARGIN)
        index--;
    return index;
}

/* Sets the train's bogies, `head_piece` and `rigid_s`. With no train, it only measures. */
static double lay_out(const Posture *posture, const Network *network, Train *train) {
    Bogie *bogies = train ? train->motion.bogies : NULL;
    Walker walker = {.network = network,
                     .way = posture->way,
                     .head_s = posture->head_s,
                     .piece_index = train ? train->motion.head_piece : 0};
    walker_enter(&walker, head_span(&walker), 0);
    if (train) train->motion.head_piece = walker.piece_index;
    double head_piece_until = walker.piece_until, head_piece_end_s = piece_end_s(&walker);
    double behind = 0;
    for (uint32_t i = 0; i < posture->consist->cars.count; i++) {
        const Car *car = consist_car(posture->consist, posture->reversed, i);
        double overhang = (car->length - car->bogie_spacing) / 2, front = behind + overhang;
        Bogie leading = {front, 0}, rear = {front + walker.run, 0};
        /* Most cars are like the one before, and on the same piece. */
        if (walker.spacing != car->bogie_spacing || front <= walker.inside.from ||
            rear.behind_head >= walker.inside.to) {
            if (front > walker.piece_until)
                walker_enter(&walker, carrying_span(&walker, walker.span, front), front);
            leading = walker_bogie(&walker, front);
            rear = rear_bogie(&walker, front, car->bogie_spacing);
        }
        behind = bogie_behind(&rear) + overhang;
        if (bogies == NULL) continue;
        bogies[2 * i] = leading;
        bogies[2 * i + 1] = rear;
    }
    if (train)
        train->ahead.rigid_s =
            behind + SPAN_MARGIN < head_piece_until ? head_piece_end_s : -INFINITY;
    return behind;
}

double posture_length(const Posture *posture, const Network *network) {
    return lay_out(posture, network, NULL);
}

void train_place_bogies(Train *train, const Network *network) {
    Posture posture = {&train->stock.consist, train->motion.reversed, WAY(&train->route.path),
                       train->motion.head_s};
    train->motion.body_length = lay_out(&posture, network, train);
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

/* The first bogie from `bogie` on that is behind the walker's piece. */
static const Bogie *end_of_run(const Walker *walker, const Bogie *bogie, const Bogie *end) {
    if (end[-1].behind_head <= walker->piece_until) return end;
    while (++bogie < end && bogie->behind_head <= walker->piece_until) continue;
    return bogie;
}

static inline void walker_start(Walker *walker, const Train *train, const Network *network) {
    walker->network = network;
    walker->piece_index = train->motion.head_piece;
    walker->way = WAY(&train->route.path);
    walker->head_s = train->motion.head_s;
    walker_enter(walker, way_index(walker->way, walker->head_s - SAME_PLACE), 0);
}

/* Walks back to `bogie`, and gives the run that goes from there towards the tail, without
 * its distances. */
static inline BogieRun run_from(Walker *walker, const Bogie *bogie, const Bogie *end) {
    double behind = bogie->behind_head;
    if (behind > walker->piece_until)
        walker_enter(walker, span_behind(walker, walker->span, behind), behind);
    return (BogieRun){.piece = walker->piece,
                      .head_at = walker_at(walker, walker->span, 0) - walker->piece->start_at,
                      .count = (uint32_t)(end_of_run(walker, bogie, end) - bogie),
                      .direction = walker->way.items[walker->span].direction};
}

static void reverse_runs(BogieRun *runs, uint32_t count) {
    for (uint32_t i = 0; i < count / 2; i++) {
        BogieRun front = runs[i];
        runs[i] = runs[count - 1 - i];
        runs[count - 1 - i] = front;
    }
}

uint32_t train_bogie_runs(const Train *train, const Network *network, BogieRun *runs,
                          double *behind) {
    Walker walker;
    walker_start(&walker, train, network);
    const Bogie *bogies = train->motion.bogies;
    uint32_t count = 2 * train->stock.consist.cars.count, run_count = 0;
    bool reversed = train->motion.reversed;
    for (uint32_t i = 0; i < count; i++)
        behind[i] = bogie_behind(&bogies[reversed ? count - 1 - i : i]);
    for (uint32_t i = 0; i < count; i += runs[run_count++].count) {
        BogieRun run = run_from(&walker, bogies + i, bogies + count);
        run.behind = behind + (reversed ? count - run.count - i : i);
        runs[run_count] = run;
    }
    if (reversed) reverse_runs(runs, run_count);
    return run_count;
}

void train_bogie_points(const Train *train, const Network *network, Point *points) {
    Walker walker;
    walker_start(&walker, train, network);
    const Bogie *bogies = train->motion.bogies;
    uint32_t count = 2 * train->stock.consist.cars.count;
    for (uint32_t i = 0; i < count;) {
        BogieRun run = run_from(&walker, bogies + i, bogies + count);
        bool straight = bogie_run_is_straight(&run);
        BogieLine line = straight ? bogie_run_line(&run) : (BogieLine){0};
        for (uint32_t end = i + run.count; i < end; i++) {
            double behind = bogie_behind(&bogies[i]);
            points[train->motion.reversed ? count - 1 - i : i] =
                straight ? bogie_on_line(&line, behind) : bogie_on_curve(&run, behind);
        }
    }
}
