/* Prints the method reference from an OpenRPC document: a server's, or the one built in. */
#include "clients/sbctl/commands.h"
#include "clients/sbctl/connection/connection.h"
#include "clients/sbctl/json.h"
#include "clients/sbctl/report.h"
#include "protocol/openrpc.h"
#include "protocol/suggest.h"

enum { LINE_WIDTH = 100, TEXT_COLUMN = 24, MAX_NESTING = 8 };

typedef struct {
    const cJSON *components;
    ARRAY(const cJSON *) mentioned; /* components to explain after the method */
    Buffer line;
} Page;

static void end_line(Page *page) {
    print_printable(json_text(&page->line));
    page->line.length = 0;
}

/* Ends the line with `text`, wrapped in the right-hand column. */
static void end_with_text(Page *page, const char *text) {
    Buffer *line = &page->line;
    if (line->length >= TEXT_COLUMN) end_line(page);
    while (*(text += strspn(text, " "))) {
        size_t word = strcspn(text, " ");
        if (line->length > TEXT_COLUMN && line->length + word >= LINE_WIDTH) end_line(page);
        int gap = line->length < TEXT_COLUMN ? (int)(TEXT_COLUMN - line->length) : 1;
        buffer_printf(line, "%*s%.*s", gap, "", (int)word, text);
        text += word;
    }
    if (line->length > 0) end_line(page);
}

static void append_literal(Buffer *text, const cJSON *value) {
    char *printed = cJSON_PrintUnformatted(value);
    buffer_printf(text, "%s", printed);
    free(printed);
}

static void mention(Page *page, const cJSON *component) {
    for (uint32_t i = 0; i < page->mentioned.count; i++) {
        if (page->mentioned.items[i] == component) return;
    }
    if (component) ARRAY_PUSH(&page->mentioned, component);
}

static bool is_required(const cJSON *schema, const char *name) {
    const cJSON *listed;
    cJSON_ArrayForEach (listed, json_member(schema, "required")) {
        if (cJSON_IsString(listed) && strcmp(listed->valuestring, name) == 0) return true;
    }
    return false;
}

static void append_type(Page *page, Buffer *text, const cJSON *schema, int depth);

static void append_types(Page *page, Buffer *text, const cJSON *list, const char *between,
                         int depth) {
    const cJSON *item;
    cJSON_ArrayForEach (item, list) {
        if (item != list->child) buffer_append_text(text, between);
        if (item->string) buffer_printf(text, "%s: ", item->string);
        append_type(page, text, item, depth + 1);
    }
}

static void append_range(Buffer *text, const cJSON *schema) {
    const cJSON *low = json_member(schema, "minimum"), *high = json_member(schema, "maximum");
    if (low && high) buffer_printf(text, " %.15g to %.15g", low->valuedouble, high->valuedouble);
}

static void append_type(Page *page, Buffer *text, const cJSON *schema, int depth) {
    const char *reference = strrchr(member_text(schema, "$ref"), '/');
    const cJSON *items = json_member(schema, "items"), *fields = json_member(schema, "properties");
    const cJSON *values = json_member(schema, "additionalProperties");
    const cJSON *options = json_member(schema, json_member(schema, "enum") ? "enum" : "anyOf");
    if (depth > MAX_NESTING) {
        buffer_append_text(text, "...");
    } else if (!cJSON_IsObject(schema)) {
        if (schema) append_literal(text, schema);
    } else if (reference) {
        buffer_append_text(text, reference + 1);
        mention(page, json_member(page->components, reference + 1));
    } else if (options) {
        append_types(page, text, options, " | ", depth);
    } else if (fields || cJSON_IsArray(items)) {
        buffer_append_text(text, fields ? "{" : "[");
        append_types(page, text, fields ? fields : items, ", ", depth);
        buffer_append_text(text, fields ? "}" : "]");
    } else if (items || cJSON_IsObject(values)) {
        buffer_append_text(text, items ? "list of " : "map of ");
        append_type(page, text, items ? items : values, depth + 1);
    } else {
        buffer_append_text(text, member_text(schema, "type"));
        append_range(text, schema);
    }
}

static void print_field(Page *page, const char *name, bool required, const cJSON *schema) {
    Buffer text = {0};
    append_type(page, &text, schema, 0);
    if (json_member(schema, "default")) {
        buffer_append_text(&text, ", default ");
        append_literal(&text, json_member(schema, "default"));
    }
    buffer_printf(&text, ". %s", member_text(schema, "description"));
    buffer_printf(&page->line, "  %s%s", name, required ? "" : "?");
    end_with_text(page, text.bytes);
    buffer_free(&text);
}

static void print_component(Page *page, const cJSON *schema) {
    const cJSON *fields = json_member(schema, "properties"), *field;
    Buffer text = {0};
    if (fields == NULL) append_type(page, &text, schema, 0);
    buffer_printf(&text, "%s %s", fields ? "" : ".", member_text(schema, "description"));
    end_line(page);
    buffer_append_text(&page->line, schema->string);
    end_with_text(page, text.bytes);
    buffer_free(&text);
    cJSON_ArrayForEach (field, fields) {
        if (field->string)
            print_field(page, field->string, is_required(schema, field->string), field);
    }
}

static void print_result(Page *page, const cJSON *schema) {
    const char *reference = strrchr(member_text(schema, "$ref"), '/');
    if (reference) schema = json_member(page->components, reference + 1);
    const cJSON *fields = json_member(schema, "properties"), *field;
    Buffer names = {0};
    buffer_append_text(&names, "{");
    cJSON_ArrayForEach (field, fields) {
        if (field->string) buffer_printf(&names, "%s%s", field->string, field->next ? ", " : "");
    }
    buffer_printf(&names, "}");
    buffer_append_text(&page->line, "Result");
    end_with_text(page, names.bytes);
    buffer_free(&names);
}

static void print_method(Page *page, const cJSON *method) {
    buffer_append_text(&page->line, member_text(method, "name"));
    end_with_text(page, member_text(method, "summary"));
    buffer_append_text(&page->line, "Role");
    end_with_text(page, member_text(method, "x-role"));
    print_result(page, json_member(json_member(method, "result"), "schema"));
    const cJSON *params = json_member(method, "params"), *param;
    if (cJSON_GetArraySize(params) > 0) puts("\nParameters (? is optional)");
    cJSON_ArrayForEach (param, params) {
        print_field(page, member_text(param, "name"), cJSON_IsTrue(json_member(param, "required")),
                    json_member(param, "schema"));
    }
    for (uint32_t i = 0; i < page->mentioned.count; i++) {
        print_component(page, page->mentioned.items[i]);
    }
}

static void list_methods(Page *page, const cJSON *methods) {
    const cJSON *method;
    cJSON_ArrayForEach (method, methods) {
        buffer_append_text(&page->line, member_text(method, "name"));
        end_with_text(page, member_text(method, "summary"));
    }
    puts("\n\"sbctl help METHOD\" describes one. \"sbctl --help\" lists commands.");
}

/* NULL after reporting that there is none such. */
static const cJSON *find_method(const cJSON *methods, const char *name) {
    Suggestion suggestion = {.wrong = name};
    const cJSON *method;
    cJSON_ArrayForEach (method, methods) {
        if (strcmp(name, member_text(method, "name")) == 0) return method;
        suggestion_consider(&suggestion, member_text(method, "name"));
    }
    if (suggestion.best) {
        report("no method named \"%s\"; did you mean \"%s\"?", name, suggestion.best);
    } else {
        report("no method named \"%s\"; \"sbctl help\" lists them", name);
    }
    return NULL;
}

/* With no name, it lists every method. */
static bool print_help(const cJSON *document, const char *name) {
    Page page = {.components = json_member(json_member(document, "components"), "schemas")};
    const cJSON *methods = json_member(document, "methods");
    const cJSON *method = name ? find_method(methods, name) : NULL;
    if (method) print_method(&page, method);
    if (name == NULL) list_methods(&page, methods);
    ARRAY_FREE(&page.mentioned);
    buffer_free(&page.line);
    return method || !name;
}

static cJSON *built_in_document(void) {
    Buffer text = {0};
    json_raw(&text, "{");
    openrpc_write(&text);
    json_raw(&text, "}");
    JsonFault fault;
    cJSON *document = json_parse(text.bytes, text.length, JSON_TRUSTED, &fault);
    buffer_free(&text);
    return document;
}

static cJSON *discover(const Arguments *arguments) {
    Endpoint endpoint = endpoint_from_arguments(arguments);
    Connection *connection = connection_open(&endpoint);
    cJSON *document = connection ? connection_call(connection, "rpc.discover", NULL) : NULL;
    connection_close(connection);
    return document;
}

static int help(const Arguments *arguments) {
    const char *name = arguments->operands.count > 0 ? arguments->operands.items[0] : NULL;
    const Command *command = name ? command_named(name) : NULL;
    if (command) {
        command_print_help(command, stdout);
        return EXIT_SUCCESS;
    }
    cJSON *document =
        arguments_get(arguments, "connect") ? discover(arguments) : built_in_document();
    bool printed = document && print_help(document, name);
    cJSON_Delete(document);
    return printed ? EXIT_SUCCESS : EXIT_FAILURE;
}

const Command help_command = {
    .name = "help",
    .operands = "[METHOD | COMMAND]",
    .max_operands = 1,
    .summary = "List the server's methods, or describe one.",
    .details = "With --connect it asks that server; otherwise it needs none.",
    .connects = true,
    .run = help,
};
