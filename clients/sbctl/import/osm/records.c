#include "clients/sbctl/import/osm/records.h"

#include <ctype.h>

#include "protocol/json/parse.h"

enum { MAX_RECORD_BYTES = 64 << 20, RECORD_SEPARATOR = 0x1e };

/* Text on its way to the parser, which does all the checking. */
typedef struct {
    Buffer text;
    uint32_t line;
    size_t cut_at; /* where a list's items were taken out */
    uint32_t cut_lines;
} Excerpt;

typedef struct {
    Source *source;
    RecordVisitor *visit;
    void *context;
    Excerpt outer, item;
    uint32_t line, depth;
    uint32_t list_depth; /* the depth of the list's items, or 0 outside it */
    size_t string_at;    /* where the last string in `outer` starts */
    bool in_string, escaped, item_due;
} Splitter;

static void finish(Splitter *splitter, Excerpt *excerpt) {
    JsonFault fault;
    JsonRules rules = {JSON_MAX_DEPTH, JSON_MAX_VALUES, .lenient = true};
    *buffer_room(&excerpt->text, 1) = '\0';
    cJSON *record = json_parse(excerpt->text.bytes, excerpt->text.length, rules, &fault);
    if (record != NULL) {
        splitter->visit(splitter->context, record, excerpt->line);
    } else {
        uint32_t line = excerpt->line + count_lines(excerpt->text.bytes, fault.offset) +
                        (fault.offset >= excerpt->cut_at ? excerpt->cut_lines : 0);
        fault_describe(splitter->source->fault, splitter->source->input->name, line, "bad JSON: %s",
                       fault.problem);
    }
    cJSON_Delete(record);
    excerpt->text.length = 0;
    excerpt->cut_lines = 0;
    excerpt->line = splitter->line;
}

static void keep(Splitter *splitter, Excerpt *excerpt, char c) {
    if (excerpt->text.length == 0) {
        if (isspace((unsigned char)c) || c == RECORD_SEPARATOR) return;
        excerpt->line = splitter->line;
    }
    *buffer_room(&excerpt->text, 1) = c;
    excerpt->text.length++;
}

static bool last_string_is(const Splitter *splitter, const char *quoted) {
    const Buffer *text = &splitter->outer.text;
    return text->length >= splitter->string_at + strlen(quoted) &&
           memcmp(text->bytes + splitter->string_at, quoted, strlen(quoted)) == 0;
}

static void open_bracket(Splitter *splitter, char c) {
    splitter->depth++;
    if (c != '[' || splitter->list_depth != 0 || splitter->depth > 2) return;
    if (splitter->depth == 1 || last_string_is(splitter, "\"elements\"") ||
        last_string_is(splitter, "\"features\"")) {
        splitter->list_depth = splitter->depth;
        splitter->outer.cut_at = splitter->outer.text.length;
        splitter->item.line = splitter->line;
    }
}

static void end_item(Splitter *splitter, char c) {
    if (c == ',' || splitter->item_due || splitter->item.text.length > 0) {
        finish(splitter, &splitter->item);
    }
    splitter->item_due = c == ',';
    if (c != ',') splitter->list_depth = 0;
}

static void take(Splitter *splitter, char c) {
    bool closes = c == ']' || c == '}';
    if (!splitter->in_string && splitter->list_depth != 0 &&
        splitter->depth == splitter->list_depth && (closes || c == ',')) {
        end_item(splitter, c);
        if (c == ',') return;
    }
    bool listing = splitter->list_depth != 0;
    keep(splitter, listing ? &splitter->item : &splitter->outer, c);
    splitter->line += c == '\n';
    splitter->outer.cut_lines += listing && c == '\n';
    if (splitter->in_string) {
        splitter->in_string = c != '"' || splitter->escaped;
        splitter->escaped = c == '\\' && !splitter->escaped;
    } else if (c == '"') {
        splitter->in_string = true;
        if (!listing) splitter->string_at = splitter->outer.text.length - 1;
    } else if (c == '[' || c == '{') {
        open_bracket(splitter, c);
    } else if (closes && (splitter->depth == 0 || --splitter->depth == 0)) {
        finish(splitter, &splitter->outer);
    }
}

static bool split(Splitter *splitter) {
    Source *source = splitter->source;
    char block[4096];
    for (size_t got; (got = source_read(source, block, sizeof block)) > 0;) {
        for (size_t i = 0; i < got && !source->fault->failed; i++) take(splitter, block[i]);
        if (splitter->outer.text.length + splitter->item.text.length > MAX_RECORD_BYTES) {
            return source_fail(source, splitter->line, "one JSON record is over %d MiB long",
                               MAX_RECORD_BYTES >> 20);
        }
    }
    /* A lost quote or bracket also ends here, and the parser can say where it was lost. */
    Excerpt *rest = splitter->item.text.length > 0 ? &splitter->item : &splitter->outer;
    JsonFault fault;
    if (source->fault->failed || rest->text.length == 0) return !source->fault->failed;
    if (!json_scan(rest->text.bytes, rest->text.length, JSON_TRUSTED, &fault) &&
        (splitter->depth == 0 || fault.offset + 8 < rest->text.length)) {
        finish(splitter, rest);
    }
    return source_fail(source, splitter->line, "bad JSON: %s",
                       splitter->depth > 0 ? "the file is truncated" : "text after the end");
}

bool json_read_records(Source *source, RecordVisitor *visit, void *context) {
    Splitter splitter = {source, visit, context, .line = source->first_line};
    bool read = split(&splitter);
    buffer_free(&splitter.outer.text);
    buffer_free(&splitter.item.text);
    return read;
}
