/* Runs an import in memory. Each test is a process of its own, so the result is kept in globals. */
#pragma once

#include <criterion/criterion.h>
#include <math.h>

#include "clients/sbctl/import/import.h"

extern Layout layout;
extern Fault fault;
extern ImportOptions options;

void forget_import(void);
bool try_inputs(Input *inputs, uint32_t count);
bool try_bytes(const char *name, const void *bytes, size_t length);
void must_import(const char *text);
/* `line` is 0 for any. */
void must_refuse(const char *text, uint32_t line, const char *cause);

/* Junctions with exactly that many legs. */
uint32_t junctions_with(uint32_t legs);
bool has_junction_at(Point point, double within);
/* Whether the script, or an account of what was left out or needs checking, has that text. */
bool script_has(const char *text);
bool noted(const char *text);
uint64_t script_hash(void);

/* The caller frees these. */
Buffer gzipped(const void *bytes, size_t length);
Buffer as_utf16(const char *ascii, bool big_endian);
