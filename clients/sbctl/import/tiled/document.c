#include "clients/sbctl/import/tiled/document.h"

#include <math.h>
#include <stdlib.h>

#include "clients/sbctl/import/xml.h"
#include "clients/sbctl/json.h"
#include "core/base/array.h"
#include "protocol/json/parse.h"

enum { MAX_DOCUMENT_BYTES = 256 << 20, MAX_VALUES = 6000000 };

typedef struct {
    Document *document;
    Source *source;
    cJSON *open[XML_MAX_DEPTH]; /* the object for each open element; NULL if it is passed over */
    const char *text_member;    /* where the innermost element's text goes, or NULL */
    uint32_t text_depth;
    Buffer text;
    size_t values;
} Converter;

typedef struct {
    const char *element, *list, *type;
} Listing;

static const Listing LISTINGS[] = {
    {"tileset", "tilesets", NULL},    {"tile", "tiles", NULL},
    {"property", "properties", NULL}, {"chunk", "chunks", NULL},
    {"object", "objects", NULL},      {"layer", "layers", "tilelayer"},
    {"group", "layers", "group"},     {"objectgroup", "layers", "objectgroup"},
};

static void set_text(Converter *converter, cJSON *object, const char *name, const char *value) {
    cJSON_AddStringToObject(object, name, value)->valueint = object->valueint;
    converter->values++;
}

static void copy_attributes(Converter *converter, cJSON *object, const XmlTag *tag) {
    for (const char **pair = tag->attributes; *pair != NULL; pair += 2) {
        set_text(converter, object, pair[0], pair[1]);
    }
}

static cJSON *add_item(Converter *converter, cJSON *parent, const XmlTag *tag) {
    for (const Listing *listing = LISTINGS; listing < LISTINGS + COUNT_OF(LISTINGS); listing++) {
        if (strcmp(tag->name, listing->element) != 0) continue;
        cJSON *list = cJSON_GetObjectItemCaseSensitive(parent, listing->list);
        cJSON *item = cJSON_CreateObject();
        if (list == NULL) list = cJSON_AddArrayToObject(parent, listing->list);
        cJSON_AddItemToArray(list, item);
        item->valueint = (int)tag->line;
        converter->values++;
        if (listing->type != NULL) set_text(converter, item, "type", listing->type);
        copy_attributes(converter, item, tag);
        return item;
    }
    return NULL;
}

static void collect_text(Converter *converter, const char *name, uint32_t depth) {
    converter->text_member = name;
    converter->text_depth = depth;
    converter->text.length = 0;
}

static cJSON *convert(Converter *converter, cJSON *parent, const XmlTag *tag) {
    const char *name = tag->name;
    if (strcmp(name, "properties") == 0) return parent;
    if (strcmp(name, "data") == 0) {
        copy_attributes(converter, parent, tag);
        collect_text(converter, "data", tag->depth);
        return parent;
    }
    if (strcmp(name, "tileoffset") == 0) {
        cJSON *offset = cJSON_AddObjectToObject(parent, name);
        offset->valueint = (int)tag->line;
        converter->values++;
        copy_attributes(converter, offset, tag);
        return NULL;
    }
    if (strcmp(name, "image") == 0) {
        const char *width = xml_attribute(tag, "width"), *height = xml_attribute(tag, "height");
        if (width != NULL) set_text(converter, parent, "imagewidth", width);
        if (height != NULL) set_text(converter, parent, "imageheight", height);
        return NULL;
    }
    if (strcmp(name, "tile") == 0 && converter->text_member != NULL) {
        const char *gid = xml_attribute(tag, "gid");
        buffer_printf(&converter->text, "%s,", gid != NULL ? gid : "0");
        return NULL;
    }
    if (strcmp(name, "chunk") == 0) collect_text(converter, "data", tag->depth);
    if (strcmp(name, "property") == 0) collect_text(converter, "value", tag->depth);
    return add_item(converter, parent, tag);
}

static void check_size(Converter *converter, uint32_t line) {
    const Source *source = converter->source;
    if (converter->values > MAX_VALUES || source->bytes_taken > MAX_DOCUMENT_BYTES ||
        source->bytes_inflated > MAX_DOCUMENT_BYTES) {
        fault_describe(source->fault, source->input->name, line,
                       "too large: the limit is %d MiB and %d values", MAX_DOCUMENT_BYTES >> 20,
                       MAX_VALUES);
    }
}

static void on_open(void *context, const XmlTag *tag) {
    Converter *converter = context;
    cJSON *object = NULL;
    if (tag->depth == 0) {
        object = converter->document->root = cJSON_CreateObject();
        object->valueint = (int)tag->line;
        copy_attributes(converter, object, tag);
    } else if (converter->open[tag->depth - 1] != NULL) {
        object = convert(converter, converter->open[tag->depth - 1], tag);
    }
    converter->open[tag->depth] = object;
    check_size(converter, tag->line);
}

static void on_close(void *context, uint32_t depth) {
    Converter *converter = context;
    if (converter->text_member == NULL || depth != converter->text_depth) return;
    *buffer_room(&converter->text, 1) = '\0';
    set_text(converter, converter->open[depth], converter->text_member, converter->text.bytes);
    converter->text_member = NULL;
}

static void on_text(void *context, const char *bytes, size_t length) {
    Converter *converter = context;
    if (converter->text_member != NULL) buffer_append(&converter->text, bytes, length);
    check_size(converter, 0);
}

static bool read_json(Document *document, Source *source) {
    Buffer *text = &document->text;
    if (!source_read_all(source, MAX_DOCUMENT_BYTES, text)) return false;
    JsonFault fault;
    JsonRules rules = {2 * XML_MAX_DEPTH, MAX_VALUES, false};
    document->root = json_parse(text->bytes, text->length, rules, &fault);
    if (document->root != NULL) {
        return cJSON_IsObject(document->root) ||
               source_fail(source, source->first_line, "expected a JSON object");
    }
    return source_fail(source, source->first_line + count_lines(text->bytes, fault.offset),
                       "bad JSON: %s%s",
                       fault.offset >= text->length ? "the file is truncated" : fault.problem,
                       fault.over_limit ? "; a large map fits if its layers are base64" : "");
}

bool document_read(Document *document, Source *source) {
    *document = (Document){source->input->name, source->fault, .first_line = source->first_line};
    if (source->ahead_at == source->ahead.length)
        return source_fail(source, 1, "the file is empty");
    document->is_xml = source->ahead.bytes[source->ahead_at] == '<';
    if (document->is_xml) {
        Converter converter = {.document = document, .source = source};
        xml_read(source, &(XmlHandlers){on_open, on_close, on_text}, &converter);
        buffer_free(&converter.text);
    } else {
        read_json(document, source);
    }
    document->size = source->bytes_taken + source->bytes_inflated;
    return !source->fault->failed;
}

bool document_load(Document *document, const Input *input, Fault *fault) {
    Source source;
    *document = (Document){0};
    bool read = source_open(&source, input, fault) && source_as_text(&source) &&
                document_read(document, &source);
    source_close(&source);
    return read;
}

void document_free(Document *document) {
    cJSON_Delete(document->root);
    buffer_free(&document->text);
}

uint32_t document_line(const Document *document, const cJSON *value) {
    if (document->is_xml) return (uint32_t)value->valueint;
    return document->first_line + count_lines(document->text.bytes, (size_t)value->valueint);
}

static bool read_number(const Document *document, const cJSON *value, const char *name, double min,
                        double max, double *number) {
    if (value == NULL) return true;
    double found = cJSON_IsNumber(value) ? value->valuedouble : NAN;
    if (cJSON_IsString(value)) {
        char *end;
        found = strtod(value->valuestring, &end);
        if (end == value->valuestring || *end != '\0') found = NAN;
    }
    if (!(found >= min && found <= max)) {
        return document_fail(document, value, "%s must be a number from %.10g to %.10g", name, min,
                             max);
    }
    *number = found;
    return true;
}

bool document_number(const Document *document, const cJSON *object, const char *name, double min,
                     double max, double *number) {
    return read_number(document, json_member(object, name), name, min, max, number);
}

bool document_property_number(const Document *document, const cJSON *property, double min,
                              double max, double *number) {
    return read_number(document, json_member(property, "value"), member_text(property, "name"), min,
                       max, number);
}

bool document_integer(const Document *document, const cJSON *object, const char *name, int32_t min,
                      int32_t max, int32_t *integer) {
    double number = *integer;
    if (!document_number(document, object, name, min, max, &number)) return false;
    *integer = (int32_t)number;
    return *integer == number || document_fail(document, object, "%s must be a whole number", name);
}

const cJSON *document_list(const cJSON *object, const char *name) {
    const cJSON *list = json_member(object, name);
    return cJSON_IsArray(list) ? list->child : NULL;
}

const cJSON *document_property(const cJSON *object, const char *name) {
    for (const cJSON *item = document_list(object, "properties"); item; item = item->next) {
        if (strcmp(member_text(item, "name"), name) == 0) return item;
    }
    return NULL;
}
