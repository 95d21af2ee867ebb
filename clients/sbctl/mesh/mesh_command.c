#include <errno.h>
#include <math.h>
#include <unistd.h>

#include "clients/sbctl/commands.h"
#include "clients/sbctl/connection/connection.h"
#include "clients/sbctl/files.h"
#include "clients/sbctl/import/source.h"
#include "clients/sbctl/json.h"
#include "clients/sbctl/mesh/glb.h"
#include "clients/sbctl/report.h"
#include "core/base/limits.h"
#include "core/base/trig.h"
#include "protocol/json/parse.h"

enum { MAX_STATE_BYTES = 512 << 20 };

#define NOT_A_STATE "not what \"sbctl call get_state\" prints"

static cJSON *fetch_state(const Arguments *arguments) {
    Endpoint endpoint = endpoint_from_arguments(arguments);
    Connection *connection = connection_open(&endpoint);
    if (connection == NULL) return NULL;
    cJSON *result = connection_call(connection, "get_state", NULL);
    connection_close(connection);
    return result;
}

static cJSON *read_state(const char *path) {
    Buffer text = {0};
    cJSON *result = NULL;
    JsonFault fault;
    if (file_read_text(path, MAX_STATE_BYTES, &text) &&
        (result = json_parse(text.bytes, text.length, JSON_TRUSTED, &fault)) == NULL) {
        report_at(file_label(path), 1 + count_lines(text.bytes, fault.offset), NOT_A_STATE ": %s",
                  fault.problem);
    }
    buffer_free(&text);
    return result;
}

/* NaN, which fails every check of a range, if it is there but is no number. */
static double number_or(const cJSON *object, const char *name, double fallback) {
    const cJSON *value = json_member(object, name);
    return value ? cJSON_GetNumberValue(value) : fallback;
}

static bool read_piece(const cJSON *value, PieceShape *shape) {
    double radius = number_or(value, "radius", 0), grade = number_or(value, "grade", 0);
    *shape = radius == 0 ? piece_straight(number_or(value, "length", NAN), grade)
                         : piece_arc(radius, number_or(value, "angle", NAN), grade);
    return shape->length >= 0 && shape->length <= MAX_TRACK_LENGTH && fabs(grade) <= MAX_GRADE &&
           (radius == 0 || (radius >= MIN_RADIUS && radius <= MAX_RADIUS));
}

static bool read_track(const cJSON *track, Pose *start, PieceShapes *pieces) {
    const cJSON *from = json_member(track, "start"), *list = json_member(track, "pieces");
    *start = (Pose){{number_or(from, "x", NAN), number_or(from, "y", NAN), number_or(from, "z", 0)},
                    radians(number_or(from, "heading", NAN))};
    if (!cJSON_IsArray(list) || cJSON_GetArraySize(list) > MAX_PIECES ||
        !(point_distance(start->point, (Point){0}) <= 2 * MAX_COORDINATE) ||
        !(fabs(start->heading) <= 4 * PI)) {
        return false;
    }
    pieces->count = 0;
    for (const cJSON *value = list->child; value != NULL; value = value->next) {
        PieceShape shape;
        if (!read_piece(value, &shape)) return false;
        if (shape.length > 0) ARRAY_PUSH(pieces, shape);
    }
    return true;
}

/* `state` may still be wrapped in its result or its reply. Messages call it `label`. */
static bool build_model(const cJSON *state, const char *label, Model *model) {
    if (json_member(state, "result") != NULL) state = json_member(state, "result");
    if (json_member(state, "state") != NULL) state = json_member(state, "state");
    const cJSON *tracks = json_member(state, "tracks");
    if (!cJSON_IsObject(tracks)) return report_failure("%s is " NOT_A_STATE, label);
    PieceShapes pieces = {0};
    bool built = true;
    for (const cJSON *track = tracks->child; built && track != NULL; track = track->next) {
        Pose start;
        if (!read_track(track, &start, &pieces)) {
            built = report_failure("%s: track \"%s\" needs a start and pieces, in numbers", label,
                                   track->string);
        } else if (!model_add_track(model, start, &pieces)) {
            built = report_failure("there is too much track for one file of about a gigabyte");
        }
    }
    ARRAY_FREE(&pieces);
    return built && (model->patches.count > 0 || report_failure("%s has no track to draw", label));
}

static bool write_model(const Model *model, int level, const char *path) {
    bool to_stdout = path == NULL || strcmp(path, "-") == 0;
    if (to_stdout && isatty(STDOUT_FILENO)) {
        return report_failure("the mesh is binary: give --output FILE.glb, or redirect it");
    }
    FILE *output = to_stdout ? stdout : fopen(path, "wb");
    bool written = output != NULL && glb_write(model, level, output);
    if (output != NULL && !to_stdout) written = fclose(output) == 0 && written;
    return written ||
           report_failure("cannot write %s: %s", to_stdout ? "the mesh" : path, strerror(errno));
}

static int run(const Arguments *arguments) {
    Model model = {.gauge = 1.435};
    double level = ALL_LEVELS;
    if (!arguments_number(arguments, "gauge", 0.01, 10, &model.gauge) ||
        !arguments_number(arguments, "level", 0, PART_COUNT - 1, &level)) {
        return EXIT_USAGE;
    }
    if (level != floor(level)) {
        report("--level must be 0, 1 or 2");
        return EXIT_USAGE;
    }
    const char *path = arguments_get(arguments, "state");
    cJSON *state = path != NULL ? read_state(path) : fetch_state(arguments);
    bool done = state != NULL && build_model(state, path ? file_label(path) : "the world", &model);
    cJSON_Delete(state);
    done = done && write_model(&model, (int)level, arguments_get(arguments, "output"));
    model_free(&model);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}

static const Option mesh_options[] = {
    {"output", "FILE", "where to write the .glb (default: standard output)", NULL},
    {"state", "FILE", "read what \"sbctl call get_state\" printed, instead of a server", NULL},
    {"gauge", "METRES", "between the rails; the whole cross-section scales (default 1.435)", NULL},
    {"level", "N", "one level of detail: 0 all, 1 no rail sides, 2 ballast (default: all three)",
     NULL},
    {0},
};

const Command mesh_command = {
    .name = "mesh",
    .operands = "",
    .summary = "Write a world's track as binary glTF, for Godot, Unity or Blender.",
    .options = mesh_options,
    .connects = true,
    .run = run,
};
