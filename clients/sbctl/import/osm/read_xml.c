#include <errno.h>

#include "clients/sbctl/import/osm/element.h"
#include "clients/sbctl/import/xml.h"

enum { MAX_REMARK_BYTES = 400 };

typedef struct {
    Source *source;
    const OsmVisitor *visitor;
    OsmElement element;
    bool in_element, in_remark;
    Buffer remark;
} Reader;

static bool bad_value(Reader *reader, const XmlTag *tag, const char *name) {
    const char *value = xml_attribute(tag, name);
    if (value == NULL)
        return source_fail(reader->source, tag->line, "<%s> has no %s", tag->name, name);
    return source_fail(reader->source, tag->line, "%s=\"%.40s\" is not a number", name, value);
}

static bool read_degrees(Reader *reader, const XmlTag *tag, const char *name, double *degrees) {
    const char *text = xml_attribute(tag, name);
    char *end = NULL;
    if (text != NULL) *degrees = strtod(text, &end);
    return (end != text && end[strspn(end, " ")] == '\0') || bad_value(reader, tag, name);
}

static bool read_point(Reader *reader, const XmlTag *tag, const char *id_name, OsmPoint *point) {
    const char *id = xml_attribute(tag, id_name);
    point->has_id = id != NULL;
    point->has_place = xml_attribute(tag, "lat") != NULL || xml_attribute(tag, "lon") != NULL;
    if (id != NULL) {
        char *end;
        errno = 0;
        point->id = strtoll(id, &end, 10);
        if (end == id || *end != '\0' || errno != 0) return bad_value(reader, tag, id_name);
    }
    return !point->has_place || (read_degrees(reader, tag, "lat", &point->lat) &&
                                 read_degrees(reader, tag, "lon", &point->lon));
}

static bool has_value(const XmlTag *tag, const char *name, const char *wanted) {
    const char *value = xml_attribute(tag, name);
    return value != NULL && strcmp(value, wanted) == 0;
}

static void open_element(Reader *reader, const XmlTag *tag) {
    bool wants_ways = reader->visitor->wants_ways;
    reader->in_remark = strcmp(tag->name, "remark") == 0;
    reader->in_element = strcmp(tag->name, wants_ways ? "way" : "node") == 0 &&
                         !has_value(tag, "action", "delete") && !has_value(tag, "visible", "false");
    reader->remark.length = 0;
    osm_element_start(&reader->element, wants_ways, tag->line);
    if (reader->in_element) read_point(reader, tag, "id", &reader->element.point);
}

static void on_open(void *context, const XmlTag *tag) {
    Reader *reader = context;
    if (tag->depth == 1) open_element(reader, tag);
    if (tag->depth != 2 || !reader->in_element) return;
    OsmPoint point = {0};
    if (strcmp(tag->name, "tag") == 0) {
        const char *key = xml_attribute(tag, "k"), *value = xml_attribute(tag, "v");
        if (key != NULL && value != NULL) osm_tags_set(&reader->element.tags, key, value);
    } else if (strcmp(tag->name, "nd") == 0 && read_point(reader, tag, "ref", &point)) {
        osm_element_add(&reader->element, point, reader->source);
    }
}

static void on_close(void *context, uint32_t depth) {
    Reader *reader = context;
    if (depth != 1) return;
    if (reader->in_element) reader->visitor->visit(reader->visitor->context, &reader->element);
    if (reader->remark.length > 0) {
        osm_check_remark(reader->source, reader->element.line, reader->remark.bytes);
    }
    reader->in_element = reader->in_remark = false;
}

static void on_text(void *context, const char *bytes, size_t length) {
    Reader *reader = context;
    if (reader->in_remark && reader->remark.length < MAX_REMARK_BYTES) {
        buffer_printf(&reader->remark, "%.*s", (int)length, bytes);
    }
}

bool osm_read_xml(Source *source, const OsmVisitor *visitor) {
    Reader reader = {.source = source, .visitor = visitor};
    bool read = xml_read(source, &(XmlHandlers){on_open, on_close, on_text}, &reader);
    ARRAY_FREE(&reader.element.points);
    buffer_free(&reader.remark);
    return read;
}
