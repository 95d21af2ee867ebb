/* Why a train stands. */
#pragma once

#include "core/track/network.h"

/* Snapshots hold these numbers, so new ones go at the end. */
typedef enum {
    CAUSE_NONE,
    CAUSE_DWELL,
    CAUSE_TIMETABLE,
    CAUSE_HEADWAY,
    CAUSE_HOLD,
    CAUSE_TRAIN,
    CAUSE_STOP_FULL,
    CAUSE_STOP_GONE,
    CAUSE_NOT_CONNECTED,
    CAUSE_ONE_WAY,
    CAUSE_CURVE,
    CAUSE_CLASS,
    CAUSE_CANNOT_REVERSE,
    CAUSE_TOO_LONG,
    CAUSE_GRADE,
    CAUSE_BUFFER,
    CAUSE_ACCESS,
    CAUSE_TURNOUT,
    CAUSE_SIGNAL,
    CAUSE_COUNT,
} Cause;

typedef struct {
    Cause cause;
    /* By name, so that it outlives the thing. */
    union {
        Text *track;  /* the place to look; may be NULL */
        Text *signal; /* for CAUSE_SIGNAL */
    };
    double at;
    double until; /* on the world's clock; 0 if it is not known */
} Why;

/* The text is borrowed from the track. */
Why why_at(Cause cause, const Network *network, Place place);
/* Copies `from`, sharing its text. True if that changed anything. */
bool why_set(Why *why, Why from);
void why_code(Why *why, Codec *codec);
/* Writes what a player can do about the cause of having no route. */
void why_advise(Cause cause, const char *track, double at, char *text, size_t size);
