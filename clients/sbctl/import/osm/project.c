/* An azimuthal equidistant map about one origin. It has no seam at the poles or the date line. */
#include <math.h>

#include "clients/sbctl/import/osm/survey.h"
#include "core/base/trig.h"

/* WGS 84 */
#define EQUATOR_RADIUS 6378137.0
#define ECCENTRICITY_SQUARED 6.69437999014e-3
#define MEAN_RADIUS 6371008.8

/* Here lengths across the map are stretched by 0.1%. */
#define FAR_FROM_ORIGIN 5e5

static Point earth_centred(double lat, double lon) {
    double normal = EQUATOR_RADIUS / sqrt(1 - ECCENTRICITY_SQUARED * sin(lat) * sin(lat));
    return (Point){normal * cos(lat) * cos(lon), normal * cos(lat) * sin(lon),
                   normal * (1 - ECCENTRICITY_SQUARED) * sin(lat)};
}

/* `origin` and `place` hold a longitude and a latitude. */
static Point project(Point origin, Point place) {
    double lat = radians(origin.y);
    Point from = earth_centred(lat, 0);
    Point to = earth_centred(radians(place.y), radians(place.x - origin.x));
    double east = to.y, north = cos(lat) * (to.z - from.z) - sin(lat) * (to.x - from.x);
    double up = cos(lat) * (to.x - from.x) + sin(lat) * (to.z - from.z);
    double level = hypot(east, north);
    double stretch = level == 0 ? 1 : MEAN_RADIUS * atan2(level, MEAN_RADIUS + up) / level;
    return (Point){east * stretch, north * stretch, 0};
}

/* Rounded, so that the figures printed can be given to --origin to get the same track. */
static Point middle_of(const Survey *survey) {
    Box box = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    const Node *first = NULL;
    ARRAY_EACH (const Node, node, &survey->nodes) {
        if (!node->located) continue;
        if (first == NULL) first = node;
        double lon = first->point.x + remainder(node->point.x - first->point.x, 360);
        box = (Box){lesser(box.min_x, lon), lesser(box.min_y, node->point.y),
                    greater(box.max_x, lon), greater(box.max_y, node->point.y)};
    }
    if (first == NULL) return (Point){0};
    return (Point){round(remainder((box.min_x + box.max_x) / 2, 360) * 1e5) / 1e5,
                   round((box.min_y + box.max_y) / 2 * 1e5) / 1e5, 0};
}

void survey_project(const Import *import, Survey *survey) {
    const ImportOptions *options = &import->options;
    Point middle = middle_of(survey);
    Point origin =
        options->has_origin ? (Point){options->origin_lon, options->origin_lat, 0} : middle;
    if (point_plan_distance(project(origin, middle), (Point){0}) > FAR_FROM_ORIGIN) {
        tally_add(&import->layout->warnings,
                  "an --origin over 500 km away, which distorts the track (latitude comes first)",
                  1);
    }
    ARRAY_EACH (Node, node, &survey->nodes) node->point = project(origin, node->point);
    ARRAY_EACH (Halt, halt, &survey->stops) halt->point = project(origin, halt->point);
    ARRAY_EACH (Halt, halt, &survey->stations) halt->point = project(origin, halt->point);
    buffer_printf(&import->layout->remark,
                  "Map data (c) OpenStreetMap contributors, ODbL 1.0. The origin is %.10g,%.10g.",
                  origin.y, origin.x);
}
