#include "clients/sbctl/mesh/sweep.h"

#include <math.h>

#include "core/base/trig.h"

/* About a gigabyte of glTF. */
enum { MAX_VERTICES = 24000000 };

#define PATCH_SIZE 512.0
#define LONGEST_SECTION 200.0
#define RAIL_WIDTH 0.075
#define RAIL_HEIGHT 0.17
#define BALLAST_SHOULDER 0.9
#define BALLAST_DEPTH 0.4
#define BALLAST_SLOPE_WIDTH 0.6
#define STANDARD_GAUGE 1.435
/* A texture repeats this often along the track, at standard gauge. */
#define TEXTURE_LENGTH 5.0

typedef struct {
    double right, up, u;
} Corner;

/* One face of the cross-section, from left to right as seen from outside. */
typedef struct {
    Part part;
    Corner from, to;
} Face;

#define INNER (STANDARD_GAUGE / 2)
#define OUTER (INNER + RAIL_WIDTH)
#define EDGE (OUTER + BALLAST_SHOULDER)
#define FOOT (EDGE + BALLAST_SLOPE_WIDTH)
#define BED (-RAIL_HEIGHT)
#define GROUND (BED - BALLAST_DEPTH)

static const Face PROFILE[] = {
    {PART_BALLAST, {-FOOT, GROUND, 0}, {-EDGE, BED, 0.15}},
    {PART_BALLAST, {-EDGE, BED, 0.15}, {EDGE, BED, 0.85}},
    {PART_BALLAST, {EDGE, BED, 0.85}, {FOOT, GROUND, 1}},
    {PART_RAIL_TOPS, {-OUTER, 0, 0}, {-INNER, 0, 1}},
    {PART_RAIL_TOPS, {INNER, 0, 0}, {OUTER, 0, 1}},
    {PART_RAIL_SIDES, {-OUTER, BED, 0}, {-OUTER, 0, 1}},
    {PART_RAIL_SIDES, {-INNER, 0, 1}, {-INNER, BED, 0}},
    {PART_RAIL_SIDES, {INNER, BED, 0}, {INNER, 0, 1}},
    {PART_RAIL_SIDES, {OUTER, 0, 1}, {OUTER, BED, 0}},
};

typedef struct {
    Pose pose;
    double slope, at;
} Section;

typedef struct {
    Model *model;
    double scale;
    Section last;
    bool started; /* `last` is the latest row of vertices of the patch [i, j] */
    int32_t i, j;
    double texture_at; /* the distance at which the texture's v is 0 */
} Sweep;

static Patch *patch_at(Model *model, int32_t i, int32_t j) {
    uint32_t low = 0;
    for (uint32_t high = model->patches.count; low < high;) {
        uint32_t middle = (low + high) / 2;
        Patch *patch = &model->patches.items[middle];
        if (patch->j == j && patch->i == i) return patch;
        if (patch->j < j || (patch->j == j && patch->i < i)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    ARRAY_INSERT(&model->patches, low,
                 (Patch){i, j, .origin = {(i + 0.5) * PATCH_SIZE, (j + 0.5) * PATCH_SIZE, 0}});
    return &model->patches.items[low];
}

static void add_vertex(const Sweep *sweep, Patch *patch, const Face *face, Corner corner,
                       Section section) {
    double east = cos(section.pose.heading), north = sin(section.pose.heading);
    Point at = section.pose.point;
    double right = corner.right * sweep->scale;
    /* The face's outward normal in the cross-section, leant back by the grade. */
    double out_right = face->from.up - face->to.up, out_up = face->to.right - face->from.right;
    double out_ahead = -section.slope * out_up;
    double size = sqrt(out_right * out_right + out_up * out_up + out_ahead * out_ahead);
    Vertex vertex = {
        {(float)(at.x + right * north - patch->origin.x), (float)(at.z + corner.up * sweep->scale),
         (float)(patch->origin.y - (at.y - right * east))},
        {(float)((out_right * north + out_ahead * east) / size), (float)(out_up / size),
         (float)((out_right * east - out_ahead * north) / size)},
        {(float)corner.u,
         (float)((section.at - sweep->texture_at) / (TEXTURE_LENGTH * sweep->scale))}};
    ARRAY_PUSH(&patch->parts[face->part].vertices, vertex);
}

static void add_row(Sweep *sweep, Patch *patch, Section section) {
    for (const Face *face = PROFILE; face < PROFILE + COUNT_OF(PROFILE); face++) {
        add_vertex(sweep, patch, face, face->from, section);
        add_vertex(sweep, patch, face, face->to, section);
    }
    sweep->model->vertex_count += 2 * COUNT_OF(PROFILE);
}

/* Joins the row that starts at `row`, the surface's last, to the one before it. */
static void stitch(Surface *surface, uint32_t row) {
    uint32_t width = surface->vertices.count - row;
    for (uint32_t ahead = row; ahead < row + width; ahead += 2) {
        uint32_t behind = ahead - width;
        const uint32_t corners[] = {behind, behind + 1, ahead + 1, behind, ahead + 1, ahead};
        for (size_t i = 0; i < COUNT_OF(corners); i++) ARRAY_PUSH(&surface->indices, corners[i]);
    }
}

static void sweep_to(Sweep *sweep, Section section) {
    int32_t i = (int32_t)floor(sweep->last.pose.point.x / PATCH_SIZE);
    int32_t j = (int32_t)floor(sweep->last.pose.point.y / PATCH_SIZE);
    Patch *patch = patch_at(sweep->model, i, j);
    if (!sweep->started || i != sweep->i || j != sweep->j) {
        sweep->texture_at = sweep->last.at - fmod(sweep->last.at, TEXTURE_LENGTH * sweep->scale);
        add_row(sweep, patch, sweep->last);
    }
    uint32_t rows[PART_COUNT];
    for (int part = 0; part < PART_COUNT; part++) rows[part] = patch->parts[part].vertices.count;
    add_row(sweep, patch, section);
    for (int part = 0; part < PART_COUNT; part++) stitch(&patch->parts[part], rows[part]);
    sweep->last = section;
    sweep->started = true;
    sweep->i = i;
    sweep->j = j;
}

bool model_add_track(Model *model, Pose start, const PieceShapes *pieces) {
    Sweep sweep = {model, model->gauge / STANDARD_GAUGE, .last = {.pose = start}};
    double at = 0;
    ARRAY_EACH (const PieceShape, shape, pieces) {
        Piece piece = piece_place(*shape, start, at);
        int count =
            (int)greater(ceil(shape->length / LONGEST_SECTION), round(fabs(shape->angle_deg)));
        if (!sweep.started) sweep.last.slope = shape->grade / 100;
        for (int i = 1; i <= count; i++) {
            double along = shape->length * i / count;
            /* A sliver of a piece would only make triangles with no area. */
            if (at + along - sweep.last.at < 0.001) continue;
            sweep_to(&sweep, (Section){piece_pose(&piece, along), shape->grade / 100, at + along});
        }
        if (model->vertex_count > MAX_VERTICES) return false;
        start = piece_pose(&piece, shape->length);
        at += shape->length;
    }
    return true;
}

void model_free(Model *model) {
    ARRAY_EACH (Patch, patch, &model->patches) {
        for (int part = 0; part < PART_COUNT; part++) {
            ARRAY_FREE(&patch->parts[part].vertices);
            ARRAY_FREE(&patch->parts[part].indices);
        }
    }
    ARRAY_FREE(&model->patches);
}
