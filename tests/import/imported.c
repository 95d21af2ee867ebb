#include "tests/import/imported.h"

#include "core/base/hash.h"

Layout layout;
Fault fault;
ImportOptions options;

void forget_import(void) {
    if (layout.prefix != NULL) layout_free(&layout);
    layout.prefix = NULL;
}

bool try_inputs(Input *inputs, uint32_t count) {
    forget_import();
    layout_init(&layout, "");
    fault = (Fault){0};
    bool made = import_any(&(Import){inputs, count, options, &layout, &fault});
    *buffer_room(&layout.script, 1) = '\0';
    for (uint32_t i = 0; i < count; i++) input_close(&inputs[i]);
    return made;
}

bool try_bytes(const char *name, const void *bytes, size_t length) {
    Input input = input_from_memory(name, bytes, length);
    return try_inputs(&input, 1);
}

void must_import(const char *text) {
    cr_assert(try_bytes("sample", text, strlen(text)), "%u: %s", fault.line, fault.message);
}

void must_refuse(const char *text, uint32_t line, const char *cause) {
    cr_assert_not(try_bytes("sample", text, strlen(text)), "expected \"%s\"", cause);
    cr_assert_not_null(strstr(fault.message, cause), "\"%s\" lacks \"%s\"", fault.message, cause);
    cr_assert_str_eq(fault.file, "sample");
    cr_assert(line == 0 || fault.line == line, "\"%s\" is at line %u", cause, fault.line);
}

uint32_t junctions_with(uint32_t legs) {
    uint32_t count = 0;
    ARRAY_EACH (const Junction, junction, &layout.network.junctions) {
        count += junction->sides[0].count + junction->sides[1].count == legs;
    }
    return count;
}

bool has_junction_at(Point point, double within) {
    ARRAY_EACH (const Junction, junction, &layout.network.junctions) {
        if (point_distance(junction->pose.point, point) <= within) return true;
    }
    return false;
}

bool script_has(const char *text) {
    return strstr(layout.script.bytes, text) != NULL;
}

bool noted(const char *text) {
    const Tally *tallies[] = {&layout.left_out, &layout.warnings};
    for (size_t i = 0; i < COUNT_OF(tallies); i++) {
        ARRAY_EACH (const TallyRow, row, tallies[i]) {
            if (strstr(row->name, text) != NULL) return true;
        }
    }
    return false;
}

uint64_t script_hash(void) {
    return hash_bytes(layout.script.bytes, layout.script.length, 0);
}

Buffer gzipped(const void *bytes, size_t length) {
    Buffer packed = {0};
    z_stream stream = {.next_in = (Bytef *)bytes,
                       .avail_in = (uInt)length,
                       .next_out = (Bytef *)buffer_room(&packed, length + 100),
                       .avail_out = (uInt)length + 100};
    cr_assert_eq(deflateInit2(&stream, 6, Z_DEFLATED, 16 + MAX_WBITS, 8, 0), Z_OK);
    cr_assert_eq(deflate(&stream, Z_FINISH), Z_STREAM_END);
    packed.length = stream.total_out;
    deflateEnd(&stream);
    return packed;
}

Buffer as_utf16(const char *ascii, bool big_endian) {
    Buffer wide = {0};
    buffer_append(&wide, big_endian ? "\xfe\xff" : "\xff\xfe", 2);
    for (; *ascii != '\0'; ascii++) {
        char unit[2] = {0};
        unit[big_endian] = *ascii;
        buffer_append(&wide, unit, 2);
    }
    return wide;
}
