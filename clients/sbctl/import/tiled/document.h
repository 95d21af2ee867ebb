/* A Tiled map or tileset in memory. XML is read into the shape of Tiled's JSON, so that everything
 * after this knows one format. */
#pragma once

#include <cjson/cJSON.h>

#include "clients/sbctl/import/source.h"

typedef struct {
    const char *name;
    Fault *fault;
    cJSON *root;
    bool is_xml; /* a value's `valueint` is then its line, and otherwise its offset in `text` */
    Buffer text;
    uint32_t first_line;
    uint64_t size;
} Document;

/* The source is ready to be read as text. Free the document whatever the outcome. */
bool document_read(Document *document, Source *source);
/* The same, from the start. */
bool document_load(Document *document, const Input *input, Fault *fault);
void document_free(Document *document);

uint32_t document_line(const Document *document, const cJSON *value);
#define document_fail(document, value, ...) \
    fault_at((document)->fault, (document)->name, document_line(document, value), __VA_ARGS__)

/* These leave the result alone if the member is absent, and fail if it is out of range. */
bool document_number(const Document *document, const cJSON *object, const char *name, double min,
                     double max, double *number);
bool document_property_number(const Document *document, const cJSON *property, double min,
                              double max, double *number);
bool document_integer(const Document *document, const cJSON *object, const char *name, int32_t min,
                      int32_t max, int32_t *integer);

/* The first item of the array of that name, or NULL. */
const cJSON *document_list(const cJSON *object, const char *name);
/* A custom property, whose "value" member holds its value, or NULL. */
const cJSON *document_property(const cJSON *object, const char *name);
