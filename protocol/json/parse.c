#include "protocol/json/parse.h"

#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>

#include "core/base/array.h"
#include "core/base/buffer.h"

/* cJSON reads no more of a number than this. */
enum { LONGEST_NUMBER = 63 };

static const char stand_in[JSON_ESCAPE_BYTES] = {'\\', 'u', '0', '0', '0', '1'};

/* Every parse writes cJSON's global error position. */
static pthread_mutex_t cjson_lock = PTHREAD_MUTEX_INITIALIZER;

/* Where a change to `text` may be written: in a copy, made at the first change. */
static char *writable(Buffer *copy, JsonSlice text, size_t offset) {
    if (copy->length == 0) buffer_append(copy, text.bytes, text.length);
    return copy->bytes + offset;
}

static void shorten_number(char *number, size_t length) {
    Buffer digits = {0};
    buffer_printf(&digits, "%.*s", (int)length, number);
    double value = strtod(digits.bytes, NULL);
    digits.length = 0;
    if (isinf(value)) {
        buffer_append_text(&digits, value < 0 ? "-1e999" : "1e999");
    } else {
        buffer_printf(&digits, "%.17g", value);
    }
    memset(number, ' ', length);
    memcpy(number, digits.bytes, digits.length);
    buffer_free(&digits);
}

/* Moves `at` to the next \u0000, or half of a surrogate pair that stands alone. */
static bool next_odd_escape(JsonSlice text, size_t *at, uint32_t *point) {
    for (; *at < text.length; ++*at) {
        if (text.bytes[*at] != '\\') continue;
        size_t length = json_read_escape(text, *at, point);
        if (length > 0 && (*point == 0 || !is_character(*point))) return true;
        *at += length > 0 ? length - 1 : 1;
    }
    return false;
}

bool json_has_lone_surrogate(JsonSlice text) {
    uint32_t point;
    for (size_t at = 0; next_odd_escape(text, &at, &point); at += JSON_ESCAPE_BYTES) {
        if (point != 0) return true;
    }
    return false;
}

/* Rewrites what cJSON would misread, keeping every offset. `copy` stays empty if there is none. */
static void suit_to_cjson(JsonSlice text, Buffer *copy) {
    for (size_t at = 0, end; at < text.length; at = end) {
        char first = text.bytes[at];
        bool number = first == '-' || (first >= '0' && first <= '9');
        end = number || first == '"' ? json_skip_value(text, at) : at + 1;
        if (number && end - at > LONGEST_NUMBER) shorten_number(writable(copy, text, at), end - at);
        if (first != '"') continue;
        JsonSlice to_end = {text.bytes, end};
        uint32_t point;
        for (size_t i = at; next_odd_escape(to_end, &i, &point); i += JSON_ESCAPE_BYTES) {
            memcpy(writable(copy, text, i), stand_in, sizeof stand_in);
        }
    }
}

/* Notes where `value` and all within it start, and returns the offset of what follows it. */
static size_t locate(cJSON *value, JsonSlice text, size_t at) {
    at = json_skip_space(text, at);
    if (value->string) {
        size_t colon = json_skip_space(text, json_skip_value(text, at));
        at = json_skip_space(text, colon + 1);
    }
    value->valueint = (int)at;
    if (value->child == NULL) return json_skip_space(text, json_skip_value(text, at));
    for (cJSON *child = value->child; child; child = child->next) at = locate(child, text, at + 1);
    return json_skip_space(text, at + 1);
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

static cJSON *parse_scanned(JsonSlice text) {
    Buffer copy = {0};
    suit_to_cjson(text, &copy);
    pthread_mutex_lock(&cjson_lock);
    cJSON *root = cJSON_ParseWithLength(copy.bytes ? copy.bytes : text.bytes, text.length);
    pthread_mutex_unlock(&cjson_lock);
    buffer_free(&copy);
    return root;
}

cJSON *json_parse(const char *bytes, size_t length, JsonRules rules, JsonFault *fault) {
    JsonSlice text = {bytes, length};
    if (!json_scan(bytes, length, rules, fault)) return NULL;
    cJSON *root = length <= INT_MAX ? parse_scanned(text) : NULL;
    if (root == NULL) {
        *fault = (JsonFault){"too large to hold in memory", 0, true};
        return NULL;
    }
    locate(root, text, 0);
    if (rules.lenient || is_unambiguous(root, fault)) return root;
    cJSON_Delete(root);
    return NULL;
}

JsonSlice json_source(JsonSlice text, const cJSON *value) {
    size_t start = (size_t)value->valueint;
    return (JsonSlice){text.bytes + start, json_skip_value(text, start) - start};
}
