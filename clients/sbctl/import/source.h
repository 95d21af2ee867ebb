/* The bytes of an input, as a stream that may be read more than once. Gzip is undone on the way. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <zlib.h>

#include "core/base/buffer.h"

/* Why an import failed. The first fault stands. */
typedef struct {
    bool failed;
    char file[512]; /* empty if no one file is to blame */
    uint32_t line;  /* 0 if it has none */
    char message[1024];
} Fault;

void fault_describe(Fault *fault, const char *file, uint32_t line, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* These fill the fault and are false, for `return fault_at(...)`. */
#define fault_at(...) (fault_describe(__VA_ARGS__), false)
#define source_fail(source, ...) fault_at((source)->fault, (source)->input->name, __VA_ARGS__)

typedef struct {
    const char *name;
    const char *path; /* NULL if it is no file, which leaves it no files beside it either */
    FILE *held;       /* a seekable stream to read instead of opening `path`, or NULL */
} Input;

/* The bytes must outlive the input. */
Input input_from_memory(const char *name, const void *bytes, size_t length);
void input_close(Input *input);

enum { SOURCE_BLOCK_BYTES = 1 << 16 };

typedef struct {
    const Input *input;
    Fault *fault;
    FILE *file;
    Buffer ahead; /* read but not yet handed out; after source_open, the first block */
    size_t ahead_at;
    uint32_t first_line; /* the number of the line that reading starts on */
    bool transcoded;     /* it was UTF-16 or UTF-32, and is now UTF-8 */
    bool gzipped, inside_member;
    z_stream inflater;
    Buffer packed;
    uint64_t file_bytes, bytes_taken, bytes_inflated;
} Source;

/* Close the source whatever the outcome. */
bool source_open(Source *source, const Input *input, Fault *fault);
void source_close(Source *source);

/* Before reading: turns wide text to UTF-8, and skips a byte order mark and blank lines. */
bool source_as_text(Source *source);
/* Fewer than `wanted` only at the end, or after a fault. */
size_t source_read(Source *source, void *bytes, size_t wanted);
/* Appends all that is left, with a NUL outside `length`. */
bool source_read_all(Source *source, size_t max_bytes, Buffer *bytes);

uint32_t count_lines(const char *bytes, size_t length);
