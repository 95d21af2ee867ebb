#include "clients/sbctl/import/layout.h"

#include <math.h>
#include <stdio.h>

#include "core/base/limits.h"
#include "core/base/trig.h"
#include "core/base/utf8.h"
#include "protocol/json/write.h"

/* Enough that rounding moves the far end of a long track by well under the joining tolerance. */
enum { METRE_DECIMALS = 5, ANGLE_DECIMALS = 9, GRADE_DECIMALS = 6 };

void layout_init(Layout *layout, const char *prefix) {
    *layout = (Layout){.prefix = prefix};
    network_init(&layout->network);
}

void layout_free(Layout *layout) {
    network_free(&layout->network);
    buffer_free(&layout->script);
    buffer_free(&layout->remark);
    names_free(&layout->track_ids);
    names_free(&layout->stop_ids);
    names_free(&layout->stations);
    ARRAY_FREE(&layout->left_out);
    ARRAY_FREE(&layout->warnings);
}

static void remember(Names *names, const char *name, uint32_t uses) {
    Text *text = text_new(name);
    names_put(names, text, uses);
    text_release(text);
}

void legal_name(const char *name, char *legal, size_t size) {
    size_t length = 0, available = strlen(name);
    for (size_t bytes; length < available; length += bytes) {
        bytes = utf8_sequence_length(name + length, available - length);
        if (bytes == 0 || length + bytes >= size) break;
        memcpy(legal + length, name + length, bytes);
        if (utf8_control_code(name + length) >= 0) memset(legal + length, ' ', bytes);
    }
    legal[length] = '\0';
    if (strcmp(legal, "__proto__") == 0) legal[length - 1] = '\0';
}

static void make_legal(Layout *layout, const char *name, char *legal, size_t size) {
    legal_name(name, legal, size);
    tally_add(&layout->warnings, "names that were cut short or changed to be legal",
              strcmp(name, legal) != 0);
}

/* `taken` holds how often each id has been asked for. */
static void choose_id(Layout *layout, Names *taken, const char *wanted, char id[MAX_ID_BYTES + 1]) {
    char whole[4 * MAX_ID_BYTES], stem[MAX_ID_BYTES - 11];
    snprintf(whole, sizeof whole, "%s%s", layout->prefix, wanted);
    make_legal(layout, whole, stem, sizeof stem);
    uint32_t uses = names_find(taken, stem);
    if (uses == NO_ID) uses = 0;
    do {
        uses++;
        snprintf(id, MAX_ID_BYTES + 1, uses == 1 ? "%s" : "%s-%u", stem, uses);
    } while (names_find(taken, id) != NO_ID);
    remember(taken, id, 1);
    remember(taken, stem, uses);
}

static double rounded(double value, int decimals) {
    double scale = pow(10, decimals);
    return round(value * scale) / scale;
}

/* The pieces as the server will read them. */
static PieceShapes round_pieces(const TrackDef *def) {
    PieceShapes pieces = {0};
    for (const PieceShape *piece = def->pieces; piece < def->pieces + def->piece_count; piece++) {
        double grade = rounded(piece->grade, GRADE_DECIMALS);
        PieceShape shape = piece->radius == 0
                               ? piece_straight(rounded(piece->length, METRE_DECIMALS), grade)
                               : piece_arc(rounded(piece->radius, METRE_DECIMALS),
                                           rounded(piece->angle_deg, ANGLE_DECIMALS), grade);
        if (shape.length != 0) ARRAY_PUSH(&pieces, shape);
    }
    return pieces;
}

static void write_piece(Buffer *out, const PieceShape *piece) {
    json_item(out);
    json_raw(out, "{");
    if (piece->radius == 0) {
        json_put_fixed(out, "length", piece->length, METRE_DECIMALS);
    } else {
        json_put_fixed(out, "radius", piece->radius, METRE_DECIMALS);
        json_put_fixed(out, "angle", piece->angle_deg, ANGLE_DECIMALS);
    }
    if (piece->grade != 0) json_put_fixed(out, "grade", piece->grade, GRADE_DECIMALS);
    json_raw(out, "}");
}

static void write_track(Buffer *out, const TrackDef *def, double heading_deg) {
    json_raw(out, "{\"method\":\"lay_track\",\"params\":{");
    json_put_string(out, "id", def->label.id);
    json_put_raw(out, "from", "{");
    json_put_fixed(out, "x", def->start.point.x, METRE_DECIMALS);
    json_put_fixed(out, "y", def->start.point.y, METRE_DECIMALS);
    if (def->start.point.z != 0) json_put_fixed(out, "z", def->start.point.z, METRE_DECIMALS);
    json_put_fixed(out, "heading", heading_deg, ANGLE_DECIMALS);
    json_raw(out, "}");
    json_put_raw(out, "pieces", "[");
    for (uint32_t i = 0; i < def->piece_count; i++) write_piece(out, &def->pieces[i]);
    json_raw(out, "]");
    if (def->speed_limit != 0) json_put_number(out, "speed_limit", def->speed_limit);
    if (def->one_way) json_put_bool(out, "one_way", true);
    if (def->preferred != 0) {
        json_put_string(out, "preferred", def->preferred == FORWARD ? "forward" : "backward");
    }
    json_raw(out, "}}\n");
}

static void commit(Network *network) {
    Changes changes = {0};
    network_commit(network, &changes);
    ARRAY_EACH (Change, change, &changes) text_release(change->name);
    ARRAY_FREE(&changes);
}

static void leave_out(Layout *layout, const RailError *error) {
    char why[sizeof error->message + 32];
    snprintf(why, sizeof why, "tracks that cannot be laid (%s)", error->message);
    tally_add(&layout->left_out,
              error->reason == RAIL_ALREADY_EXISTS ? "tracks that lie wholly on other track" : why,
              1);
}

bool layout_lay(Layout *layout, const char *id, TrackDef def) {
    char unique_id[MAX_ID_BYTES + 1];
    choose_id(layout, &layout->track_ids, id, unique_id);
    PieceShapes pieces = round_pieces(&def);
    Point at = def.start.point;
    double heading_deg = fmod(rounded(degrees(trig_wrap(def.start.heading)), ANGLE_DECIMALS), 360);
    def.label = (Label){.id = unique_id};
    def.start = (Pose){{rounded(at.x, METRE_DECIMALS), rounded(at.y, METRE_DECIMALS),
                        rounded(at.z, METRE_DECIMALS)},
                       radians(heading_deg)};
    def.pieces = pieces.items;
    def.piece_count = pieces.count;

    TrackId track;
    RailError error;
    bool laid = network_lay(&layout->network, &def, &track, &error);
    if (laid) {
        commit(&layout->network);
        write_track(&layout->script, &def, heading_deg);
        layout->track_count++;
        layout->length += layout->network.tracks.items[track].length;
    } else {
        leave_out(layout, &error);
    }
    ARRAY_FREE(&pieces);
    return laid;
}

void layout_add_stop(Layout *layout, const char *id, TrackId track, Interval platform,
                     const char *station) {
    char unique_id[MAX_ID_BYTES + 1];
    choose_id(layout, &layout->stop_ids, id, unique_id);
    Buffer *out = &layout->script;
    json_raw(out, "{\"method\":\"add_stop\",\"params\":{");
    json_put_string(out, "id", unique_id);
    json_put_string(out, "track", layout->network.tracks.items[track].thing.id->chars);
    json_put_number(out, "at", (platform.from + platform.to) / 2);
    json_put_number(out, "length", platform.to - platform.from);
    char legal[MAX_ID_BYTES + 1];
    make_legal(layout, station, legal, sizeof legal);
    if (legal[0] != '\0') {
        json_put_string(out, "station", legal);
        remember(&layout->stations, legal, 0);
    }
    json_raw(out, "}}\n");
    layout->stop_count++;
}
