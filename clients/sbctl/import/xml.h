/* Streams XML through expat, in bounded memory and with no entities. */
#pragma once

#include "clients/sbctl/import/source.h"

enum { XML_MAX_DEPTH = 64 };

typedef struct {
    const char *name;
    const char **attributes; /* names and values in turn, then NULL */
    uint32_t depth;          /* 0 for the root */
    uint32_t line;
} XmlTag;

/* To stop, a handler sets the source's fault. */
typedef struct {
    void (*open)(void *context, const XmlTag *tag);
    void (*close)(void *context, uint32_t depth);
    void (*text)(void *context, const char *bytes, size_t length);
} XmlHandlers;

bool xml_read(Source *source, const XmlHandlers *handlers, void *context);
/* NULL if it is absent. */
const char *xml_attribute(const XmlTag *tag, const char *name);
