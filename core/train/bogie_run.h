/* Where bogies are in space. A train keeps only their distances behind its head, so a reader is
 * given them piece by piece, and works out the coordinates that it needs. */
#pragma once

#include "core/track/track.h"

/* Bogies that lie on one piece, in the order in which their train was built. */
typedef struct {
    const Piece *piece;
    double head_at;       /* from the piece's start, were it extended as far as the head */
    const double *behind; /* how far each is from the head, along the piece */
    uint32_t count;
    Direction direction;
} BogieRun;

/* The line of a straight piece, through the head. */
typedef struct {
    Point head, along;
} BogieLine;

static inline bool bogie_run_is_straight(const BogieRun *run) {
    return run->piece->curvature == 0;
}

static inline BogieLine bogie_run_line(const BogieRun *run) {
    const Piece *piece = run->piece;
    double direction = run->direction;
    return (BogieLine){piece_point(piece, run->head_at),
                       {direction * piece->start_cos, direction * piece->start_sin,
                        direction * piece->shape.grade / 100}};
}

static inline Point bogie_on_line(const BogieLine *line, double behind) {
    return (Point){line->head.x - behind * line->along.x, line->head.y - behind * line->along.y,
                   line->head.z - behind * line->along.z};
}

static inline Point bogie_on_curve(const BogieRun *run, double behind) {
    return piece_point(run->piece, run->head_at - run->direction * behind);
}
