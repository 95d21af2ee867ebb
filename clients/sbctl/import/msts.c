/* The dynamic track in MSTS and Open Rails world files, which are nested `Name ( items )` blocks.
 */
#include <ctype.h>
#include <math.h>
#include <strings.h>

#include "clients/sbctl/import/import.h"
#include "core/base/limits.h"
#include "core/base/trig.h"
#include "core/track/biarc.h"

enum { MAX_WORLD_BYTES = 128 << 20, MAX_SECTIONS = 64, TILE_METRES = 2048 };

#define UNUSED_SECTION 4294967295.0

typedef struct {
    const char *chars;
    int length; /* 0 at the end of the text */
} Token;

typedef struct {
    int x, z;
} WorldTile;

typedef struct {
    Source *source;
    Layout *layout;
    const char *next, *end;
    uint32_t line;
    WorldTile tile, origin;
    uint32_t blocks;
} Reader;

typedef struct {
    double length_or_angle, radius; /* the radius is 0 for a straight; angles turn right */
} Section;

typedef struct {
    double uid, position[3], quaternion[4];
    bool has_position, has_quaternion;
    Section sections[MAX_SECTIONS];
    uint32_t section_count;
} Dyntrack;

static bool is_blank(char c) {
    return (unsigned char)c <= ' ';
}

static Token next_token(Reader *reader) {
    const char *at = reader->next, *end = reader->end;
    while (at < end && is_blank(*at)) at++;
    const char *start = at;
    if (at < end && *at == '"') {
        for (at++; at < end && *at != '"'; at++) at += *at == '\\' && at + 1 < end;
        at += at < end;
    } else if (at < end && (*at == '(' || *at == ')')) {
        at++;
    } else {
        while (at < end && !is_blank(*at) && *at != '(' && *at != ')') at++;
    }
    reader->line += count_lines(reader->next, (size_t)(at - reader->next));
    reader->next = at;
    return (Token){start, (int)(at - start)};
}

static bool is(Token token, const char *word) {
    return (size_t)token.length == strlen(word) &&
           strncasecmp(token.chars, word, (size_t)token.length) == 0;
}

static bool unexpected(Reader *reader, Token token, const char *wanted) {
    if (token.length == 0) {
        return source_fail(reader->source, reader->line, "the file is truncated: expected %s",
                           wanted);
    }
    return source_fail(reader->source, reader->line, "expected %s, but found \"%.*s\"", wanted,
                       token.length < 40 ? token.length : 40, token.chars);
}

static bool expect(Reader *reader, const char *word) {
    Token token = next_token(reader);
    return is(token, word) || unexpected(reader, token, word);
}

/* Goes past the bracket that closes the block being read. */
static bool leave_block(Reader *reader) {
    for (uint32_t depth = 1; depth > 0;) {
        Token token = next_token(reader);
        if (token.length == 0) return unexpected(reader, token, ")");
        depth = depth + is(token, "(") - is(token, ")");
    }
    return true;
}

/* Goes into the next block within this one. False once this one is closed, or after a fault. */
static bool enter_block(Reader *reader, Token *name) {
    for (*name = (Token){"", 0}; !reader->source->fault->failed;) {
        Token token = next_token(reader);
        if (token.length == 0) return unexpected(reader, token, ")");
        if (is(token, "(") || is(token, ")")) return is(token, "(");
        *name = token;
    }
    return false;
}

static bool read_numbers(Reader *reader, double *numbers, int count) {
    for (int i = 0; i < count; i++) {
        Token token = next_token(reader);
        char *end;
        numbers[i] = strtod(token.chars, &end);
        if (token.length == 0 || end != token.chars + token.length || !(fabs(numbers[i]) < 1e39)) {
            return unexpected(reader, token, "a number");
        }
    }
    return true;
}

static bool read_section(Reader *reader, Dyntrack *track) {
    double curved, values[3];
    if (!expect(reader, "SectionCurve") || !expect(reader, "(") ||
        !read_numbers(reader, &curved, 1) || !expect(reader, ")") ||
        !read_numbers(reader, values, 3)) {
        return false;
    }
    /* Unused sections keep stale values. */
    if (values[0] == UNUSED_SECTION || values[0] == -1 || values[1] == 0) return true;
    if (curved != 0 && values[2] == 0) return true;
    if (track->section_count == MAX_SECTIONS) {
        return source_fail(reader->source, reader->line, "over %d sections in one Dyntrack",
                           MAX_SECTIONS);
    }
    track->sections[track->section_count++] = (Section){values[1], curved != 0 ? values[2] : 0};
    return true;
}

static bool read_dyntrack(Reader *reader, Dyntrack *track) {
    for (Token name; enter_block(reader, &name);) {
        if (is(name, "TrackSections")) {
            while (enter_block(reader, &name)) {
                if (!is(name, "TrackSection") || read_section(reader, track)) leave_block(reader);
            }
            continue;
        }
        if (is(name, "UiD")) read_numbers(reader, &track->uid, 1);
        if (is(name, "Position")) track->has_position = read_numbers(reader, track->position, 3);
        if (is(name, "QDirection")) {
            track->has_quaternion = read_numbers(reader, track->quaternion, 4);
        }
        leave_block(reader);
    }
    return !reader->source->fault->failed;
}

/* The plywood rule: sections are walked on a flat sheet, which is then placed as one body. */
typedef struct {
    Point origin, forward, left; /* in the world's axes */
} Sheet;

static bool place_sheet(const Reader *reader, const Dyntrack *track, Sheet *sheet) {
    const double *q = track->quaternion, *at = track->position;
    double size = sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    if (!track->has_position || !track->has_quaternion || size < 1e-6) return false;
    double a = q[0] / size, b = q[1] / size, c = q[2] / size, d = q[3] / size;
    /* The file's y is up and its z is north. */
    *sheet = (Sheet){.origin = {at[0] + (double)TILE_METRES * (reader->tile.x - reader->origin.x),
                                at[2] + (double)TILE_METRES * (reader->tile.z - reader->origin.z),
                                at[1]},
                     .forward = {2 * (a * c - b * d), 1 - 2 * (a * a + b * b), 2 * (b * c + a * d)},
                     .left = {2 * (b * b + c * c) - 1, -2 * (a * c + b * d), -2 * (a * b - c * d)}};
    return true;
}

static Point on_sheet(const Sheet *sheet, Point from, double ahead, double left) {
    return (Point){from.x + ahead * sheet->forward.x + left * sheet->left.x,
                   from.y + ahead * sheet->forward.y + left * sheet->left.y,
                   from.z + ahead * sheet->forward.z + left * sheet->left.z};
}

static Pose sheet_pose(const Sheet *sheet, Pose flat) {
    Point along = on_sheet(sheet, (Point){0}, cos(flat.heading), sin(flat.heading));
    return (Pose){on_sheet(sheet, sheet->origin, flat.point.x, flat.point.y),
                  atan2(along.y, along.x)};
}

static bool section_shape(Section section, PieceShape *shape) {
    if (section.radius == 0) {
        *shape = piece_straight(section.length_or_angle, 0);
    } else {
        if (section.radius < MIN_RADIUS || fabs(section.length_or_angle) > 2 * PI) return false;
        *shape = piece_arc(section.radius, -degrees(section.length_or_angle), 0);
    }
    return shape->length > 0 && shape->length <= MAX_TRACK_LENGTH;
}

/* A tipped circle is an ellipse in plan, and its grade varies, so it is laid in parts. These are
 * short enough to keep within 5 mm of the sheet's height. */
static int parts_of(const Sheet *sheet, const PieceShape *shape) {
    double slope = hypot(sheet->forward.z, sheet->left.z);
    double per_radian = greater(4 / PI, sqrt(shape->radius * slope / (8 * 0.005)));
    return (int)clamp(ceil(fabs(radians(shape->angle_deg)) * per_radian), 1, 1000);
}

static bool follow_sections(const Dyntrack *track, const Sheet *sheet, PieceShapes *pieces) {
    Pose flat = {0}, reached = sheet_pose(sheet, flat);
    for (uint32_t i = 0; i < track->section_count; i++) {
        PieceShape shape;
        if (!section_shape(track->sections[i], &shape)) return false;
        Piece piece = piece_place(shape, flat, 0);
        for (int part = 1, parts = parts_of(sheet, &shape); part <= parts; part++) {
            flat = piece_pose(&piece, shape.length * part / parts);
            Pose next = sheet_pose(sheet, flat);
            if (point_distance(reached.point, next.point) < 0.001) continue;
            if (!biarc_append(reached, next, pieces)) return false;
            reached = next;
        }
    }
    return true;
}

static bool lay_dyntrack(Reader *reader) {
    uint32_t line = reader->line;
    Dyntrack track = {0};
    Sheet sheet;
    if (!read_dyntrack(reader, &track)) return false;
    if (!place_sheet(reader, &track, &sheet)) {
        return source_fail(reader->source, line, "a Dyntrack needs a Position and a QDirection");
    }
    reader->blocks++;
    PieceShapes pieces = {0};
    if (!follow_sections(&track, &sheet, &pieces)) {
        tally_add(&reader->layout->left_out, "dynamic track with an impossible section", 1);
    } else if (pieces.count == 0) {
        tally_add(&reader->layout->left_out, "dynamic track with no section in use", 1);
    } else {
        char id[48];
        snprintf(id, sizeof id, "w%+07d%+07d.%.0f", reader->tile.x, reader->tile.z,
                 clamp(track.uid, 0, UNUSED_SECTION));
        layout_lay(reader->layout, id,
                   (TrackDef){.start = sheet_pose(&sheet, (Pose){.heading = 0}),
                              .pieces = pieces.items,
                              .piece_count = pieces.count});
    }
    ARRAY_FREE(&pieces);
    return true;
}

static bool read_world(Reader *reader) {
    next_token(reader); /* the SIMISA header */
    bool found = false;
    for (Token name = {"", 0}, token; (token = next_token(reader)).length > 0; name = token) {
        if (!is(token, "(")) continue;
        if (!is(name, "Tr_Worldfile")) {
            if (!leave_block(reader)) return false;
            continue;
        }
        found = true;
        while (enter_block(reader, &name)) {
            tally_add(&reader->layout->left_out,
                      "fixed track pieces (TrackObj), whose shapes are not in world files",
                      is(name, "TrackObj"));
            if (!(is(name, "Dyntrack") ? lay_dyntrack(reader) : leave_block(reader))) return false;
        }
        if (reader->source->fault->failed) return false;
    }
    return found || unexpected(reader, (Token){"", 0}, "Tr_Worldfile");
}

static bool is_tile_number(const char *text) {
    return (*text == '+' || *text == '-') && strspn(text + 1, "0123456789") == 6;
}

/* From a name such as w-005392+015061.w. */
static bool tile_of(const char *path, WorldTile *tile) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    if (tolower((unsigned char)name[0]) != 'w' || !is_tile_number(name + 1) ||
        !is_tile_number(name + 8)) {
        return false;
    }
    *tile = (WorldTile){(int)strtol(name + 1, NULL, 10), (int)strtol(name + 8, NULL, 10)};
    return true;
}

static bool read_file(const Import *import, uint32_t index, Reader *reader) {
    Source *source = reader->source;
    if (import_open(import, index, source) != FORMAT_MSTS) {
        return source_fail(source, 1, "not an MSTS world file");
    }
    if (!tile_of(source->input->name, &reader->tile) && import->input_count > 1) {
        return source_fail(source, 0,
                           "its name must give its tile, as w-005392+015061.w does, to place it "
                           "beside the other files");
    }
    if (index == 0) reader->origin = reader->tile;
    Buffer text = {0};
    if (source_read_all(source, MAX_WORLD_BYTES, &text)) {
        reader->next = text.bytes;
        reader->end = text.bytes + text.length;
        reader->line = source->first_line;
        read_world(reader);
    }
    buffer_free(&text);
    return !import->fault->failed;
}

bool import_msts(const Import *import) {
    Source source;
    Reader reader = {.source = &source, .layout = import->layout};
    for (uint32_t i = 0; i < import->input_count; i++) {
        bool read = read_file(import, i, &reader);
        source_close(&source);
        if (!read) return false;
    }
    buffer_printf(&import->layout->remark, "The origin is the centre of tile %d, %d.",
                  reader.origin.x, reader.origin.z);
    return reader.blocks > 0 ||
           fault_at(import->fault, import_name(import), 0, "found no dynamic track (Dyntrack)");
}
