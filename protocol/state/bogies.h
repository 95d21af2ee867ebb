/* A train's bogies as JSON. They are two thirds of the bytes of a stream that has them. */
#pragma once

#include "core/read.h"
#include "protocol/json/write.h"

/* The room that each bogie needs. */
enum { BOGIE_BYTES = 4 * JSON_NUMBER_BYTES };

/* Writes a list of [x, y, z], for at least one run, and returns where it ended. */
char *format_bogies(char *cursor, const BogieRun *runs, uint32_t run_count);
