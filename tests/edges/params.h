/* Writes a method's parameters from its schema, so that a new method or parameter is tried without
 * being listed anywhere. A field named after a kind of thing gets a living one, and `at` gets a
 * place on the `track` before it. */
#pragma once

#include "protocol/schema.h"
#include "tests/edges/aim.h"

/* Writes members into an open object: every required field, and a few others. Those in `left_out`
 * are the caller's to write. */
void params_write(Buffer *out, Aim *aim, const Schema *object, const char *const *left_out);

void put_exact(Buffer *out, const char *key, double value);
/* Returns the thing that it named, or NO_ID. */
uint32_t put_thing(Buffer *out, Aim *aim, const char *key, Kind kind);
/* Writes "start", "end" or a distance. */
void put_at(Buffer *out, Aim *aim, const char *key, TrackId track);
void put_word(Buffer *out, Aim *aim, const char *key, const char *const *words);

#define OWNERS WORDS("ann", "bob")
#define STATIONS WORDS("north", "south")
