#include "clients/sbctl/import/osm/element.h"

#include <stdio.h>
#include <strings.h>

#include "core/base/limits.h"
#include "core/base/trig.h"

enum { MAX_WAY_POINTS = 1000000, MAX_LAYER = 10 };

static bool equal(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

static bool is_set(const char *value) {
    return !equal(value, "no") && !equal(value, "false") && !equal(value, "0") && *value != '\0';
}

/* In m/s, from what follows a speed's number. 0 if it is no unit. */
static double speed_unit(const char *text) {
    static const char blanks[] = " \xc2\xa0"; /* with the no-break space */
    text += strspn(text, blanks);
    if (strncasecmp(text, "mph", 3) == 0) return 0.44704;
    if (strncasecmp(text, "knots", 5) == 0) return 1852.0 / 3600;
    bool metric = *text == '\0' || *text == ';' || strncasecmp(text, "km", 2) == 0 ||
                  strncasecmp(text, "kph", 3) == 0;
    return metric ? 1 / 3.6 : 0;
}

/* Of "80", "50 mph" or "80;100", the lowest in m/s. 0 if it is no speed. */
static double parse_speed(const char *text) {
    double lowest = 0;
    for (char *end; text != NULL; text = (end = strchr(end, ';')) ? end + 1 : NULL) {
        double number = strtod(text, &end);
        double unit = speed_unit(end);
        double speed = number * unit;
        if (speed >= MIN_SPEED && speed <= MAX_SPEED && (lowest == 0 || speed < lowest)) {
            lowest = speed;
        }
    }
    return lowest;
}

static void set_speed(OsmTags *tags, double *slot, const char *value) {
    double speed = parse_speed(value);
    if (speed != 0) *slot = *slot == 0 ? speed : lesser(*slot, speed);
    if (speed == 0 && *value != '\0' && !equal(value, "none")) tags->bad_speed = true;
}

static void set_layer(OsmTags *tags, const char *value) {
    char *end;
    long layer = strtol(value, &end, 10);
    tags->has_layer = end != value;
    tags->layer = (int)clamp((double)layer, -MAX_LAYER, MAX_LAYER);
}

void osm_tags_set(OsmTags *tags, const char *key, const char *value) {
    if (equal(key, "railway")) snprintf(tags->railway, sizeof tags->railway, "%s", value);
    if (equal(key, "station")) snprintf(tags->station, sizeof tags->station, "%s", value);
    if (equal(key, "name")) snprintf(tags->name, sizeof tags->name, "%s", value);
    if (equal(key, "public_transport")) tags->stop_position = equal(value, "stop_position");
    if (equal(key, "railway:switch")) tags->single_slip = equal(value, "single_slip");
    if (equal(key, "bridge")) tags->bridge = is_set(value);
    if (equal(key, "tunnel")) tags->tunnel = is_set(value);
    if (equal(key, "area")) tags->area = is_set(value);
    if (equal(key, "layer")) set_layer(tags, value);
    if (equal(key, "maxspeed")) set_speed(tags, &tags->speed, value);
    if (equal(key, "maxspeed:forward") || equal(key, "maxspeed:backward")) {
        set_speed(tags, &tags->directional_speed, value);
    }
    if (equal(key, "railway:turnout_side")) {
        tags->turnout_side = equal(value, "left") - equal(value, "right");
    }
    if (equal(key, "railway:preferred_direction")) {
        tags->preferred = equal(value, "forward") - equal(value, "backward");
    }
    if (equal(key, "oneway")) {
        bool along = equal(value, "yes") || equal(value, "true") || equal(value, "1");
        tags->one_way = along - (equal(value, "-1") || equal(value, "reverse"));
    }
}

int osm_tags_level(const OsmTags *tags) {
    /* Within one layer, a bridge is above and a tunnel below. */
    int structure = tags->bridge - tags->tunnel;
    return 3 * (tags->has_layer ? tags->layer : structure) + structure;
}

void osm_element_start(OsmElement *element, bool is_way, uint32_t line) {
    element->is_way = is_way;
    element->line = line;
    element->point = (OsmPoint){0};
    element->tags = (OsmTags){0};
    element->points.count = 0;
}

bool osm_element_add(OsmElement *element, OsmPoint point, Source *source) {
    if (element->points.count == MAX_WAY_POINTS) {
        return source_fail(source, element->line, "a way has over %d nodes", MAX_WAY_POINTS);
    }
    ARRAY_PUSH(&element->points, point);
    return true;
}

bool osm_check_remark(Source *source, uint32_t line, const char *remark) {
    return strstr(remark, "runtime error") == NULL ||
           source_fail(source, line, "Overpass did not finish this answer: %s", remark);
}
