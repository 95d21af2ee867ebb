/* The trains and latest events of a world, kept from deltas and drawn as text. */
#pragma once

#include "clients/sbctl/json.h"
#include "core/base/array.h"
#include "core/base/names.h"

typedef struct {
    Text *id;
    cJSON *state;
} Row;

typedef struct {
    ARRAY(Row) rows;
    Names row_by_id;
    bool sorted;
    ARRAY(char *) events; /* printable lines, oldest first */
    double tick, tick_rate;
    bool paused;
} Display;

/* Takes what it keeps out of `delta`, the parameters of a notification. */
void display_apply(Display *display, cJSON *delta);
/* Keeps only that many of the latest events. */
void display_trim_events(Display *display, uint32_t count);
/* Appends a title and a table of up to `max_rows` trains, each line ending in `line_end`. */
void display_draw(Display *display, uint32_t max_rows, const char *line_end, Buffer *text);
void display_free(Display *display);
