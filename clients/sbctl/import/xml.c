#include "clients/sbctl/import/xml.h"

#include <expat.h>
#include <stdlib.h>

#if XML_MAJOR_VERSION == 2 && XML_MINOR_VERSION < 9
#define XML_GetCurrentLineNumber64 XML_GetCurrentLineNumber
#endif

/* Expat holds a whole tag or comment in memory, and old versions rescan it for every block. */
enum { MAX_TOKEN_BYTES = 4 << 20 };

typedef struct {
    Source *source;
    XML_Parser parser;
    const XmlHandlers *handlers;
    void *context;
    uint32_t depth;
    size_t bytes_since_token;
} Reader;

static uint32_t current_line(const Reader *reader) {
    return (uint32_t)XML_GetCurrentLineNumber64(reader->parser) + reader->source->first_line - 1;
}

/* Whether to pass this token on. */
static bool take_token(Reader *reader) {
    reader->bytes_since_token = 0;
    if (reader->source->fault->failed) XML_StopParser(reader->parser, XML_FALSE);
    return !reader->source->fault->failed;
}

static void on_open(void *context, const char *name, const char **attributes) {
    Reader *reader = context;
    XmlTag tag = {name, attributes, reader->depth++, current_line(reader)};
    if (tag.depth >= XML_MAX_DEPTH) {
        fault_describe(reader->source->fault, reader->source->input->name, tag.line,
                       "elements are nested over %d deep", XML_MAX_DEPTH);
    }
    if (take_token(reader)) reader->handlers->open(reader->context, &tag);
}

static void on_close(void *context, const char *name) {
    (void)name;
    Reader *reader = context;
    if (take_token(reader)) reader->handlers->close(reader->context, --reader->depth);
}

static void on_text(void *context, const char *bytes, int length) {
    Reader *reader = context;
    if (take_token(reader)) reader->handlers->text(reader->context, bytes, (size_t)length);
}

/* Old Tiled maps name a DTD, which is harmless. One written inside the file may hold entities. */
static void on_doctype(void *context, const char *name, const char *system_id,
                       const char *public_id, int has_subset) {
    (void)name, (void)system_id, (void)public_id;
    Reader *reader = context;
    if (has_subset) {
        fault_describe(reader->source->fault, reader->source->input->name, current_line(reader),
                       "a DOCTYPE that declares entities is not accepted");
    }
    take_token(reader);
}

static const char *cause_of(enum XML_Error code) {
    switch (code) {
    case XML_ERROR_NO_ELEMENTS:
    case XML_ERROR_UNCLOSED_TOKEN:
    case XML_ERROR_PARTIAL_CHAR: return "the file is truncated";
    case XML_ERROR_INVALID_TOKEN:
        return "a stray character, such as & or <, or text not saved as UTF-8";
    case XML_ERROR_UNKNOWN_ENCODING: return "its encoding is not known; save the file as UTF-8";
    default: return XML_ErrorString(code);
    }
}

static bool feed(Reader *reader) {
    Source *source = reader->source;
    for (size_t got = 1; got > 0 && !source->fault->failed;) {
        void *block = XML_GetBuffer(reader->parser, SOURCE_BLOCK_BYTES);
        if (block == NULL) abort();
        got = source_read(source, block, SOURCE_BLOCK_BYTES);
        reader->bytes_since_token += got;
        if (XML_ParseBuffer(reader->parser, (int)got, got == 0) != XML_STATUS_OK) {
            return source_fail(source, current_line(reader), "bad XML: %s",
                               cause_of(XML_GetErrorCode(reader->parser)));
        }
        if (reader->bytes_since_token > MAX_TOKEN_BYTES) {
            return source_fail(source, current_line(reader), "a tag is over %d MiB long",
                               MAX_TOKEN_BYTES >> 20);
        }
    }
    return !source->fault->failed;
}

/* Saving in another encoding leaves the declaration as it was, so the bytes are trusted over it. */
static const char *true_encoding(const Source *source) {
    char start[64];
    snprintf(start, sizeof start, "%.*s", (int)(source->ahead.length - source->ahead_at),
             source->ahead.bytes + source->ahead_at);
    return source->transcoded || strcasestr(start, "utf-16") != NULL ? "UTF-8" : NULL;
}

bool xml_read(Source *source, const XmlHandlers *handlers, void *context) {
    Reader reader = {source, XML_ParserCreate(true_encoding(source)), handlers, context, 0, 0};
    if (reader.parser == NULL) abort();
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, on_open, on_close);
    XML_SetCharacterDataHandler(reader.parser, on_text);
    XML_SetStartDoctypeDeclHandler(reader.parser, on_doctype);
    bool read = feed(&reader);
    XML_ParserFree(reader.parser);
    return read;
}

const char *xml_attribute(const XmlTag *tag, const char *name) {
    for (const char **pair = tag->attributes; *pair != NULL; pair += 2) {
        if (strcmp(pair[0], name) == 0) return pair[1];
    }
    return NULL;
}
