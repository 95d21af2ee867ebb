#include "tests/import/imported.h"

TestSuite(osm_formats, .fini = forget_import);

/* One railway in each format: a line of three nodes, with a stop on the middle one. */

static const char XML[] =
    "<?xml version='1.0' encoding='UTF-8'?>\n<osm>\n"
    "<node id='5000000001' lat='50' lon='7'/>\n"
    "<node id='5000000002' lat='50' lon='7.01'><tag k='railway' v='stop'/></node>\n"
    "<node id='5000000003' lat='50.001' lon='7.02'/>\n"
    "<way id='7'><nd ref='5000000001'/><nd ref='5000000002'/><nd ref='5000000003'/>\n"
    "<tag k='railway' v='rail'/></way>\n"
    "<way id='8' action='delete'><nd ref='5000000001'/><nd ref='5000000003'/>\n"
    "<tag k='railway' v='rail'/></way></osm>";

static const char OVERPASS[] =
    "{\"version\":0.6,\"note\":\"[\\\"{\",\"elements\":[\n"
    "{\"type\":\"way\",\"id\":7,\"nodes\":[5000000001,5000000002,5000000003],"
    "\"geometry\":[{\"lat\":50,\"lon\":7},null,null],\"tags\":{\"railway\":\"rail\"}},\n"
    "{\"type\":\"node\",\"id\":5000000002,\"lat\":50,\"lon\":7.01,"
    "\"tags\":{\"railway\":\"stop\"}},\n"
    "{\"type\":\"node\",\"id\":5000000003,\"lat\":50.001,\"lon\":7.02}]}";

static const char GEOJSON[] =
    "{\"type\":\"FeatureCollection\",\"features\":[\n"
    "{\"type\":\"Feature\",\"properties\":{\"@id\":\"way/7\",\"railway\":\"rail\"},\"geometry\":"
    "{\"type\":\"MultiLineString\",\"coordinates\":[[[7,50],[7.01,50,3]],"
    "[[7.01,50],[7.02,50.001]]]}},\n"
    "{\"type\":\"Feature\",\"properties\":null,\"geometry\":null},\n"
    "{\"type\":\"Feature\",\"id\":5000000002,\"properties\":{\"tags\":{\"railway\":\"stop\"}},"
    "\"geometry\":{\"type\":\"Point\",\"coordinates\":[7.01,50]}}]}";

static void put_varint(Buffer *out, uint64_t value) {
    for (; value >= 0x80; value >>= 7) buffer_append(out, &(uint8_t){value | 0x80}, 1);
    buffer_append(out, &(uint8_t){value}, 1);
}

static void put_number(Buffer *out, uint64_t field, uint64_t value) {
    put_varint(out, field << 3);
    put_varint(out, value);
}

static void put_bytes(Buffer *out, uint64_t field, const void *bytes, size_t length) {
    put_varint(out, field << 3 | 2);
    put_varint(out, length);
    buffer_append(out, bytes, length);
}

static void put_message(Buffer *out, uint64_t field, Buffer *message) {
    put_bytes(out, field, message->bytes, message->length);
    buffer_free(message);
}

static void put_rises(Buffer *out, uint64_t field, uint64_t a, uint64_t b, uint64_t c) {
    Buffer list = {0};
    put_varint(&list, 2 * a), put_varint(&list, 2 * b), put_varint(&list, 2 * c);
    put_message(out, field, &list);
}

static void put_block(Buffer *file, const char *type, Buffer *block) {
    Buffer blob = {0}, header = {0};
    uint8_t packed[512];
    uLongf size = sizeof packed;
    cr_assert_eq(compress(packed, &size, (Bytef *)block->bytes, block->length), Z_OK);
    put_number(&blob, 2, block->length), put_bytes(&blob, 3, packed, size);
    put_bytes(&header, 1, type, strlen(type)), put_number(&header, 3, blob.length);
    buffer_append(file, (uint8_t[]){0, 0, 0, header.length}, 4);
    buffer_append(file, header.bytes, header.length);
    buffer_append(file, blob.bytes, blob.length);
    buffer_free(&blob), buffer_free(&header), buffer_free(block);
}

static Buffer pbf_with(const char *feature, bool packed) {
    Buffer file = {0}, block = {0}, group = {0}, part = {0};
    put_bytes(&block, 4, feature, strlen(feature));
    put_block(&file, "OSMHeader", &block);
    const char *strings[] = {"", "railway", "rail", "stop"};
    for (int i = 0; i < 4; i++) put_bytes(&part, 1, strings[i], strlen(strings[i]));
    put_message(&block, 1, &part);
    put_rises(&part, 1, 5000000001, 1, 1), put_rises(&part, 8, 500000000, 0, 10000);
    put_rises(&part, 9, 70000000, 100000, 100000), put_bytes(&part, 10, "\0\1\3\0\0", 5);
    put_message(&group, 2, &part), put_message(&block, 2, &group);
    put_number(&part, 1, 7);
    if (packed) {
        put_bytes(&part, 2, "\1", 1), put_bytes(&part, 3, "\2", 1);
        put_rises(&part, 8, 5000000001, 1, 1);
    } else {
        put_number(&part, 8, 2 * 5000000001), put_number(&part, 2, 1), put_number(&part, 8, 2);
        put_number(&part, 3, 2), put_bytes(&part, 8, "\2", 1);
    }
    put_message(&group, 3, &part), put_message(&block, 2, &group);
    put_block(&file, "OSMData", &block);
    return file;
}

static Buffer pbf(const char *feature) {
    return pbf_with(feature, true);
}

static void must_match(Buffer file, uint64_t hash) {
    cr_assert(try_bytes("sample", file.bytes, file.length), "%s", fault.message);
    cr_assert_eq(script_hash(), hash, "%s", layout.script.bytes);
    buffer_free(&file);
}

Test(osm_formats, every_format_and_encoding_gives_the_same_script) {
    must_import(XML);
    cr_assert_float_eq(layout.length, 716.96 + 725.53, 2);
    cr_assert(layout.track_count == 1 && layout.stop_count == 1);
    uint64_t hash = script_hash();
    must_match(pbf("DenseNodes"), hash);
    must_match(pbf_with("DenseNodes", false), hash);
    const char *texts[] = {XML, OVERPASS, GEOJSON};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        Buffer marked = {0};
        buffer_printf(&marked, "\xef\xbb\xbf\r\n\r\n%s\r\n", texts[i]);
        must_match(marked, hash);
        must_match(gzipped(texts[i], strlen(texts[i])), hash);
        must_match(as_utf16(texts[i], i % 2), hash);
    }
}

Test(osm_formats, a_file_cut_short_anywhere_is_refused) {
    Buffer files[] = {gzipped(XML, sizeof XML - 1), pbf("DenseNodes"), {0}, {0}, {0}};
    buffer_append_text(&files[2], XML);
    buffer_append_text(&files[3], OVERPASS);
    buffer_append_text(&files[4], GEOJSON);
    for (Buffer *file = files; file < files + COUNT_OF(files); file++) {
        for (size_t length = 0; length < file->length; length++) {
            cr_assert_not(try_bytes("sample", file->bytes, length));
            cr_assert(length < 70 || strstr(fault.message, "truncated"), "%zu: %s", length,
                      fault.message);
        }
        buffer_free(file);
    }
}

Test(osm_formats, overlapping_files_make_one_map_but_keep_their_negative_ids_apart) {
    static const char edit[] =
        "<osm><node id='-1' lat='50.00%d' lon='7'/><node id='-2' lat='50.00%d' lon='7.01'/>"
        "<way id='-3'><nd ref='-1'/><nd ref='-2'/><tag k='railway' v='rail'/></way></osm>";
    char first[256], second[256];
    snprintf(first, sizeof first, edit, 5, 5);
    snprintf(second, sizeof second, edit, 6, 6);
    const char *texts[] = {XML, OVERPASS, first, second};
    Input inputs[4];
    for (int i = 0; i < 4; i++) inputs[i] = input_from_memory("map", texts[i], strlen(texts[i]));
    cr_assert(try_inputs(inputs, 4), "%s", fault.message);
    cr_assert(layout.track_count == 3 && layout.stop_count == 1);
}

Test(osm_formats, a_line_across_the_date_line_keeps_its_length) {
    must_import("{\"type\":\"Feature\",\"properties\":{\"railway\":\"rail\"},\"geometry\":"
                "{\"type\":\"LineString\",\"coordinates\":[[179.995,0],[-179.995,0]]}}");
    cr_assert_float_eq(layout.length, 1113.19, 0.01);
}

Test(osm_formats, faults_name_their_line_and_cause) {
    must_refuse("", 1, "empty");
    must_refuse("id,name\n1,x\n", 1, "not an OpenStreetMap");
    must_refuse("\n<osm>\n<node id='1' lat='5,1' lon='7'/></osm>", 3, "lat=\"5,1\"");
    must_refuse("<osm>\n<node id='1' lat='95' lon='7'/></osm>", 2, "not on the globe");
    must_refuse("<osm>\n<tag v='Z\xfcrich'/></osm>", 2, "UTF-8");
    must_refuse("<?xml version='1.0' encoding='windows-1252'?><osm/>", 1, "UTF-8");
    must_refuse("<!DOCTYPE osm [<!ENTITY a 'b'>]><osm/>", 1, "entities");
    must_refuse("<osm><way id='1'><tag k='railway' v='disused'/></way></osm>", 0, "disused (1)");
    must_refuse(
        "<osm><way id='1'><nd ref='1'/><nd ref='2'/><tag k='railway' v='rail'/></way></osm>", 0,
        "out geom");
    must_refuse("<osm>\n<remark>runtime error: timed out</remark></osm>", 2, "timed out");
    must_refuse("{\"elements\":[\n{},\n{\"id\" 1}]}", 3, "bad JSON");
    must_refuse("{\"elements\":[\n{},\n{}\n],\nx}", 5, "bad JSON");
    must_refuse("{\"elements\":[{},]}", 1, "bad JSON");
    Buffer history = pbf("HistoricalInformation");
    cr_assert_not(try_bytes("sample", history.bytes, history.length));
    cr_assert_not_null(strstr(fault.message, "osmium"));
    buffer_free(&history);
}
