#include "protocol/openrpc.h"

#include "core/base/array.h"
#include "protocol/json/write.h"
#include "protocol/message.h"
#include "protocol/state/schemas.h"

typedef struct {
    Buffer *out;
    ARRAY(const Schema *) components; /* the named schemas met so far */
} Document;

static void write_body(Document *document, const Schema *schema);

static void write_reference(Document *document, const Schema *schema) {
    uint32_t index = 0;
    while (index < document->components.count && document->components.items[index] != schema) {
        index++;
    }
    if (index == document->components.count) ARRAY_PUSH(&document->components, schema);
    json_key(document->out, "$ref");
    buffer_printf(document->out, "\"#/components/schemas/%s\"", schema->name);
}

static void write_members(Document *document, const Schema *schema) {
    (schema->name ? write_reference : write_body)(document, schema);
}

static void write_schema(Document *document, const Schema *schema) {
    json_raw(document->out, "{");
    write_members(document, schema);
    json_raw(document->out, "}");
}

static void write_default(Buffer *out, const Field *field) {
    SchemaType type = field->schema->type;
    if (type == TYPE_BOOLEAN || type == TYPE_NUMBER || type == TYPE_INTEGER) {
        json_put_raw(out, "default", field->fallback);
    } else {
        json_put_string(out, "default", field->fallback);
    }
}

static void write_field_schema(Document *document, const Field *field, bool nullable) {
    Buffer *out = document->out;
    json_raw(out, "{");
    if (nullable) {
        json_put_raw(out, "anyOf", "[");
        write_schema(document, field->schema);
        json_raw(out, ",{\"type\":\"null\"}]");
    } else {
        write_members(document, field->schema);
    }
    json_put_string(out, "description", field->summary);
    if (field->fallback) write_default(out, field);
    json_raw(out, "}");
}

static void write_properties(Document *document, const Schema *object, bool as_patch) {
    const Field *field;
    json_put_raw(document->out, "properties", "{");
    for (uint32_t i = 0; (field = schema_field_at(object, i)); i++) {
        json_key(document->out, field->name);
        write_field_schema(document, field, as_patch || field->nullable);
    }
    json_raw(document->out, "}");
}

static void write_required(Buffer *out, const Schema *object) {
    const Field *field;
    json_put_raw(out, "required", "[");
    for (uint32_t i = 0; (field = schema_field_at(object, i)); i++) {
        if (field->required) json_item(out), json_string(out, field->name);
    }
    json_raw(out, "]");
}

static void write_bounds(Buffer *out, const Schema *schema, const char *low, const char *high) {
    if (low && schema->min > -UNBOUNDED) json_put_fixed(out, low, schema->min, JSON_MAX_DECIMALS);
    if (schema->max < UNBOUNDED) json_put_fixed(out, high, schema->max, JSON_MAX_DECIMALS);
}

static void write_tuple(Document *document, const Schema *tuple) {
    uint32_t count = 0, required = 0;
    json_put_raw(document->out, "items", "[");
    for (const Field *field = tuple->fields; field->name; field++, count++) {
        required += field->required;
        json_item(document->out);
        write_field_schema(document, field, false);
    }
    json_raw(document->out, "]");
    json_put_integer(document->out, "minItems", required);
    json_put_integer(document->out, "maxItems", count);
}

static void write_words(Buffer *out, const Schema *schema) {
    json_put_raw(out, "enum", "[");
    for (uint32_t i = 0; schema_word(schema, i); i++)
        json_item(out), json_string(out, schema_word(schema, i));
    json_raw(out, "]");
}

static void write_options(Document *document, const Schema *const *options) {
    json_put_raw(document->out, "anyOf", "[");
    for (; *options; options++) json_item(document->out), write_schema(document, *options);
    json_raw(document->out, "]");
}

static const char *type_name(SchemaType type) {
    switch (type) {
    case TYPE_BOOLEAN: return "boolean";
    case TYPE_NUMBER: return "number";
    case TYPE_INTEGER: return "integer";
    case TYPE_STRING:
    case TYPE_ID:
    case TYPE_WORD: return "string";
    case TYPE_ARRAY:
    case TYPE_TUPLE: return "array";
    case TYPE_EITHER:
    case TYPE_PATCH: return NULL;
    default: return "object";
    }
}

static void write_body(Document *document, const Schema *schema) {
    Buffer *out = document->out;
    if (type_name(schema->type)) json_put_string(out, "type", type_name(schema->type));
    switch (schema->type) {
    case TYPE_NUMBER:
    case TYPE_INTEGER: write_bounds(out, schema, "minimum", "maximum"); break;
    case TYPE_STRING: write_bounds(out, schema, NULL, "maxLength"); break;
    case TYPE_ID: write_bounds(out, schema, "minLength", "maxLength"); break;
    case TYPE_WORD: write_words(out, schema); break;
    case TYPE_ARRAY:
        json_key(out, "items"), write_schema(document, schema->item);
        write_bounds(out, schema, "minItems", "maxItems");
        break;
    case TYPE_OBJECT:
        write_properties(document, schema, false);
        write_required(out, schema);
        break;
    case TYPE_MAP:
        json_key(out, "additionalProperties"), write_schema(document, schema->item);
        write_bounds(out, schema, NULL, "maxProperties");
        break;
    case TYPE_TUPLE: write_tuple(document, schema); break;
    case TYPE_EITHER: write_options(document, schema->options); break;
    case TYPE_PATCH:
        json_put_raw(out, "anyOf", "[{\"type\":\"object\"");
        write_properties(document, schema->item, true);
        json_raw(out, "},{\"type\":\"null\"}]");
        break;
    case TYPE_META:
    case TYPE_ANY_OBJECT: json_put_bool(out, "additionalProperties", true); break;
    case TYPE_BOOLEAN: break;
    }
}

static void write_method(Document *document, const Method *method) {
    Buffer *out = document->out;
    json_item(out), json_raw(out, "{");
    json_put_string(out, "name", method->name);
    json_put_string(out, "summary", method->summary);
    json_put_string(out, "x-role", role_name(method->role));
    json_put_string(out, "paramStructure", "by-name");
    json_put_raw(out, "params", "[");
    /* OpenRPC wants the required ones first. */
    for (int required = 1; required >= 0; required--) {
        const Field *field;
        for (uint32_t i = 0; (field = schema_field_at(method->params, i)); i++) {
            if (field->required != required) continue;
            json_item(out), json_raw(out, "{");
            json_put_string(out, "name", field->name);
            json_put_string(out, "description", field->summary);
            json_put_bool(out, "required", field->required);
            json_key(out, "schema"), write_field_schema(document, field, field->nullable);
            json_raw(out, "}");
        }
    }
    json_raw(out, "],\"result\":{\"name\":\"result\",\"schema\":");
    write_schema(document, method->result);
    json_raw(out, "}}");
}

/* Writing one component may add others to the list. */
static void write_components(Document *document) {
    json_put_raw(document->out, "schemas", "{");
    for (uint32_t i = 0; i < document->components.count; i++) {
        const Schema *schema = document->components.items[i];
        json_put_raw(document->out, schema->name, "{");
        if (schema->summary) json_put_string(document->out, "description", schema->summary);
        write_body(document, schema);
        json_raw(document->out, "}");
    }
    json_raw(document->out, "}");
}

static void write_errors(Buffer *out) {
    json_put_raw(out, "errors", "{");
    for (RailReason reason = RAIL_PARSE_ERROR; reason <= RAIL_UNAVAILABLE; reason++) {
        json_put_raw(out, reason_name(reason), "{");
        json_put_fixed(out, "code", reason_code(reason), 0);
        json_put_string(out, "message", reason_name(reason));
        json_raw(out, "}");
    }
    json_raw(out, "}");
}

void openrpc_write(Buffer *out) {
    Document document = {.out = out};
    json_put_string(out, "openrpc", "1.2.6");
    json_put_raw(out, "info", "{");
    json_put_string(out, "title", "Switchback");
    json_put_string(out, "version", SWITCHBACK_VERSION);
    json_put_string(
        out, "description",
        "A railway simulation server. Units are metres, seconds and degrees. "
        "The server sends the notifications `delta`, `closing` and `world_closed`, whose "
        "params are a Delta, a Closing and a WorldClosed. Later versions may add fields, "
        "notifications, and words to the enums of what it sends.");
    json_raw(out, "},\"methods\":[");
    const Method *method;
    for (uint32_t i = 0; (method = method_at(i)); i++) write_method(&document, method);
    json_raw(out, "]");

    ARRAY_PUSH(&document.components, &delta_schema);
    ARRAY_PUSH(&document.components, &closing_schema);
    ARRAY_PUSH(&document.components, &world_closed_schema);
    ARRAY_PUSH(&document.components, &motion_train_schema);
    ARRAY_PUSH(&document.components, &error_data_schema);
    json_put_raw(out, "components", "{");
    write_components(&document);
    write_errors(out);
    json_raw(out, "}");
    ARRAY_FREE(&document.components);
}
