/* Where bogies are in space. A train keeps only their distances behind its head, so a reader is
 * given them piece by piece, and works out the coordinates that it needs. */
#pragma once

#include <stddef.h>

#include "core/track/track.h"

typedef struct {
    double behind_head; /* along the path */
    /* How far ahead of that place it lies, on the same piece. It is 0 except at a join. */
    double overrun;
} Bogie;

/* How far behind the head it lies, with its overrun taken off. */
static inline double bogie_behind(const Bogie *bogie) {
    return bogie->behind_head - bogie->overrun;
}

/* Bogies that lie on one piece, in the order in which their train was built. */
typedef struct {
    const Piece *piece;
    double head_at; /* from the piece's start, were it extended as far as the head */
    const Bogie *first;
    uint16_t count;
    int16_t step; /* from one to the next: -1 while the train is reversed */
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

static inline Point bogie_on_line(const BogieLine *line, const Bogie *bogie) {
    double behind = bogie_behind(bogie);
    return (Point){line->head.x - behind * line->along.x, line->head.y - behind * line->along.y,
                   line->head.z - behind * line->along.z};
}

static inline Point bogie_on_curve(const BogieRun *run, const Bogie *bogie) {
    return piece_point(run->piece, run->head_at - run->direction * bogie_behind(bogie));
}
