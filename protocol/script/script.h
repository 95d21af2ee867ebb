/* The lines of a script: one JSON object each, with blank lines and # comments between them. */
#pragma once

#include "protocol/script/decode.h"

typedef struct {
    const char *next, *end;
    uint32_t line; /* of the last line returned, counted from 1 */
} ScriptReader;

/* `text` has been through decode_text, and outlives the reader. */
ScriptReader script_reader(const Buffer *text);
/* The next line that is neither blank nor a comment, trimmed. It has no NUL. False at the end. */
bool script_next(ScriptReader *reader, const char **line, size_t *length);
