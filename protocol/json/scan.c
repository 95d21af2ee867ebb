#include "protocol/json/scan.h"

#include <stdlib.h>

typedef struct {
    JsonSlice text;
    size_t at;
    JsonRules rules;
    Buffer closers; /* of the open arrays and objects; a stack, so that depth cannot overflow */
    size_t values;
    JsonFault fault, limit;
} Scan;

enum { END = -1 };

static int peek(const Scan *scan) {
    return scan->at < scan->text.length ? (unsigned char)scan->text.bytes[scan->at] : END;
}

static bool take(Scan *scan, int wanted) {
    if (peek(scan) != wanted) return false;
    scan->at++;
    return true;
}

static bool fail(Scan *scan, const char *problem) {
    scan->fault = (JsonFault){peek(scan) == END ? "unexpected end" : problem, scan->at, false};
    return false;
}

/* The scan goes on, since bad syntax further along is the better answer. */
static void note_limit(Scan *scan, const char *problem) {
    if (scan->limit.problem == NULL) scan->limit = (JsonFault){problem, scan->at, true};
}

static bool is_space(char byte) {
    return byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t';
}

size_t json_skip_space(JsonSlice text, size_t offset) {
    while (offset < text.length && is_space(text.bytes[offset])) offset++;
    return offset;
}

static void skip_space(Scan *scan) {
    scan->at = json_skip_space(scan->text, scan->at);
}

static bool scan_hex(Scan *scan, unsigned *code) {
    *code = 0;
    for (int i = 0; i < 4; i++, scan->at++) {
        int digit = peek(scan), letter = digit | 0x20;
        if (digit >= '0' && digit <= '9') {
            *code = *code * 16 + (unsigned)(digit - '0');
        } else if (letter >= 'a' && letter <= 'f') {
            *code = *code * 16 + (unsigned)(letter - 'a' + 10);
        } else {
            return fail(scan, "expected four hexadecimal digits");
        }
    }
    return true;
}

static bool scan_escape(Scan *scan) {
    if (!take(scan, 'u')) {
        int letter = peek(scan);
        if (letter <= 0 || !strchr("\"\\/bfnrt", letter)) return fail(scan, "unknown escape");
        return take(scan, letter);
    }
    unsigned code;
    if (!scan_hex(scan, &code)) return false;
    if (scan->rules.lenient) return true;
    if (code == 0) return fail(scan, "\\u0000 in a string");
    if (code < 0xd800 || code > 0xdfff) return true;
    bool paired = code < 0xdc00 && take(scan, '\\') && take(scan, 'u') && scan_hex(scan, &code) &&
                  code >= 0xdc00 && code <= 0xdfff;
    return paired || fail(scan, "half of a surrogate pair");
}

static bool scan_string(Scan *scan) {
    if (!take(scan, '"')) return fail(scan, "expected a string in double quotes");
    while (!take(scan, '"')) {
        if (peek(scan) < ' ') return fail(scan, "control character in a string");
        if (take(scan, '\\')) {
            if (!scan_escape(scan)) return false;
            continue;
        }
        size_t length =
            utf8_sequence_length(scan->text.bytes + scan->at, scan->text.length - scan->at);
        if (length == 0) return fail(scan, "invalid UTF-8");
        scan->at += length;
    }
    return true;
}

static bool scan_digits(Scan *scan) {
    size_t start = scan->at;
    while (peek(scan) >= '0' && peek(scan) <= '9') scan->at++;
    return scan->at > start || fail(scan, "expected a digit");
}

static bool scan_number(Scan *scan) {
    take(scan, '-');
    if (!take(scan, '0') && !scan_digits(scan)) return false;
    if (take(scan, '.') && !scan_digits(scan)) return false;
    if (!take(scan, 'e') && !take(scan, 'E')) return true;
    if (!take(scan, '+')) take(scan, '-');
    return scan_digits(scan);
}

static bool scan_word(Scan *scan, const char *word) {
    while (*word && take(scan, *word)) word++;
    return *word == '\0' || fail(scan, "expected a value");
}

static bool scan_scalar(Scan *scan) {
    int first = peek(scan);
    if (first == '"') return scan_string(scan);
    if (first == '-' || (first >= '0' && first <= '9')) return scan_number(scan);
    return scan_word(scan, first == 't' ? "true" : first == 'f' ? "false" : "null");
}

static char closer(const Scan *scan) {
    return scan->closers.bytes[scan->closers.length - 1];
}

/* Reads a scalar or an empty container, with its key and the brackets that open before it. */
static bool scan_to_leaf(Scan *scan) {
    for (;;) {
        skip_space(scan);
        if (scan->closers.length > 0 && closer(scan) == '}') {
            if (!scan_string(scan)) return false;
            skip_space(scan);
            if (!take(scan, ':')) return fail(scan, "expected a colon");
            skip_space(scan);
        }
        if (++scan->values > scan->rules.max_values) note_limit(scan, "too many values");
        const char *closing = take(scan, '{') ? "}" : take(scan, '[') ? "]" : NULL;
        if (closing == NULL) return scan_scalar(scan);
        if (scan->closers.length >= scan->rules.max_depth) note_limit(scan, "nested too deeply");
        skip_space(scan);
        if (take(scan, *closing)) return true;
        buffer_append(&scan->closers, closing, 1);
    }
}

static bool scan_document(Scan *scan) {
    while (scan_to_leaf(scan)) {
        skip_space(scan);
        while (scan->closers.length > 0 && take(scan, closer(scan))) {
            scan->closers.length--;
            skip_space(scan);
        }
        if (scan->closers.length == 0) return peek(scan) == END || fail(scan, "text after the end");
        if (!take(scan, ',')) return fail(scan, "expected a comma or a closing bracket");
    }
    return false;
}

bool json_scan(const char *bytes, size_t length, JsonRules rules, JsonFault *fault) {
    Scan scan = {.text = {bytes, length}, .rules = rules};
    *fault = scan_document(&scan) ? scan.limit : scan.fault;
    buffer_free(&scan.closers);
    return fault->problem == NULL;
}

static bool read_unit(JsonSlice text, size_t at, uint32_t *unit) {
    if (at + JSON_ESCAPE_BYTES > text.length || memcmp(text.bytes + at, "\\u", 2) != 0)
        return false;
    char digits[5] = {0};
    memcpy(digits, text.bytes + at + 2, 4);
    *unit = (uint32_t)strtoul(digits, NULL, 16);
    return true;
}

size_t json_read_escape(JsonSlice text, size_t offset, uint32_t *point) {
    uint32_t low;
    if (!read_unit(text, offset, point)) return 0;
    if (!read_unit(text, offset + JSON_ESCAPE_BYTES, &low) || join_surrogates(*point, low) == 0) {
        return JSON_ESCAPE_BYTES;
    }
    *point = join_surrogates(*point, low);
    return 2 * (size_t)JSON_ESCAPE_BYTES;
}

static size_t skip_string(JsonSlice text, size_t offset) {
    for (offset++; text.bytes[offset] != '"'; offset++) offset += text.bytes[offset] == '\\';
    return offset + 1;
}

size_t json_skip_value(JsonSlice text, size_t offset) {
    char first = text.bytes[offset];
    if (first != '"' && first != '{' && first != '[') {
        while (offset < text.length && !strchr(",]} \t\r\n", text.bytes[offset])) offset++;
        return offset;
    }
    size_t depth = 0;
    do {
        char byte = text.bytes[offset];
        depth += byte == '{' || byte == '[';
        depth -= byte == '}' || byte == ']';
        offset = byte == '"' ? skip_string(text, offset) : offset + 1;
    } while (depth > 0);
    return offset;
}

JsonSlice json_skim_member(JsonSlice text, const char *quoted_key) {
    size_t at = json_skip_space(text, 0), key_length = strlen(quoted_key);
    if (text.bytes[at] != '{') return (JsonSlice){0};
    do {
        size_t key = json_skip_space(text, at + 1);
        if (text.bytes[key] != '"') break;
        size_t key_end = skip_string(text, key);
        size_t value = json_skip_space(text, json_skip_space(text, key_end) + 1);
        size_t end = json_skip_value(text, value);
        if (key_end - key == key_length && memcmp(text.bytes + key, quoted_key, key_length) == 0) {
            return (JsonSlice){text.bytes + value, end - value};
        }
        at = json_skip_space(text, end);
    } while (text.bytes[at] == ',');
    return (JsonSlice){0};
}
