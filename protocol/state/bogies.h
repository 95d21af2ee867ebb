/* A train's bogies as JSON. They are two thirds of the bytes of a stream that has them. */
#pragma once

#include "protocol/state/separator.h"

/* The room that each bogie needs. */
enum { BOGIE_BYTES = 4 * JSON_NUMBER_BYTES };

/* Each writes points with "],[" between them, but no bracket at either end. The separator is that
 * of the run's piece. `whole_metres` promises that every distance in the run is a whole number. */
char *format_bogie_run(char *cursor, const BogieRun *run, const Separator *separator,
                       bool whole_metres);
char *format_bogies(char *cursor, const BogieRun *runs, uint32_t run_count);
