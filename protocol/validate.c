/* A fault is described where it is found, as the rest of a sentence. Its path is built on the way
 * back out, so that valid input pays for neither. */
#include <math.h>
#include <stdio.h>

#include "core/base/limits.h"
#include "protocol/json/write.h"
#include "protocol/schema.h"
#include "protocol/suggest.h"

static bool check_value(Arg arg, RailError *error);

bool fault_in_field(RailError *error, const char *name) {
    Buffer path = {0};
    bool dotted = error->path[0] != '\0' && error->path[0] != '[';
    buffer_printf(&path, "%.100s%s%s", name, dotted ? "." : "", error->path);
    snprintf(error->path, sizeof error->path, "%s", path.bytes);
    buffer_free(&path);
    return false;
}

bool fault_in_item(RailError *error, uint32_t index) {
    char name[16];
    snprintf(name, sizeof name, "[%u]", index);
    return fault_in_field(error, name);
}

/* Frees the message. */
static bool fail_with(RailError *error, Buffer *message) {
    rail_describe(error, RAIL_INVALID_PARAMS, "", "%.*s", (int)message->length, message->bytes);
    buffer_free(message);
    return false;
}

static void describe_fields(Buffer *text, const Schema *schema) {
    const Field *field;
    for (uint32_t i = 0; (field = schema_field_at(schema, i)); i++) {
        buffer_printf(text, "%s%s", i > 0 ? ", " : "", field->name);
    }
}

static void describe_range(Buffer *text, const char *noun, const Schema *schema) {
    if (schema->min == schema->max) {
        json_fixed(text, schema->min, JSON_MAX_DECIMALS);
        return;
    }
    buffer_append_text(text, noun);
    if (schema->max >= UNBOUNDED) return;
    buffer_append_text(text, " from ");
    json_fixed(text, schema->min, JSON_MAX_DECIMALS);
    buffer_append_text(text, " to ");
    json_fixed(text, schema->max, JSON_MAX_DECIMALS);
}

static void describe(Buffer *text, const Schema *schema) {
    switch (schema->type) {
    case TYPE_BOOLEAN: buffer_append_text(text, "true or false"); break;
    case TYPE_NUMBER: describe_range(text, "a number", schema); break;
    case TYPE_INTEGER: describe_range(text, "a whole number", schema); break;
    case TYPE_STRING: buffer_append_text(text, "a string"); break;
    case TYPE_ID:
        buffer_printf(text, "a string of 1 to %d bytes with no control characters, other than %s",
                      MAX_ID_BYTES, "\"__proto__\"");
        break;
    case TYPE_WORD:
        for (uint32_t i = 0; schema_word(schema, i); i++) {
            buffer_printf(text, "%s\"%s\"", i == 0 ? "" : " or ", schema_word(schema, i));
        }
        break;
    case TYPE_ARRAY: buffer_append_text(text, "an array"); break;
    case TYPE_OBJECT:
    case TYPE_TUPLE:
        buffer_append_text(text, schema->type == TYPE_TUPLE ? "an array [" : "an object {");
        describe_fields(text, schema);
        buffer_append_text(text, schema->type == TYPE_TUPLE ? "]" : "}");
        break;
    case TYPE_EITHER:
        for (const Schema *const *option = schema->options; *option; option++) {
            if (option != schema->options) buffer_append_text(text, ", or ");
            describe(text, *option);
        }
        break;
    default: buffer_append_text(text, "an object"); break;
    }
}

static void append_suggestion(Buffer *text, const Suggestion *suggestion) {
    if (suggestion->best) buffer_printf(text, " (did you mean \"%s\"?)", suggestion->best);
}

static bool fail_mismatch(Arg arg, RailError *error) {
    enum { LONGEST_QUOTE = 70 };
    Buffer text = {0};
    buffer_append_text(&text, "must be ");
    describe(&text, arg.schema);
    JsonSlice source = json_source(*arg.text, arg.json);
    if (source.length <= LONGEST_QUOTE) {
        buffer_append_text(&text, "; it is ");
        json_compact(&text, source);
    }
    if (arg.schema->type == TYPE_WORD && cJSON_IsString(arg.json)) {
        Suggestion suggestion = {.wrong = arg.json->valuestring};
        for (uint32_t i = 0; schema_word(arg.schema, i); i++) {
            suggestion_consider(&suggestion, schema_word(arg.schema, i));
        }
        append_suggestion(&text, &suggestion);
    }
    return fail_with(error, &text);
}

static bool fail_unknown(const Schema *object, const char *name, RailError *error) {
    Suggestion suggestion = {.wrong = name};
    const Field *field;
    for (uint32_t i = 0; (field = schema_field_at(object, i)); i++) {
        suggestion_consider(&suggestion, field->name);
    }
    Buffer text = {0};
    buffer_append_text(&text, "is not a parameter here");
    append_suggestion(&text, &suggestion);
    buffer_append_text(&text, schema_field_at(object, 0) ? "; allowed: " : "; there are none");
    describe_fields(&text, object);
    return fail_with(error, &text);
}

static bool fail_missing(const Field *field, RailError *error) {
    Buffer text = {0};
    buffer_append_text(&text, "is missing; it must be ");
    describe(&text, field->schema);
    fail_with(error, &text);
    return fault_in_field(error, field->name);
}

static bool fail_repeated(const cJSON *member, RailError *error) {
    rail_describe(error, RAIL_INVALID_PARAMS, "", "is given twice");
    return fault_in_field(error, member->string);
}

static bool check_object(Arg arg, RailError *error) {
    uint64_t seen = 0; /* no object has more than 64 fields */
    uint32_t index;
    for (const cJSON *member = arg.json ? arg.json->child : NULL; member; member = member->next) {
        const Field *field = schema_find_field(arg.schema, member->string, &index);
        if (field == NULL) {
            fail_unknown(arg.schema, member->string, error);
            return fault_in_field(error, member->string);
        }
        if (seen >> index & 1) return fail_repeated(member, error);
        seen |= UINT64_C(1) << index;
        if (field->nullable && cJSON_IsNull(member)) continue;
        if (!check_value((Arg){member, field->schema, arg.text}, error)) {
            return fault_in_field(error, field->name);
        }
    }
    const Field *field;
    for (index = 0; (field = schema_field_at(arg.schema, index)); index++) {
        if (field->required && !(seen >> index & 1)) return fail_missing(field, error);
    }
    return true;
}

static bool check_size(const Schema *schema, size_t size, const char *unit, RailError *error) {
    if ((double)size > schema->max) {
        return rail_fail(error, RAIL_LIMIT, "", "has %zu %s; the limit is %.0f", size, unit,
                         schema->max);
    }
    return (double)size >= schema->min ||
           rail_fail(error, RAIL_INVALID_PARAMS, "", "has %zu %s; it needs at least %.0f", size,
                     unit, schema->min);
}

static bool check_array(Arg arg, RailError *error) {
    if (!check_size(arg.schema, arg_count(arg), "items", error)) return false;
    uint32_t index = 0;
    ARG_EACH (item, arg) {
        if (!check_value(item, error)) return fault_in_item(error, index);
        index++;
    }
    return true;
}

static bool check_map(Arg arg, RailError *error) {
    if (!check_size(arg.schema, arg_count(arg), "members", error)) return false;
    ARG_EACH (member, arg) {
        const char *name = member.json->string;
        if (!is_valid_id(name)) {
            return rail_fail(error, RAIL_INVALID_PARAMS, "",
                             "has the key \"%.64s\"; a key must be a valid id", name);
        }
        if (!check_value(member, error)) return fault_in_field(error, name);
    }
    const cJSON *repeated = json_repeated_member(arg.json);
    return repeated == NULL || fail_repeated(repeated, error);
}

static bool check_tuple(Arg arg, RailError *error) {
    const Field *field = arg.schema->fields;
    const cJSON *item = arg.json->child;
    for (; item && field->name; item = item->next, field++) {
        if (!check_value((Arg){item, field->schema, arg.text}, error)) {
            return fault_in_item(error, (uint32_t)(field - arg.schema->fields));
        }
    }
    return (item == NULL && !field->required) || fail_mismatch(arg, error);
}

static bool check_meta_value(const cJSON *value, RailError *error) {
    if (cJSON_IsNull(value)) {
        return rail_fail(error, RAIL_INVALID_PARAMS, "", "is null, which the state cannot hold");
    }
    if (isinf(value->valuedouble)) {
        return rail_fail(error, RAIL_INVALID_PARAMS, "", "is too large a number");
    }
    uint32_t index = 0;
    for (const cJSON *child = value->child; child; child = child->next, index++) {
        if (check_meta_value(child, error)) continue;
        return child->string ? fault_in_field(error, child->string) : fault_in_item(error, index);
    }
    const cJSON *repeated = cJSON_IsObject(value) ? json_repeated_member(value) : NULL;
    return repeated == NULL || fail_repeated(repeated, error);
}

static bool check_meta(Arg arg, RailError *error) {
    JsonSlice source = json_source(*arg.text, arg.json);
    if (json_has_lone_surrogate(source)) {
        return rail_fail(error, RAIL_INVALID_PARAMS, "", "holds half of a surrogate pair");
    }
    Buffer compact = {0};
    json_compact(&compact, source);
    size_t size = compact.length;
    buffer_free(&compact);
    return check_size(arg.schema, size, "bytes", error) && check_meta_value(arg.json, error);
}

static bool has_type(const cJSON *json, const Schema *schema) {
    switch (schema->type) {
    case TYPE_BOOLEAN: return cJSON_IsBool(json);
    case TYPE_NUMBER:
    case TYPE_INTEGER: return cJSON_IsNumber(json);
    case TYPE_STRING:
    case TYPE_ID:
    case TYPE_WORD: return cJSON_IsString(json);
    case TYPE_ARRAY:
    case TYPE_TUPLE: return cJSON_IsArray(json);
    case TYPE_EITHER: return true;
    case TYPE_PATCH: return cJSON_IsNull(json) || cJSON_IsObject(json);
    default: return cJSON_IsObject(json);
    }
}

/* How well a value suits an option: 0 for the wrong type, and 1 more for each field it shares. */
static uint32_t likeness(const cJSON *json, const Schema *option) {
    if (!has_type(json, option)) return 0;
    uint32_t score = 1, index;
    if (option->type != TYPE_OBJECT) return score;
    for (const cJSON *member = json->child; member; member = member->next) {
        score += schema_find_field(option, member->string, &index) != NULL;
    }
    return score;
}

static bool check_either(Arg arg, RailError *error) {
    Arg chosen = arg;
    uint32_t best = 0;
    for (const Schema *const *option = arg.schema->options; *option; option++) {
        uint32_t score = likeness(arg.json, *option);
        if (score > best) best = score, chosen.schema = *option;
    }
    if (best > 0 && check_value(chosen, error)) return true;
    return best > 1 ? false : fail_mismatch(arg, error);
}

static bool has_word(const Schema *schema, const char *text) {
    const char *word;
    for (uint32_t i = 0; (word = schema_word(schema, i)); i++) {
        if (strcmp(word, text) == 0) return true;
    }
    return false;
}

static bool scalar_fits(const cJSON *json, const Schema *schema) {
    double number = json->valuedouble;
    bool in_range = number >= schema->min && number <= schema->max;
    switch (schema->type) {
    case TYPE_NUMBER: return in_range;
    case TYPE_INTEGER: return in_range && number == floor(number);
    case TYPE_ID: return is_valid_id(json->valuestring);
    case TYPE_WORD: return has_word(schema, json->valuestring);
    default: return true;
    }
}

static bool check_value(Arg arg, RailError *error) {
    if (!has_type(arg.json, arg.schema)) return fail_mismatch(arg, error);
    switch (arg.schema->type) {
    case TYPE_STRING: return check_size(arg.schema, strlen(arg.json->valuestring), "bytes", error);
    case TYPE_ARRAY: return check_array(arg, error);
    case TYPE_OBJECT: return check_object(arg, error);
    case TYPE_MAP: return check_map(arg, error);
    case TYPE_TUPLE: return check_tuple(arg, error);
    case TYPE_EITHER: return check_either(arg, error);
    case TYPE_META: return check_meta(arg, error);
    default: return scalar_fits(arg.json, arg.schema) || fail_mismatch(arg, error);
    }
}

bool arg_validate(Arg arg, RailError *error) {
    if (arg.json ? check_value(arg, error) : check_object(arg, error)) return true;
    RailError fault = *error;
    const char *subject = fault.path[0] ? fault.path : "params";
    return rail_fail(error, fault.reason, fault.path, "%s %s", subject, fault.message);
}
