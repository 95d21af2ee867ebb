/* The commands of a script. They are JSON objects, one a line or spread over several, or the items
 * of one array. Comments are lines that start with #, and the two kinds that JavaScript has. */
#pragma once

#include "protocol/script/decode.h"

typedef struct {
    const char *next, *end;
    uint32_t line;      /* where the last command returned starts, counted from 1 */
    uint32_t next_line; /* of `next` */
} ScriptReader;

/* Decodes a file's bytes as decode_text does, drops the comments, and gathers each command on the
 * line where it starts. It leaves the commands' own syntax for their reader to judge. */
bool script_prepare(Buffer *text, uint32_t *line, RailError *error);

/* `text` has been through script_prepare, and outlives the reader. */
ScriptReader script_reader(const Buffer *text);
/* The next command, trimmed. It has no line break and no NUL. False at the end. */
bool script_next(ScriptReader *reader, const char **command, size_t *length);
