#include "core/base/trig.h"
#include "tests/import/imported.h"

static Buffer text;

static void finish(void) {
    forget_import();
    buffer_free(&text);
}

TestSuite(msts, .fini = finish);

#define HEADER "SIMISA@@@@@@@@@@JINX0w0t______\r\n"
#define STRAIGHT(length) "TrackSection ( SectionCurve ( 0 ) 40 " #length " 0 ) "
#define CURVE(angle, radius) "tracksection(sectioncurve(1) 41 " #angle " " #radius ")"
#define UNUSED "TrackSection ( SectionCurve ( 1 ) 4294967295 0.5 300 ) "

static const char *world(const char *sections, const char *quaternion) {
    text.length = 0;
    buffer_printf(&text,
                  HEADER "Tr_Worldfile (\r\nStatic ( FileName ( \"a ) \\\" b.s\" ) )\r\n"
                         "TrackObj ( UiD ( 2 ) )\r\n"
                         "Dyntrack ( UiD ( 3 ) TrackSections ( %s )\r\n"
                         "Position ( 10 2 20 ) QDirection ( %s ) ) )",
                  sections, quaternion);
    return text.bytes;
}

Test(msts, sections_become_pieces_and_unused_ones_are_skipped) {
    must_import(
        world(STRAIGHT(50) CURVE(1.57079633, 100) STRAIGHT(0) UNUSED STRAIGHT(5), "0 0 0 1"));
    cr_assert(has_junction_at((Point){10, 20, 2}, 0) &&
              has_junction_at((Point){115, 170, 2}, 1e-4));
    cr_assert_eq(layout.network.tracks.items[0].pieces.count, 3);
    cr_assert(noted("TrackObj"));
}

Test(msts, a_pitched_curve_keeps_to_its_sheet) {
    double pitch = 2 * atan2(0.1, 2);
    must_import(world(CURVE(-1.57079633, 400), "0.1 0 0 2"));
    cr_assert(has_junction_at((Point){-390, 20 + 400 * cos(pitch), 2 + 400 * sin(pitch)}, 0.001));
    const Track *track = &layout.network.tracks.items[0];
    for (int at = 0; at < track->length; at += 7) {
        Point point = track_point(track, at);
        cr_assert_float_eq(point.z - 2, tan(pitch) * (point.y - 20), 0.01);
    }
}

Test(msts, a_sheet_turned_over_bends_the_other_way) {
    must_import(world(CURVE(-1.57079633, 100), "0 0 1 0"));
    cr_assert(has_junction_at((Point){110, 120, 2}, 1e-4));
}

Test(msts, files_in_either_encoding_are_placed_by_their_names) {
    Buffer wide = as_utf16(world(STRAIGHT(50), "0 0 0 1"), false);
    Input inputs[] = {input_from_memory("route/w-000005+000010.w", wide.bytes, wide.length),
                      input_from_memory("W-000004+000009.W", text.bytes, text.length)};
    cr_assert(try_inputs(inputs, 2), "%s", fault.message);
    cr_assert(has_junction_at((Point){10, 20, 2}, 0) &&
              has_junction_at((Point){2058, -2028, 2}, 0));
    buffer_free(&wide);
}

Test(msts, faults_name_their_line_and_cause) {
    must_refuse("SIMISA@F\x12\x34", 1, "compressed");
    must_refuse("SIMISA@@@@@@@@@@JINX0w0b______", 1, "binary");
    must_refuse(HEADER "Tr_Worldfile ( )", 0, "no dynamic track");
    must_refuse(world(STRAIGHT(nan), "0 0 0 1"), 5, "a number");
    must_refuse(world(STRAIGHT(5), "0 0 0 0"), 5, "QDirection");
    for (size_t length = strlen(world(STRAIGHT(5), "0 0 0 1")); length-- > 0;) {
        cr_assert_not(try_bytes("sample", text.bytes, length));
    }
}
