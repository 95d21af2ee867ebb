/* Why a command was refused. A function that takes a RailError returns false after filling it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "core/base/ids.h"

typedef enum {
    RAIL_OK,
    RAIL_PARSE_ERROR,
    RAIL_INVALID_REQUEST,
    RAIL_UNKNOWN_METHOD,
    RAIL_INVALID_PARAMS,
    RAIL_NOT_FOUND,
    RAIL_ALREADY_EXISTS,
    RAIL_DOES_NOT_FIT,
    RAIL_OCCUPIED,
    RAIL_NO_ROUTE,
    RAIL_UNAUTHORIZED,
    RAIL_FORBIDDEN,
    RAIL_LIMIT,
    RAIL_UNAVAILABLE,
} RailReason;

typedef struct {
    RailReason reason;
    char path[160];    /* the parameter at fault, such as "pieces[2].radius"; may be empty */
    char message[512]; /* may be cut in the middle of a UTF-8 sequence */
    char train[65];    /* the train in the way, for RAIL_OCCUPIED; else empty */
    /* For RAIL_NO_ROUTE: a Cause, and the place to look, if there is one. */
    struct {
        int cause;
        char track[65];
        double at;
    } why;
} RailError;

void rail_describe(RailError *error, RailReason reason, const char *path, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* Fills the error and is false, for `return rail_fail(error, reason, path, format, ...)`. */
#define rail_fail(...) (rail_describe(__VA_ARGS__), false)
