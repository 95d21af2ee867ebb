/* docs/protocol.md and the OpenRPC document, against the method table. */
#include <stdio.h>

#include "protocol/state/schemas.h"
#include "tests/protocol/rig.h"

static char reference[1 << 16];

static void read_reference(void) {
    FILE *file = fopen(SOURCE_DIR "/docs/protocol.md", "r");
    if (file == NULL) abort();
    size_t length = fread(reference, 1, sizeof reference - 1, file);
    fclose(file);
    cr_assert_lt(length, sizeof reference - 1);
}

TestSuite(reference, .init = read_reference);

static void assert_signature(const Method *method) {
    char opening[80], signature[512];
    snprintf(opening, sizeof opening, "\n%s {", method->name);
    const char *start = strstr(reference, opening);
    if (start == NULL) {
        cr_assert_fail("%s is not in the reference", method->name);
        return;
    }
    start += strlen(opening);
    snprintf(signature, sizeof signature, "%.*s", (int)strcspn(start, "}"), start);
    uint32_t count = 0, index;
    char *rest = signature;
    for (char *name; (name = strtok_r(rest, ", \n", &rest)); count++) {
        bool optional = name[strlen(name) - 1] == '?';
        name[strcspn(name, "?")] = '\0';
        const Field *field = schema_find_field(method->params, name, &index);
        cr_assert(field && field->required != optional, "%s: %s", method->name, name);
    }
    cr_assert_null(schema_field_at(method->params, count), "%s has more parameters", method->name);
}

Test(reference, every_method_has_its_exact_signature) {
    const Method *method;
    for (uint32_t i = 0; (method = method_at(i)); i++) assert_signature(method);
}

static bool is_mentioned(const char *name) {
    for (const char *at = reference + 1; (at = strstr(at, name)); at++) {
        if (strchr("`{ ", at[-1]) && strchr("`}?,", at[strlen(name)])) return true;
    }
    return false;
}

/* The motion detail and the stages of a move have pages of their own. */
static void expect_mentioned(const Schema *schema) {
    if (schema == NULL || schema == &motion_train_schema) return;
    expect_mentioned(schema->item);
    for (const Schema *const *option = schema->options; option && *option; option++)
        expect_mentioned(*option);
    for (const char *const *word = schema->words; word && *word && schema->name; word++) {
        cr_expect(is_mentioned(*word), "%s is not in the reference", *word);
    }
    const Field *field;
    for (uint32_t i = 0; (field = schema_field_at(schema, i)); i++) {
        cr_expect(schema->type == TYPE_TUPLE || is_mentioned(field->name),
                  "%s is not in the reference", field->name);
        expect_mentioned(field->schema);
    }
}

Test(reference, every_field_status_and_event_is_mentioned) {
    const Method *method;
    for (uint32_t i = 0; (method = method_at(i)); i++) {
        expect_mentioned(method->params);
        expect_mentioned(method->result);
    }
    expect_mentioned(&delta_schema);
    expect_mentioned(&error_data_schema);
}

Test(reference, its_examples_succeed_in_order) {
    Rig *rig = rig_create();
    Client *client = rig_admin(rig);
    int played = 0;
    for (const char *line = reference; (line = strstr(line, "\n{\"id\"")); played++) {
        line++;
        cr_assert(json_at(client_send(client, line, strcspn(line, "\n")), "result"), "%s",
                  client->reply_text.bytes);
    }
    cr_assert_geq(played, 9);
    rig_destroy(rig);
}

static void assert_references_resolve(const cJSON *json, const cJSON *document) {
    const char *target = cJSON_GetStringValue(json_member(json, "$ref"));
    if (target) cr_assert(json_at(document, target + strlen("#/")), "%s", target);
    for (const cJSON *child = json->child; child; child = child->next)
        assert_references_resolve(child, document);
}

Test(reference, the_openrpc_document_has_every_method_and_no_dangling_reference) {
    Rig *rig = rig_create();
    Client *client = rig_admin(rig);
    CALL(client, "rpc.discover", " ");
    const cJSON *document = json_at(client->reply, "result"),
                *described = json_at(document, "methods/0");
    for (uint32_t i = 0; method_at(i); i++, described = described->next) {
        cr_assert_str_eq(text_at(described, "name"), method_at(i)->name);
    }
    assert_references_resolve(document, document);
    const cJSON *schemas = json_at(document, "components/schemas");
    for (const char *const *name = WORDS("Train", "Delta", "Closing", "WorldClosed"); *name;
         name++) {
        cr_assert(json_member(schemas, *name), "%s", *name);
    }
    rig_destroy(rig);
}
