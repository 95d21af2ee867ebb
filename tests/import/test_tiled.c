#include <mbedtls/base64.h>
#include <zstd.h>

#include "core/base/trig.h"
#include "tests/import/imported.h"

#define STRAIGHT "[[[0,0,\"W\"],[0,0,\"E\"]]]"

static Buffer text;

static void finish(void) {
    forget_import();
    buffer_free(&text);
}

TestSuite(tiled, .fini = finish);

/* Tile 1 is a straight, and tile 2 a curve drawn on a picture 3 cells wide and 2 high. */
static const char *tmx(const char *attributes, const char *layers) {
    text.length = 0;
    buffer_printf(&text,
                  "<map width='3' height='1' tilewidth='8' tileheight='8' %s>\n"
                  "<tileset firstgid='1' name='rails' tilewidth='8' tileheight='8'>\n"
                  "<tile id='0'><properties><property name='paths' value='" STRAIGHT "'/>"
                  "</properties></tile>\n"
                  "<tile id='1'><image width='24' height='16'/><properties><property name='paths'>"
                  "[[[0,0,\"W\"],[2,1,\"N\"]]]</property></properties></tile></tileset>\n%s</map>",
                  attributes, layers);
    return text.bytes;
}

static void import_packed(const char *compression, const void *bytes, size_t length) {
    uint8_t digits[128];
    char layer[256];
    cr_assert_eq(mbedtls_base64_encode(digits, sizeof digits, &length, bytes, length), 0);
    snprintf(layer, sizeof layer,
             "<layer><data encoding='base64' compression='%s'>\n %s\n</data></layer>", compression,
             digits);
    must_import(tmx("", layer));
}

Test(tiled, every_encoding_gives_the_same_script) {
    must_import(tmx("", "<layer><data encoding='csv'>\n0,1,\r\n1\n</data></layer>"));
    cr_assert(has_junction_at((Point){10, -5, 0}, 0) && has_junction_at((Point){30, -5, 0}, 1e-9));
    uint64_t hash = script_hash();
    must_import(tmx("", "<layer><data><tile/><tile gid='1'/><tile gid='1'/></data></layer>"));
    cr_assert_eq(script_hash(), hash);

    const uint8_t cells[12] = {[4] = 1, [8] = 1};
    uint8_t packed[64];
    uLongf size = sizeof packed;
    import_packed("", cells, sizeof cells);
    cr_assert_eq(script_hash(), hash);
    cr_assert_eq(compress(packed, &size, cells, sizeof cells), Z_OK);
    import_packed("zlib", packed, size);
    cr_assert_eq(script_hash(), hash);
    import_packed("zstd", packed, ZSTD_compress(packed, sizeof packed, cells, sizeof cells, 1));
    cr_assert_eq(script_hash(), hash);
    Buffer gzip = gzipped(cells, sizeof cells);
    import_packed("gzip", gzip.bytes, gzip.length);
    buffer_free(&gzip);
    cr_assert_eq(script_hash(), hash);

    must_import("{\"layers\":[{\"type\":\"tilelayer\",\"width\":3,\"height\":1,\"data\":[0,1,1]}],"
                "\"tilesets\":[{\"firstgid\":1,\"tiles\":[{\"id\":0,\"properties\":[{\"name\":"
                "\"paths\",\"value\":\"[[[0,0,\\\"W\\\"],[0,0,\\\"E\\\"]]]\"}]}]}]}");
    cr_assert_eq(script_hash(), hash);
}

/* Flips a point as Tiled flips a picture, in cells from the picture's top left. */
static Point flipped(double x, double y, uint32_t flips) {
    bool diagonal = flips & 1;
    double width = diagonal ? 2 : 3, height = diagonal ? 3 : 2;
    double across = diagonal ? y : x, down = diagonal ? x : y;
    if (flips & 4) across = width - across;
    if (flips & 2) down = height - down;
    return (Point){10 * across, 10 * (height - down - 1), 0};
}

Test(tiled, a_large_tile_hangs_from_its_bottom_left_cell_however_it_is_flipped) {
    for (uint32_t flips = 0; flips < 8; flips++) {
        char layer[96];
        snprintf(layer, sizeof layer, "<layer><data encoding='csv'>%u,0,0</data></layer>",
                 flips << 29 | 2);
        must_import(tmx("", layer));
        cr_assert(has_junction_at(flipped(0, 1.5, flips), 1e-4), "flips %u", flips);
        cr_assert(has_junction_at(flipped(2.5, 0, flips), 1e-4), "flips %u", flips);
    }
}

Test(tiled, chunks_groups_and_offsets_put_tiles_on_one_grid) {
    must_import(tmx("infinite='1'",
                    "<layer><data encoding='csv'/></layer>"
                    "<layer><data encoding='csv'><chunk x='-2' y='-1' width='2' height='1'>1,1"
                    "</chunk></data></layer><group offsetx='8'><group><layer offsety='-8'>"
                    "<data encoding='csv'><chunk x='-2' y='0' width='2' height='1'>1,1</chunk>"
                    "</data></layer></group></group>"));
    cr_assert_eq(layout.track_count, 1);
    cr_assert(has_junction_at((Point){-20, 5, 0}, 0) && has_junction_at((Point){10, 5, 0}, 1e-9));
    cr_assert(noted("repeats"));
}

static void import_with_tileset(const char *given, const char *layer) {
    Input tileset = input_from_memory("rails.json", given, strlen(given));
    options = (ImportOptions){.tileset = &tileset, .tile_size = 7};
    must_import(tmx("", layer));
    input_close(&tileset);
}

Test(tiled, a_tileset_file_adds_to_and_overrides_properties) {
    static const char given[] = "{\"0\":{\"paths\":[]},\"rails:4\":{\"paths\":" STRAIGHT "},"
                                "\"roads:5\":{\"paths\":" STRAIGHT "}}";
    import_with_tileset(given, "<layer><data encoding='csv'>1,5,6</data></layer>");
    cr_assert_float_eq(layout.length, 7, 1e-9);
}

Test(tiled, a_key_that_names_its_tileset_wins_wherever_it_stands) {
    static const char given[] = "{\"rails:4\":{\"paths\":[]},\"4\":{\"paths\":" STRAIGHT "}}";
    import_with_tileset(given, "<layer><data encoding='csv'>1,5,5</data></layer>");
    cr_assert_float_eq(layout.length, 7, 1e-9);
}

Test(tiled, a_tileset_that_tiled_saved_is_not_one_for_the_option) {
    static const char given[] = "{\"columns\":8,\"tilewidth\":8}";
    Input tileset = input_from_memory("sample", given, strlen(given));
    options.tileset = &tileset;
    must_refuse(tmx("", ""), 1, "by itself");
    input_close(&tileset);
}

Test(tiled, the_example_is_a_figure_of_eight_with_two_spurs) {
    Input input = {"example", SOURCE_DIR "/examples/tiled/figure-eight.tmx", NULL};
    cr_assert(try_inputs(&input, 1), "%s", fault.message);
    cr_assert(junctions_with(1) == 2 && junctions_with(3) == 2);
    cr_assert_float_eq(layout.length, 20 * (66 + 6 * 4.5 * PI / 2), 0.001);
}

Test(tiled, faults_name_their_line_and_cause) {
    must_refuse(tmx("", "<layer><data encoding='csv'>1,1</data></layer>"), 5, "holds 2 tiles");
    must_refuse(tmx("", "<layer><data encoding='csv'>1,x,1</data></layer>"), 5, "\"x\"");
    must_refuse(tmx("", "<layer><data encoding='base64'>!!</data></layer>"), 5, "damaged");
    must_refuse(tmx("", "<layer width='99999' height='99999'><data/></layer>"), 5, "too large");
    must_refuse(tmx("", "<layer><data encoding='csv'>0,9,0</data></layer>"), 0, "found no track");
    must_refuse(tmx("orientation='hexagonal'", ""), 1, "hexagonal");
    must_refuse("<map>\n<tileset firstgid='1' source='gone.tsx'/></map>", 2, "gone.tsx");
    must_refuse(tmx("", "<properties><property name='tile_size' value='20 m'/></properties>"
                        "<layer><data encoding='csv'>1,1,1</data></layer>"),
                5, "tile_size must be");
    must_refuse("<tileset name='rails'/>", 1, "a Tiled tileset");
    must_refuse("<map><tileset><tile id='3'><properties>\n<property name='paths' value='WE'/>"
                "</properties></tile></tileset></map>",
                2, "paths property of tile 3");
    must_refuse("{\"layers\":[\n{\"type\":", 2, "truncated");
}

/* A map whose only tile has these paths, on a grid of 64 by 32 pixels. */
static void import_tile(const char *map, const char *tileset, const char *paths,
                        const char *layers) {
    text.length = 0;
    buffer_printf(
        &text,
        "<map tilewidth='64' tileheight='32' %s><tileset firstgid='1' %s<tile id='0'>"
        "<properties><property name='paths' value='%s'/></properties></tile></tileset>%s</map>",
        map, tileset, paths, layers);
    must_import(text.bytes);
}

#define ISOMETRIC "orientation='isometric' width='1' height='1'"
#define ONE_CELL "tilewidth='64' tileheight='32'>"
#define LAYER(cells) "<layer><data encoding='csv'>" cells "</data></layer>"

/* The place that Tiled draws at that pixel of the first cell's picture. */
static Point drawn_at(double x, double y) {
    return (Point){10 * (y / 32 + (x - 32) / 64), -10 * (y / 32 - (x - 32) / 64), 0};
}

Test(tiled, an_isometric_map_flips_the_picture_and_not_the_grid) {
    /* The picture spans x 0 to 128 and y -32 to 32, and its track runs from 16,8 to 80,-8. */
    for (uint32_t flips = 0; flips < 8; flips += 2) {
        char layer[96];
        snprintf(layer, sizeof layer, LAYER("%u"), flips << 29 | 1);
        import_tile(ISOMETRIC, "tilewidth='128' tileheight='64'>", "[[[0,0,\"W\"],[0,1,\"N\"]]]",
                    layer);
        double y = flips & 2 ? -8 : 8;
        cr_assert(has_junction_at(drawn_at(flips & 4 ? 112 : 16, y), 1e-4), "flips %u", flips);
        cr_assert(has_junction_at(drawn_at(flips & 4 ? 48 : 80, -y), 1e-4), "flips %u", flips);
        cr_assert_not(noted("off the grid"));
    }
    import_tile(ISOMETRIC, ONE_CELL, STRAIGHT, LAYER("536870913"));
    cr_assert(noted("off the grid"));
}

Test(tiled, a_tileoffset_moves_track_by_whole_cells) {
    import_tile("width='1' height='1'", ONE_CELL "<tileoffset x='-64' y='64'/>", STRAIGHT,
                LAYER("1"));
    cr_assert(has_junction_at((Point){-10, -25, 0}, 1e-9) && !noted("off the grid"));
    import_tile("width='1' height='1'", ONE_CELL "<tileoffset x='0' y='4'/>", STRAIGHT, LAYER("1"));
    cr_assert(has_junction_at((Point){0, -5, 0}, 1e-9) && noted("off the grid"));
    import_tile(ISOMETRIC, ONE_CELL "<tileoffset x='32' y='16'/>", STRAIGHT, LAYER("1"));
    cr_assert(has_junction_at(drawn_at(48, 24), 1e-9) && has_junction_at(drawn_at(80, 40), 1e-9));
    /* A thick block, whose offset puts its top face on the cell. */
    import_tile(ISOMETRIC, "tilewidth='64' tileheight='48'><tileoffset y='16'/>", STRAIGHT,
                LAYER("1"));
    cr_assert(has_junction_at(drawn_at(16, 8), 1e-9) && !noted("off the grid"));
}

Test(tiled, a_path_to_the_centre_ends_at_a_buffer_stop) {
    import_with_tileset("{\"4\":{\"paths\":[[[0,0,\"E\"],[0,0,\"C\"]]]}}", LAYER("5,1,2147483653"));
    cr_assert(junctions_with(1) == 2 && junctions_with(2) == 2);
    cr_assert(has_junction_at((Point){3.5, -3.5, 0}, 1e-9) &&
              has_junction_at((Point){17.5, -3.5, 0}, 1e-9));
}

Test(tiled, one_way_tiles_merge_only_with_those_that_run_the_same_way) {
    static const char given[] = "{\"4\":{\"one_way\":true,\"paths\":" STRAIGHT "}}";
    import_with_tileset(given, LAYER("1,2147483653,2147483653"));
    cr_assert(layout.track_count == 2);
    cr_assert(script_has(
        "\"x\":21,\"y\":-3.5,\"heading\":180},\"pieces\":[{\"length\":14}],\"one_way\":true"));
    import_with_tileset(given, LAYER("5,5,2147483653"));
    cr_assert(layout.track_count == 2);
    cr_assert(script_has(
        "\"x\":0,\"y\":-3.5,\"heading\":0},\"pieces\":[{\"length\":14}],\"one_way\":true"));
    cr_assert(script_has("\"heading\":180},\"pieces\":[{\"length\":7}],\"one_way\":true"));
}

Test(tiled, objects_mark_stops_and_stations) {
    must_import(tmx("",
                    "<layer height='2'><data encoding='csv'>1,1,1,1,1,1</data></layer><objectgroup>"
                    "<object type='Station' name='Quay' x='4' y='0' width='16' height='16'/>"
                    "<object class='stop' name='Quay-2' x='12' y='5'><properties>"
                    "<property name='station' value='Mill'/><property name='length' value='4'/>"
                    "</properties><point/></object>"
                    "<object type='stop' name='beside' x='8' y='17' width='8' height='2'/>"
                    "<object type='stop' x='90' y='90'/><object name='tree'/></objectgroup>"));
    cr_assert(layout.stop_count == 4 && layout.stations.count == 2);
    cr_assert(script_has("\"tiles.1\",\"at\":15,\"length\":20,\"station\":\"Quay\""));
    cr_assert(script_has("\"tiles.2\",\"at\":15,\"length\":20,\"station\":\"Quay\""));
    cr_assert(script_has(
        "\"Quay-2-2\",\"track\":\"tiles.2\",\"at\":15,\"length\":4,\"station\":\"Mill\""));
    cr_assert(script_has("\"beside\",\"track\":\"tiles.1\",\"at\":15,\"length\":10}"));
    cr_assert(noted("no track within a cell") && noted("neither stop nor station"));
}
