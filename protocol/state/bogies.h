/* A train's bogies as JSON. They are two thirds of the bytes of a stream that has them. */
#pragma once

#include "core/read.h"
#include "protocol/json/write.h"

/* The room that each bogie needs. */
enum { BOGIE_BYTES = 4 * JSON_NUMBER_BYTES, JOINT_BYTES = 32 };

typedef enum { AXIS_X, AXIS_Y, AXIS_Z } Axis;

/* On level track all bogies have the same z, and along a grid line the same x or y. What they share
 * is formatted once, into the joint: the text from the last coordinate that varies in one point to
 * the first in the next. */
typedef struct {
    uint8_t first, last; /* each an Axis; the first is never z */
    uint8_t length;
    uint8_t lead; /* how much of that belongs to the next point */
    char text[JOINT_BYTES + JSON_NUMBER_BYTES];
} Joint;

void joint_make(Joint *joint, const Piece *piece);

/* Each writes points with "],[" between them, but no bracket at either end. The joint is that of
 * the run's piece. `whole_metres` promises that every distance in the run is a whole number. */
char *format_bogie_run(char *cursor, const BogieRun *run, const Joint *joint, bool whole_metres);
char *format_bogies(char *cursor, const BogieRun *runs, uint32_t run_count);
