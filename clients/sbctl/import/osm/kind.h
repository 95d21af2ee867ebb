/* What differs between a main line, a tramway and the rest. All lengths are in metres. */
#pragma once

typedef enum { MAIN_LINE, URBAN, SPECIAL } RailFamily;

typedef struct {
    const char *name;  /* the value of the `railway` tag */
    RailFamily family; /* kinds of one family run into each other, and share stations */
    double least_radius;
    double platform_length;
    double station_reach; /* how far a station's node may be from a stop that does not name it */
} RailKind;

/* A name that is not known gets a main line's figures. */
const RailKind *rail_kind(const char *name);
