#include "protocol/json/tree.h"

#include <stdlib.h>

#include "core/base/array.h"
#include "core/base/buffer.h"

typedef struct {
    JsonSlice text;
    size_t at;
    Buffer scratch;
} Builder;

/* cJSON_Delete frees with whatever allocator a program that embeds us has given cJSON. */
static void *allocate(size_t size) {
    void *block = cJSON_malloc(size);
    if (block == NULL) memory_exhausted(size);
    return block;
}

/* Moves to the next byte that is not space, and returns it. */
static char peek(Builder *builder) {
    if (builder->text.bytes[builder->at] <= ' ')
        builder->at = json_skip_space(builder->text, builder->at);
    return builder->text.bytes[builder->at];
}

/* Appends what the escape at that offset stands for, and returns its length. */
static size_t unescape(Buffer *out, JsonSlice text, size_t at) {
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    uint32_t point;
    size_t length = json_read_escape(text, at, &point);
    if (length == 0) {
        buffer_append(out, meanings + (strchr(letters, text.bytes[at + 1]) - letters), 1);
        return 2;
    }
    utf8_append(out, point != 0 && is_character(point) ? point : 1);
    return length;
}

static char *take_string(Builder *builder) {
    size_t start = builder->at + 1;
    builder->at = json_skip_value(builder->text, builder->at);
    JsonSlice inner = {builder->text.bytes + start, builder->at - 1 - start};
    if (memchr(inner.bytes, '\\', inner.length) != NULL) {
        Buffer *out = &builder->scratch;
        out->length = 0;
        buffer_room(out, inner.length);
        for (size_t at = 0; at < inner.length;) {
            if (inner.bytes[at] == '\\') {
                at += unescape(out, inner, at);
            } else {
                buffer_append(out, &inner.bytes[at++], 1);
            }
        }
        inner = (JsonSlice){out->bytes, out->length};
    }
    char *string = memcpy(allocate(inner.length + 1), inner.bytes, inner.length);
    string[inner.length] = '\0';
    return string;
}

static bool take(Builder *builder, char wanted) {
    bool found = builder->at < builder->text.length && builder->text.bytes[builder->at] == wanted;
    builder->at += found;
    return found;
}

/* Adds them to `*value`, which is exact until it passes 2^53, and returns how many there were. */
static size_t take_digits(Builder *builder, double *value) {
    size_t start = builder->at;
    for (; builder->at < builder->text.length; builder->at++) {
        char digit = builder->text.bytes[builder->at];
        if (digit < '0' || digit > '9') break;
        *value = *value * 10 + (digit - '0');
    }
    return builder->at - start;
}

static double take_exponent(Builder *builder) {
    if (!take(builder, 'e') && !take(builder, 'E')) return 0;
    bool negative = !take(builder, '+') && take(builder, '-');
    double exponent = 0;
    take_digits(builder, &exponent);
    if (exponent > 1e12) exponent = 1e12;
    return negative ? -exponent : exponent;
}

static double take_magnitude(Builder *builder) {
    static const double powers[] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    const char *start = builder->text.bytes + builder->at;
    double digits = 0;
    size_t whole = take_digits(builder, &digits);
    size_t decimals = take(builder, '.') ? take_digits(builder, &digits) : 0;
    double exponent = take_exponent(builder);
    /* Both numbers are then exact, so the one division rounds correctly. */
    if (exponent == 0 && whole + decimals < COUNT_OF(powers)) return digits / powers[decimals];

    /* Written without its point, it reads the same in every locale. */
    Buffer *plain = &builder->scratch;
    plain->length = 0;
    buffer_append(plain, start, whole);
    if (decimals > 0) buffer_append(plain, start + whole + 1, decimals);
    buffer_printf(plain, "e%lld", (long long)exponent - (long long)decimals);
    return strtod(plain->bytes, NULL);
}

static cJSON *take_value(Builder *builder);

/* cJSON keeps a list's last item as the `prev` of its first. */
static void take_children(Builder *builder, cJSON *parent, char closer) {
    cJSON *last = NULL;
    for (builder->at++; peek(builder) != closer; take(builder, ',')) {
        char *key = NULL;
        if (parent->type == cJSON_Object) {
            key = take_string(builder);
            peek(builder), take(builder, ':');
        }
        cJSON *child = take_value(builder);
        child->string = key;
        child->prev = last;
        *(last ? &last->next : &parent->child) = child;
        parent->child->prev = last = child;
        peek(builder);
    }
    builder->at++;
}

static cJSON *take_value(Builder *builder) {
    char first = peek(builder);
    cJSON *value = allocate(sizeof *value);
    *value = (cJSON){.valueint = (int)builder->at};
    if (first == '{' || first == '[') {
        value->type = first == '{' ? cJSON_Object : cJSON_Array;
        take_children(builder, value, first == '{' ? '}' : ']');
    } else if (first == '"') {
        value->type = cJSON_String;
        value->valuestring = take_string(builder);
    } else if (first == 't' || first == 'f' || first == 'n') {
        value->type = first == 't' ? cJSON_True : first == 'f' ? cJSON_False : cJSON_NULL;
        builder->at += first == 'f' ? strlen("false") : strlen("true");
    } else {
        value->type = cJSON_Number;
        value->valuedouble =
            take(builder, '-') ? -take_magnitude(builder) : take_magnitude(builder);
    }
    return value;
}

cJSON *json_build_tree(JsonSlice text) {
    Builder builder = {.text = text};
    cJSON *root = take_value(&builder);
    buffer_free(&builder.scratch);
    return root;
}
