/* lay_track, in each of its forms. */
#include "core/base/limits.h"
#include "core/track/shapes.h"
#include "protocol/methods/methods.h"

/* The least that the state can show, so that any piece can be laid again from it. */
#define MIN_PIECE_LENGTH 1e-9
#define MAX_ANGLE 36000.0

/* Each takes two arcs to reach. */
enum { MAX_THROUGH_POINTS = MAX_PIECES / 2 };

static const Schema grade_schema = {.type = TYPE_NUMBER, .min = -MAX_GRADE, .max = MAX_GRADE};
static const Schema radius_schema = {.type = TYPE_NUMBER, .min = MIN_RADIUS, .max = MAX_RADIUS};

static const Schema point_schema = {
    .type = TYPE_OBJECT,
    .name = "PointInput",
    .fields = FIELDS(
        REQUIRED("x", &coordinate_schema, "East."), REQUIRED("y", &coordinate_schema, "North."),
        OPTIONAL("z", &coordinate_schema, "Up. By default that of the point before, or 0.")),
};

static const Schema free_end_schema = {
    .type = TYPE_OBJECT,
    .name = "PoseInput",
    .base = &point_schema,
    .fields = FIELDS(OPTIONAL("heading", NUMBER(-720, 720),
                              "Along the new track. `from` needs it, except with `through`.")),
};

static const Schema joined_end_schema = {
    .type = TYPE_OBJECT,
    .name = "PlaceInput",
    .fields = FIELDS(THE_TRACK, REQUIRED("at", &at_schema, "Where on it."),
                     OPTIONAL("direction", &direction_schema,
                              "The way that the new track runs there. By default forward, or away "
                              "from a named end.")),
};

static const Schema end_schema = {
    .type = TYPE_EITHER,
    .name = "TrackEnd",
    .options = OPTIONS(&free_end_schema, &joined_end_schema),
};

static const Schema piece_input_schema = {
    .type = TYPE_OBJECT,
    .name = "PieceInput",
    .summary = "A straight has a length. An arc has a radius and an angle.",
    .fields =
        FIELDS(OPTIONAL("length", NUMBER(MIN_PIECE_LENGTH, MAX_TRACK_LENGTH), "In plan."),
               OPTIONAL("radius", &radius_schema, "Of an arc."),
               OPTIONAL("angle", NUMBER(-MAX_ANGLE, MAX_ANGLE), "Degrees; positive turns left."),
               OPTIONAL("grade", &grade_schema, "Percent, in place of the track's.")),
};

static PieceShape read_piece(Arg piece, double track_grade) {
    double grade = arg_has(piece, "grade") ? arg_number(piece, "grade") : track_grade;
    if (!arg_has(piece, "radius")) return piece_straight(arg_number(piece, "length"), grade);
    PieceShape arc = piece_arc(arg_number(piece, "radius"), arg_number(piece, "angle"), grade);
    /* The state rounds all three apart, and a piece that is laid again must show the same. */
    double length = arg_number(piece, "length");
    if (length > 0 && fabs(length - arc.length) < SUM_ROUNDING / 2) arc.length = length;
    return arc;
}

static bool check_piece(Arg piece, RailError *error) {
    if (!arg_has(piece, "radius") && !arg_has(piece, "angle")) {
        return require_field(piece, "length", "for a straight; an arc has radius and angle", error);
    }
    if (!require_field(piece, "radius", "for an arc", error) ||
        !require_field(piece, "angle", "for an arc", error)) {
        return false;
    }
    double length = read_piece(piece, 0).length;
    if (length < MIN_PIECE_LENGTH / 2) {
        return rail_fail(error, RAIL_INVALID_PARAMS, "angle", "an arc's angle must not be 0");
    }
    /* A piece copied from the state has all three. */
    return !arg_has(piece, "length") || fabs(arg_number(piece, "length") - length) <= 0.001 ||
           rail_fail(error, RAIL_INVALID_PARAMS, "length",
                     "that radius and angle make an arc of %.3f m; leave its length out", length);
}

static bool check_level_piece(Arg piece, RailError *error) {
    return forbid_fields(piece, WORDS("grade"), "with pitch", error);
}

static bool check_pieces_form(Arg params, RailError *error) {
    if (!forbid_fields(params, WORDS("to", "through", "radius"), "with pieces", error) ||
        !check_items(params, "pieces", check_piece, error)) {
        return false;
    }
    if (!arg_has(params, "pitch") && !arg_has(params, "grade_rule")) return true;
    return require_field(params, "pitch", "with grade_rule", error) &&
           require_field(params, "grade_rule", "with pitch: \"ideal\" or \"plywood\"", error) &&
           check_level_piece(params, error) &&
           check_items(params, "pieces", check_level_piece, error);
}

static bool has_heading(Arg end) {
    return arg_has(end, "heading") || arg_has(end, "track");
}

static bool check_lay_track(Arg params, RailError *error) {
    if (!arg_has(params, "through") && !has_heading(arg_field(params, "from"))) {
        return rail_fail(error, RAIL_INVALID_PARAMS, "from.heading", "from.heading is missing");
    }
    if (arg_has(params, "pieces")) return check_pieces_form(params, error);
    if (!arg_has(params, "to") && !arg_has(params, "through")) {
        return require_field(params, "pieces", "unless there is `to` or `through`", error);
    }
    if (!forbid_fields(params, WORDS("grade", "pitch", "grade_rule"), "without pieces", error)) {
        return false;
    }
    if (arg_has(params, "through")) {
        return forbid_fields(params, WORDS("radius"), "with through", error);
    }
    return !has_heading(arg_field(params, "to")) ||
           require_field(params, "radius", "to reach a pose or a place", error);
}

static Point read_point(Arg point, double default_z) {
    return (Point){arg_number(point, "x"), arg_number(point, "y"),
                   arg_has(point, "z") ? arg_number(point, "z") : default_z};
}

/* `name` is "from" or "to". */
static bool read_end(Command *command, const char *name, double default_z, Pose *pose) {
    Arg end = arg_field(command->params, name);
    if (!arg_has(end, "track")) {
        end.schema = &free_end_schema;
        *pose = (Pose){read_point(end, default_z), trig_wrap(radians(arg_number(end, "heading")))};
        return true;
    }
    const Network *network = world_network(command->world);
    Place place = {.direction = read_direction(end)};
    if (!command_find(command, end, KIND_TRACK, &place.track) ||
        !read_at(end, "at", network_track(network, place.track), RAIL_INVALID_PARAMS, &place.at,
                 command->error)) {
        return fault_in_field(command->error, name);
    }
    const char *named_end = cJSON_GetStringValue(json_member(end.json, "at"));
    const char *backward_end = strcmp(name, "from") == 0 ? "start" : "end";
    if (!arg_has(end, "direction") && named_end && strcmp(named_end, backward_end) == 0) {
        place.direction = BACKWARD;
    }
    *pose = network_pose(network, place);
    return true;
}

static bool shape_from_pieces(Arg params, PieceShapes *pieces, RailError *error) {
    double grade = arg_number(params, "grade");
    ARG_EACH (piece, arg_field(params, "pieces")) ARRAY_PUSH(pieces, read_piece(piece, grade));
    if (!arg_has(params, "pitch")) return true;
    PieceShapes flat = *pieces;
    *pieces = (PieceShapes){0};
    GradeRule rule = (GradeRule)arg_word(params, "grade_rule");
    bool ok = shape_pitch(&flat, arg_number(params, "pitch"), rule, pieces, error);
    ARRAY_FREE(&flat);
    return ok;
}

static bool shape_to_end(Command *command, Pose from, PieceShapes *pieces) {
    Pose to = {0};
    if (!read_end(command, "to", from.point.z, &to)) return false;
    double radius = arg_number(command->params, "radius");
    if (has_heading(arg_field(command->params, "to"))) {
        return shape_dubins(from, to, radius, pieces, command->error);
    }
    return shape_to_point(from, to.point, radius, pieces, command->error);
}

/* Sets the start's heading, if the request leaves that open. */
static bool shape_through_points(Command *command, Pose *from, PieceShapes *pieces) {
    Arg params = command->params;
    ARRAY(Point) points = {0};
    Pose to = *from;
    ARG_EACH (point, arg_field(params, "through")) {
        to.point = read_point(point, to.point.z);
        ARRAY_PUSH(&points, to.point);
    }
    bool ok = !arg_has(params, "to") || read_end(command, "to", to.point.z, &to);
    if (arg_has(params, "to")) ARRAY_PUSH(&points, to.point);

    double heading = from->heading;
    const double *start = has_heading(arg_field(params, "from")) ? &heading : NULL;
    const double *end = has_heading(arg_field(params, "to")) ? &to.heading : NULL;
    ok = ok && shape_through(from->point, start, points.items, points.count, end, &from->heading,
                             pieces, command->error);
    ARRAY_FREE(&points);
    return ok;
}

static bool read_shape(Command *command, Pose *start, PieceShapes *pieces) {
    if (!read_end(command, "from", 0, start)) return false;
    if (arg_has(command->params, "through")) return shape_through_points(command, start, pieces);
    if (arg_has(command->params, "to")) return shape_to_end(command, *start, pieces);
    return shape_from_pieces(command->params, pieces, command->error);
}

/* As the state gives them: rounded, so that one may be empty or end just past the track. */
static bool set_speed_limits(Command *command, TrackId id) {
    double length = network_track(world_network(command->world), id)->length;
    uint32_t index = 0;
    ARG_EACH (item, arg_field(command->params, "speed_limits")) {
        SpeedRange range = {arg_number(item, "from"), arg_number(item, "to"),
                            arg_number(item, "speed_limit")};
        if (fabs(range.from - length) < LENGTH_ROUNDING) range.from = length;
        if (fabs(range.to - length) < LENGTH_ROUNDING) range.to = length;
        if (range.from != range.to &&
            !world_set_speed_range(command->world, id, range, command->error))
            return fault_in_item(command->error, index) ||
                   fault_in_field(command->error, "speed_limits");
        index++;
    }
    return true;
}

static bool run_lay_track(Command *command) {
    TrackDef def = {.speed_limit = arg_number(command->params, "speed_limit"),
                    .one_way = arg_bool(command->params, "one_way"),
                    .preferred = read_preferred(command->params)};
    PieceShapes pieces = {0};
    TrackId laid = NO_ID;
    bool ok = command_label(command, &def.label) && command_has_room(command, KIND_TRACK, 1) &&
              read_shape(command, &def.start, &pieces);
    def.pieces = pieces.items;
    def.piece_count = pieces.count;
    ok = ok && world_lay_track(command->world, &def, &laid, command->error);
    if (ok && arg_field(command->params, "only").json) command_set_classes(command, laid);
    ok = ok && rights_check_track(command, laid) && set_speed_limits(command, laid) &&
         command_made(command, KIND_TRACK, laid);
    ARRAY_FREE(&pieces);
    if (ok && command->in_transaction) write_neighbours(command, &(IdList){&laid, 1, 1});
    return ok;
}

static const Schema speed_range_input_schema = {
    .type = TYPE_OBJECT,
    .name = "SpeedRangeInput",
    .fields = FIELDS(REQUIRED("from", NUMBER(0, MAX_TRACK_LENGTH), "Where the limit begins."),
                     REQUIRED("to", NUMBER(0, MAX_TRACK_LENGTH), "Where it ends."),
                     REQUIRED("speed_limit", &speed_schema, "Metres a second.")),
};

static const Schema lay_track_params = {
    .type = TYPE_OBJECT,
    .base = &label_schema,
    .fields = FIELDS(
        REQUIRED("from", &end_schema, "Where it starts."),
        OPTIONAL("pieces", LIST(&piece_input_schema, 1, MAX_PIECES), "Its straights and arcs."),
        OPTIONAL("to", &end_schema, "Where it ends. With no heading, it arrives at any."),
        OPTIONAL("through", LIST(&point_schema, 1, MAX_THROUGH_POINTS),
                 "Points to run smoothly through."),
        OPTIONAL("radius", &radius_schema, "Of its curves on the way to `to`."),
        DEFAULTED("grade", &grade_schema, "0", "Percent, for pieces with none of their own."),
        OPTIONAL("pitch", NUMBER(-90, 90), "Degrees by which `pieces` are tipped."),
        OPTIONAL("grade_rule", WORD("ideal", "plywood"), "How `pitch` becomes height."),
        NULLABLE("speed_limit", &speed_schema, "Metres a second."),
        OPTIONAL("speed_limits", LIST(&speed_range_input_schema, 0, MAX_SPEED_RANGES),
                 "Over parts of it. A later one replaces an earlier where they overlap."),
        DEFAULTED("one_way", &boolean_schema, "false", "Trains may only go forward."),
        NULLABLE("only", &classes_schema, "Closes it to trains of other classes."),
        NULLABLE("preferred", &direction_schema, "Routes that go the other way cost more.")),
};

const Method lay_methods[] = {
    {.name = "lay_track",
     .summary = "Lay a track from pieces, to a pose or a point, or through points.",
     .role = ROLE_PLAYER,
     .params = &lay_track_params,
     .result = &track_result_schema,
     .check = check_lay_track,
     .run = run_lay_track,
     .edits = true},
    {0},
};
