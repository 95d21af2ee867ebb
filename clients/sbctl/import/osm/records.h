/* Reads a long JSON file one record at a time, so that its size does not matter. */
#pragma once

#include <cjson/cJSON.h>

#include "clients/sbctl/import/source.h"

/* To stop, it sets the source's fault. */
typedef void RecordVisitor(void *context, const cJSON *record, uint32_t line);

/* The records are the items of a top-level array, or of a top-level object's "elements" or
 * "features", and then that object without them. Several such values may follow each other. */
bool json_read_records(Source *source, RecordVisitor *visit, void *context);
