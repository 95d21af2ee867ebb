/* Overpass JSON, whose records are elements, and GeoJSON, whose records are features. */
#include <math.h>

#include "clients/sbctl/import/osm/element.h"
#include "clients/sbctl/import/osm/records.h"
#include "clients/sbctl/json.h"

typedef struct {
    Source *source;
    const OsmVisitor *visitor;
    OsmElement element;
} Reader;

static bool has_type(const cJSON *object, const char *type) {
    return strcmp(member_text(object, "type"), type) == 0;
}

/* GIS programs turn tags into numbers and booleans. */
static void read_tags(const cJSON *object, OsmTags *tags) {
    if (!cJSON_IsObject(object)) return;
    for (const cJSON *tag = object->child; tag != NULL; tag = tag->next) {
        if (cJSON_IsString(tag)) osm_tags_set(tags, tag->string, tag->valuestring);
        if (cJSON_IsBool(tag)) osm_tags_set(tags, tag->string, cJSON_IsTrue(tag) ? "yes" : "no");
        if (cJSON_IsNumber(tag)) {
            char number[32];
            snprintf(number, sizeof number, "%g", tag->valuedouble);
            osm_tags_set(tags, tag->string, number);
        }
    }
}

/* From 123 or "way/123". */
static void read_id(const cJSON *id, OsmPoint *point) {
    if (cJSON_IsNumber(id) && fabs(id->valuedouble) < 9e18) {
        point->id = (int64_t)id->valuedouble;
        point->has_id = true;
    } else if (cJSON_IsString(id)) {
        const char *digits = id->valuestring + strcspn(id->valuestring, "-0123456789");
        point->id = strtoll(digits, NULL, 10);
        point->has_id = *digits != '\0';
    }
}

static bool read_place(Reader *reader, const cJSON *lat, const cJSON *lon, OsmPoint *point) {
    if (lat == NULL || lon == NULL || !cJSON_IsNumber(lat) || !cJSON_IsNumber(lon)) {
        return source_fail(reader->source, reader->element.line,
                           "a position needs a longitude and a latitude, as numbers");
    }
    point->lat = lat->valuedouble;
    point->lon = lon->valuedouble;
    point->has_place = true;
    return true;
}

static bool read_lat_lon(Reader *reader, const cJSON *object, OsmPoint *point) {
    const cJSON *lat = json_member(object, "lat"), *lon = json_member(object, "lon");
    return (lat == NULL && lon == NULL) || read_place(reader, lat, lon, point);
}

static const cJSON *first_item(const cJSON *array) {
    return cJSON_IsArray(array) ? array->child : NULL;
}

static void emit(Reader *reader) {
    if (reader->source->fault->failed) return;
    reader->visitor->visit(reader->visitor->context, &reader->element);
}

static void read_element(Reader *reader, const cJSON *record) {
    OsmElement *element = &reader->element;
    read_id(json_member(record, "id"), &element->point);
    read_tags(json_member(record, "tags"), &element->tags);
    if (!read_lat_lon(reader, record, &element->point)) return;
    const cJSON *id = first_item(json_member(record, "nodes"));
    const cJSON *place = first_item(json_member(record, "geometry"));
    while (id != NULL || place != NULL) {
        OsmPoint point = {0};
        read_id(id, &point);
        if (!read_lat_lon(reader, place, &point)) return;
        if (!osm_element_add(element, point, reader->source)) return;
        if (id != NULL) id = id->next;
        if (place != NULL) place = place->next;
    }
    emit(reader);
}

static bool read_position(Reader *reader, const cJSON *position, OsmPoint *point) {
    const cJSON *lon = first_item(position);
    return read_place(reader, lon != NULL ? lon->next : NULL, lon, point);
}

/* Any list of positions is a line, however deep the geometry's type nests it. */
static void read_lines(Reader *reader, const cJSON *list) {
    const cJSON *first = first_item(list);
    if (first == NULL) return;
    if (cJSON_IsArray(first) && (first->child == NULL || cJSON_IsArray(first->child))) {
        for (const cJSON *part = first; part != NULL; part = part->next) read_lines(reader, part);
        return;
    }
    reader->element.points.count = 0;
    for (const cJSON *position = first; position != NULL; position = position->next) {
        OsmPoint point = {0};
        if (!read_position(reader, position, &point)) return;
        if (!osm_element_add(&reader->element, point, reader->source)) return;
    }
    emit(reader);
}

static void read_geometry(Reader *reader, const cJSON *geometry) {
    const cJSON *coordinates = json_member(geometry, "coordinates");
    if (has_type(geometry, "Point")) {
        if (reader->element.is_way || first_item(coordinates) == NULL) return;
        if (read_position(reader, coordinates, &reader->element.point)) emit(reader);
    } else if (reader->element.is_way && !has_type(geometry, "MultiPoint")) {
        read_lines(reader, coordinates);
    }
    for (const cJSON *part = first_item(json_member(geometry, "geometries")); part;
         part = part->next) {
        read_geometry(reader, part);
    }
}

static void read_feature(Reader *reader, const cJSON *feature) {
    OsmElement *element = &reader->element;
    const cJSON *properties = json_member(feature, "properties");
    read_tags(properties, &element->tags);
    read_tags(json_member(properties, "tags"), &element->tags);
    if (element->tags.railway[0] == '\0' && !element->tags.stop_position) return;
    read_id(json_member(feature, "id"), &element->point);
    read_id(json_member(properties, "osm_id"), &element->point);
    read_id(json_member(properties, "@id"), &element->point);
    /* The id is only a name here: lines do not list their nodes, so they meet by place. */
    element->point.has_id = false;
    read_geometry(reader, json_member(feature, "geometry"));
}

static void on_record(void *context, const cJSON *record, uint32_t line) {
    Reader *reader = context;
    bool wants_ways = reader->visitor->wants_ways;
    osm_element_start(&reader->element, wants_ways, line);
    if (has_type(record, "Feature")) read_feature(reader, record);
    if (has_type(record, wants_ways ? "way" : "node")) read_element(reader, record);
    osm_check_remark(reader->source, 0, member_text(record, "remark"));
}

bool osm_read_json(Source *source, const OsmVisitor *visitor) {
    Reader reader = {.source = source, .visitor = visitor};
    bool read = json_read_records(source, on_record, &reader);
    ARRAY_FREE(&reader.element.points);
    return read;
}
