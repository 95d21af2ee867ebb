#include "protocol/json/parse.h"

#include <limits.h>
#include <math.h>

#include "core/base/array.h"
#include "protocol/json/tree.h"

bool json_has_lone_surrogate(JsonSlice text) {
    for (size_t at = 0; at < text.length; at++) {
        if (text.bytes[at] != '\\') continue;
        uint32_t point;
        size_t length = json_read_escape(text, at, &point);
        if (length > 0 && point != 0 && !is_character(point)) return true;
        at += length > 0 ? length - 1 : 1;
    }
    return false;
}

static int compare_members(const void *left, const void *right) {
    const cJSON *a = *(const cJSON *const *)left, *b = *(const cJSON *const *)right;
    int order = strcmp(a->string, b->string);
    return order != 0 ? order : (a->valueint > b->valueint) - (a->valueint < b->valueint);
}

const cJSON *json_repeated_member(const cJSON *object) {
    ARRAY(const cJSON *) members = {0};
    for (const cJSON *member = object->child; member; member = member->next) {
        ARRAY_PUSH(&members, member);
    }
    ARRAY_SORT(&members, compare_members);
    const cJSON *repeated = NULL;
    for (uint32_t i = 1; i < members.count && repeated == NULL; i++) {
        const cJSON *member = members.items[i];
        if (strcmp(members.items[i - 1]->string, member->string) == 0) repeated = member;
    }
    ARRAY_FREE(&members);
    return repeated;
}

static bool is_unambiguous(const cJSON *value, JsonFault *fault) {
    const cJSON *repeated = cJSON_IsObject(value) ? json_repeated_member(value) : NULL;
    if (repeated) *fault = (JsonFault){"repeated key", (size_t)repeated->valueint, false};
    if (isinf(value->valuedouble)) {
        *fault = (JsonFault){"number too large", (size_t)value->valueint, false};
    }
    const cJSON *child = value->child;
    while (child && fault->problem == NULL && is_unambiguous(child, fault)) child = child->next;
    return fault->problem == NULL;
}

cJSON *json_parse(const char *bytes, size_t length, JsonRules rules, JsonFault *fault) {
    JsonSlice text = {bytes, length};
    if (!json_scan(bytes, length, rules, fault)) return NULL;
    if (length > INT_MAX) {
        *fault = (JsonFault){"too large to hold in memory", 0, true};
        return NULL;
    }
    cJSON *root = json_build_tree(text);
    if (rules.lenient || is_unambiguous(root, fault)) return root;
    cJSON_Delete(root);
    return NULL;
}

JsonSlice json_source(JsonSlice text, const cJSON *value) {
    size_t start = (size_t)value->valueint;
    return (JsonSlice){text.bytes + start, json_skip_value(text, start) - start};
}
