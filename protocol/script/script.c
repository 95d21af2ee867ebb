#include "protocol/script/script.h"

/* Parts two commands on one line. UTF-8 never holds this byte. */
#define SEPARATOR '\xff'

typedef enum { NO_ARRAY, IN_ARRAY, AFTER_ARRAY } Wrapping;

typedef struct {
    const char *at; /* in text that ends with a NUL */
    Buffer out;
    uint32_t line;
    uint32_t owed_breaks; /* from inside the command in hand, which go after it */
    size_t depth;
    char last;        /* the latest character of a command, blanks aside; 0 before the first */
    bool starts_line; /* nothing but blanks has come on this line */
    Wrapping wrapping;
} Preparer;

static bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\f';
}

static void put(Preparer *preparer, char c) {
    buffer_append(&preparer->out, &c, 1);
}

static void end_line(Preparer *preparer) {
    for (; preparer->owed_breaks > 0; preparer->owed_breaks--) put(preparer, '\n');
    preparer->depth = 0;
}

static void take_break(Preparer *preparer) {
    preparer->line++;
    preparer->owed_breaks++;
    preparer->starts_line = true;
    put(preparer, ' ');
    if (preparer->depth == 0) end_line(preparer);
}

/* A string with no end ends its command with the line, so that the fault is found there. */
static void take_string(Preparer *preparer) {
    const char *end = preparer->at + 1;
    while (*end != '"' && *end != '\n' && *end != '\0') {
        end += end[0] == '\\' && (end[1] == '"' || end[1] == '\\') ? 2 : 1;
    }
    if (*end == '"') {
        end++;
    } else {
        preparer->depth = 0;
    }
    buffer_append(&preparer->out, preparer->at, (size_t)(end - preparer->at));
    preparer->at = end;
}

/* Whether this bracket or comma belongs to an array round the whole script. */
static bool take_wrapping(Preparer *preparer, char c) {
    if (c == '[' && preparer->last == '\0' && preparer->wrapping == NO_ARRAY) {
        preparer->wrapping = IN_ARRAY;
        return true;
    }
    if (preparer->wrapping != IN_ARRAY || preparer->depth > 0) return false;
    if (c == ']') preparer->wrapping = AFTER_ARRAY;
    return c == ',' || c == ']';
}

static void take_token(Preparer *preparer) {
    char c = *preparer->at;
    /* No value can start here, so the command before lacks its end and this is the next. */
    if (c == '{' && preparer->starts_line && !strchr("[,:", preparer->last)) end_line(preparer);
    preparer->starts_line = false;
    if (take_wrapping(preparer, c)) {
        put(preparer, SEPARATOR);
        end_line(preparer);
        preparer->at++;
        return;
    }
    preparer->last = c;
    if (c == '"') {
        take_string(preparer);
        return;
    }
    put(preparer, *preparer->at++);
    if (c == '{' || c == '[') preparer->depth++;
    if ((c == '}' || c == ']') && preparer->depth > 0) preparer->depth--;
}

/* NULL, or what is wrong. */
static const char *take_all(Preparer *preparer) {
    for (const char *at; *(at = preparer->at) != '\0';) {
        if ((*at == '#' && preparer->starts_line) || strncmp(at, "//", 2) == 0) {
            preparer->at += strcspn(at, "\n");
        } else if (strncmp(at, "/*", 2) == 0) {
            const char *end = at + 2;
            while (*end != '\0' && strncmp(end, "*/", 2) != 0) end++;
            if (*end == '\0') return "this comment has no */ to end it";
            for (put(preparer, ' '); at < end; at++) {
                if (*at == '\n') take_break(preparer);
            }
            preparer->at = end + 2;
        } else if (*at == '\n') {
            take_break(preparer);
            preparer->at++;
        } else if (is_blank(*at)) {
            put(preparer, *preparer->at++);
        } else {
            take_token(preparer);
        }
    }
    bool cut_short = preparer->wrapping == IN_ARRAY && preparer->depth == 0;
    return cut_short ? "the array of commands has no ] to end it" : NULL;
}

bool script_prepare(Buffer *text, uint32_t *line, RailError *error) {
    if (!decode_text(text, line, error)) return false;
    Preparer preparer = {.at = text->bytes, .line = 1, .starts_line = true};
    const char *problem = take_all(&preparer);
    *buffer_room(&preparer.out, 1) = '\0';
    buffer_swap(text, &preparer.out);
    buffer_free(&preparer.out);
    *line = preparer.line;
    return problem == NULL || rail_fail(error, RAIL_PARSE_ERROR, "", "%s", problem);
}

ScriptReader script_reader(const Buffer *text) {
    return (ScriptReader){.next = text->bytes, .end = text->bytes + text->length, .next_line = 1};
}

bool script_next(ScriptReader *reader, const char **command, size_t *length) {
    while (reader->next < reader->end) {
        const char *start = reader->next, *stop = start;
        while (stop < reader->end && *stop != '\n' && *stop != SEPARATOR) stop++;
        reader->line = reader->next_line;
        reader->next_line += stop < reader->end && *stop == '\n';
        reader->next = stop < reader->end ? stop + 1 : stop;
        while (start < stop && is_blank(*start)) start++;
        while (start < stop && is_blank(stop[-1])) stop--;
        if (start == stop) continue;
        *command = start;
        *length = (size_t)(stop - start);
        return true;
    }
    return false;
}
