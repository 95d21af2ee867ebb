/* The railway in a set of OpenStreetMap files, in local metres. The files are read twice, for the
 * ways and then for the nodes that those need, so nothing else of the town is ever kept. */
#pragma once

#include "clients/sbctl/import/import.h"
#include "clients/sbctl/import/osm/kind.h"

typedef struct {
    int64_t id;
    uint32_t first_node, node_count; /* in the survey's `way_nodes` */
    const RailKind *kind;
    int level;
    int one_way, preferred; /* 1 along the way, -1 against it */
    double speed_limit;
} Way;

typedef struct {
    uint32_t space; /* ids are unique only within one of these */
    int64_t id;
    Point point;          /* longitude and latitude until the survey is projected */
    const RailKind *kind; /* of a way that it is on */
    bool located;
    bool tagged_crossing, tagged_switch, tagged_single_slip;
    int turnout_side; /* 1 left, -1 right */
} Node;

/* A place where trains halt, or a station. */
typedef struct {
    int64_t id;
    Point point;
    char name[128];
    double reach;         /* how far from it the track may be */
    const RailKind *kind; /* NULL for a stop that is on no way */
} Halt;

typedef ARRAY(Halt) Halts;

typedef struct {
    ARRAY(Way) ways;
    IdList way_nodes;
    ARRAY(Node) nodes;
    Halts stops, stations;
} Survey;

/* Free the survey whatever the outcome. */
bool survey_read(const Import *import, Survey *survey);
/* Turns longitudes and latitudes into metres, and notes the origin in the layout. */
void survey_project(const Import *import, Survey *survey);
void survey_free(Survey *survey);
