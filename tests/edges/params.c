#include "tests/edges/params.h"

#include "protocol/json/write.h"
#include "protocol/state/schemas.h"
#include "protocol/state/things.h"

void put_exact(Buffer *out, const char *key, double value) {
    json_key(out, key);
    json_exact(out, value);
}

uint32_t put_thing(Buffer *out, Aim *aim, const char *key, Kind kind) {
    uint32_t slot = aim_thing(aim, kind);
    json_put_string(out, key, slot == NO_ID ? "none" : thing_name(aim->world, kind, slot));
    return slot;
}

void put_at(Buffer *out, Aim *aim, const char *key, TrackId track) {
    if (track == NO_ID || one_in(aim, 6)) {
        put_word(out, aim, key, WORDS("start", "end"));
    } else {
        put_exact(out, key, aim_at(aim, track));
    }
}

static const char *any_word(Aim *aim, const char *const *words) {
    return words[below(aim, word_index(words, ""))];
}

void put_word(Buffer *out, Aim *aim, const char *key, const char *const *words) {
    json_put_string(out, key, any_word(aim, words));
}

static double any_number(Aim *aim, const Schema *schema) {
    if (one_in(aim, 8)) return PICK(aim, schema->min, schema->max);
    double usual = PICK(aim, 0, 0.1, 0.5, 1, 1, 2, 3, 10, 30, aim->unit, -1);
    return clamp(usual + aim_nudge(aim), schema->min, schema->max);
}

static void write_value(Buffer *out, Aim *aim, const Schema *schema, const char *name);

static void write_array(Buffer *out, Aim *aim, const Schema *schema, const char *name) {
    json_raw(out, "[");
    for (const Field *field = schema->fields; field && field->name; field++)
        json_item(out), write_value(out, aim, field->schema, field->name);
    uint32_t count = schema->item ? (uint32_t)lesser(schema->min + below(aim, 3), schema->max) : 0;
    for (; count > 0; count--) json_item(out), write_value(out, aim, schema->item, name);
    json_raw(out, "]");
}

static const char *any_name(Aim *aim, const char *field) {
    if (strcmp(field, "station") == 0) return any_word(aim, STATIONS);
    const char *const *of_owners = WORDS("owner", "guests", "player", "team");
    bool is_owner = of_owners[word_index(of_owners, field)] != NULL;
    return any_word(aim, is_owner ? OWNERS : WORDS("tram", "goods"));
}

static void write_value(Buffer *out, Aim *aim, const Schema *schema, const char *name) {
    switch (schema->type) {
    case TYPE_BOOLEAN: json_bool(out, one_in(aim, 2)); break;
    case TYPE_NUMBER: json_exact(out, any_number(aim, schema)); break;
    case TYPE_INTEGER: json_fixed(out, any_number(aim, schema), 0); break;
    case TYPE_WORD: json_string(out, any_word(aim, schema->words)); break;
    case TYPE_ARRAY:
    case TYPE_TUPLE: write_array(out, aim, schema, name); break;
    case TYPE_OBJECT:
        json_raw(out, "{"), params_write(out, aim, schema, WORDS(NULL)), json_raw(out, "}");
        break;
    case TYPE_EITHER: write_value(out, aim, schema->options[below(aim, 2)], name); break;
    case TYPE_MAP:
    case TYPE_META:
    case TYPE_ANY_OBJECT: json_raw(out, one_in(aim, 2) ? "{\"n\":1}" : "{}"); break;
    default: json_string(out, any_name(aim, name)); break;
    }
}

static Kind kind_named(const char *field) {
    Kind kind = 0;
    while (kind < KIND_COUNT && strcmp(kind_noun(kind), field) != 0) kind++;
    return kind;
}

void params_write(Buffer *out, Aim *aim, const Schema *object, const char *const *left_out) {
    TrackId track = NO_ID;
    const Field *field;
    for (uint32_t i = 0; (field = schema_field_at(object, i)); i++) {
        const char *name = field->name;
        if (left_out[word_index(left_out, name)] || (!field->required && !one_in(aim, 4))) continue;
        if (kind_named(name) < KIND_COUNT) {
            uint32_t slot = put_thing(out, aim, name, kind_named(name));
            if (kind_named(name) == KIND_TRACK) track = slot;
        } else if (field->schema == &at_schema) {
            put_at(out, aim, name, track);
        } else if (strcmp(name, "id") == 0) {
            json_key(out, name), buffer_printf(out, "\"n%u\"", below(aim, ++aim->names_made * 4));
        } else if (field->nullable && one_in(aim, 4)) {
            json_put_raw(out, name, "null");
        } else {
            json_key(out, name), write_value(out, aim, field->schema, name);
        }
    }
}
