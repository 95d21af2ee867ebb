/* OpenStreetMap's nodes and ways, as every one of its formats hands them over. */
#pragma once

#include "clients/sbctl/import/source.h"
#include "core/base/array.h"

/* The few tags that matter to a railway. A zeroed one has none. */
typedef struct {
    char railway[32], station[32], name[128];
    bool stop_position, single_slip, bridge, tunnel, area, has_layer, bad_speed;
    int layer;
    int one_way, preferred;          /* 1 along the way, -1 against it */
    int turnout_side;                /* 1 left, -1 right */
    double speed, directional_speed; /* m/s, or 0 */
} OsmTags;

void osm_tags_set(OsmTags *tags, const char *key, const char *value);
/* Higher passes over lower, and 0 is the ground. */
int osm_tags_level(const OsmTags *tags);

/* A node, or a way's mention of one. Formats give its id, its place, or both. */
typedef struct {
    int64_t id;
    double lat, lon;
    bool has_id, has_place;
} OsmPoint;

typedef struct {
    bool is_way;
    uint32_t line;
    OsmPoint point; /* of a way, only the id is set */
    OsmTags tags;
    ARRAY(OsmPoint) points; /* a way's */
} OsmElement;

/* Empties the element for reuse. */
void osm_element_start(OsmElement *element, bool is_way, uint32_t line);
/* Refuses a way of absurd length. */
bool osm_element_add(OsmElement *element, OsmPoint point, Source *source);

typedef struct {
    /* To stop, it sets the source's fault. */
    void (*visit)(void *context, const OsmElement *element);
    void *context;
    bool wants_ways; /* or else nodes; a reader may pass over the other kind */
} OsmVisitor;

bool osm_read_xml(Source *source, const OsmVisitor *visitor);
bool osm_read_json(Source *source, const OsmVisitor *visitor);
bool osm_read_pbf(Source *source, const OsmVisitor *visitor);

/* Overpass ends an answer that it could not finish with a remark. False if this is one. */
bool osm_check_remark(Source *source, uint32_t line, const char *remark);
