#include "protocol/script/script.h"

ScriptReader script_reader(const Buffer *text) {
    return (ScriptReader){.next = text->bytes, .end = text->bytes + text->length};
}

static bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\f';
}

bool script_next(ScriptReader *reader, const char **line, size_t *length) {
    while (reader->next < reader->end) {
        const char *start = reader->next;
        const char *stop = memchr(start, '\n', (size_t)(reader->end - start));
        reader->next = stop ? stop + 1 : reader->end;
        if (stop == NULL) stop = reader->end;
        reader->line++;
        while (start < stop && is_blank(*start)) start++;
        while (start < stop && is_blank(stop[-1])) stop--;
        if (start == stop || *start == '#') continue;
        *line = start;
        *length = (size_t)(stop - start);
        return true;
    }
    return false;
}
