#include <criterion/criterion.h>
#include <math.h>

#include "clients/sbctl/json.h"
#include "clients/sbctl/mesh/glb.h"
#include "core/base/trig.h"

static Model model = {.gauge = 1.435};

static void free_model(void) {
    model_free(&model);
}

TestSuite(mesh, .fini = free_model);

static void add(double x, double y, PieceShape shape) {
    cr_assert(model_add_track(&model, (Pose){{x, y, 0}, 0}, &(PieceShapes){&shape, 1, 1}));
}

Test(mesh, a_curve_has_a_section_a_degree_and_a_straight_one_at_each_end) {
    add(10, 10, piece_straight(150, 0));
    uint64_t row = model.vertex_count / 2;
    add(10, 100, piece_arc(100, 90, 0));
    cr_assert_eq(model.vertex_count, (2 + 91) * row);
}

Test(mesh, rails_keep_their_gauge_far_from_the_origin) {
    add(9e6, -9e6, piece_straight(10, 0));
    const Patch *patch = model.patches.items;
    const Vertex *tops = patch->parts[PART_RAIL_TOPS].vertices.items;
    cr_assert_float_eq(patch->origin.y - tops[1].position[2], -9e6 + 1.435 / 2, 1e-4);
    cr_assert_float_eq(patch->origin.y - tops[2].position[2], -9e6 - 1.435 / 2, 1e-4);
}

static double facing(const Vertex *a, const Vertex *b, const Vertex *c) {
    double u[3], v[3], along = 0, size = 0;
    for (int i = 0; i < 3; i++) {
        u[i] = b->position[i] - a->position[i];
        v[i] = c->position[i] - a->position[i];
    }
    for (int i = 0; i < 3; i++) {
        double normal = u[(i + 1) % 3] * v[(i + 2) % 3] - u[(i + 2) % 3] * v[(i + 1) % 3];
        along += normal * a->normal[i];
        size += normal * normal;
    }
    return along / sqrt(size);
}

Test(mesh, every_triangle_faces_the_way_of_its_normals) {
    add(400, 0, piece_arc(300, -300, 8));
    cr_assert_gt(model.patches.count, 1);
    ARRAY_EACH (const Patch, patch, &model.patches) {
        for (const Surface *part = patch->parts; part < patch->parts + PART_COUNT; part++) {
            const Vertex *all = part->vertices.items;
            const uint32_t *index = part->indices.items;
            for (uint32_t i = 0; i < part->indices.count; i += 3) {
                cr_assert_gt(facing(&all[index[i]], &all[index[i + 1]], &all[index[i + 2]]), 0.999);
            }
        }
    }
}

static cJSON *written_json(int level) {
    char *bytes;
    size_t length;
    FILE *output = open_memstream(&bytes, &length);
    cr_assert(glb_write(&model, level, output));
    fclose(output);
    uint32_t header[5];
    memcpy(header, bytes, sizeof header);
    cr_assert(memcmp(bytes, "glTF", 4) == 0 && header[2] == length && header[3] % 4 == 0);
    cJSON *json = cJSON_ParseWithLength(bytes + sizeof header, header[3]);
    free(bytes);
    cr_assert_eq(member_number(json_member(json, "buffers")->child, "byteLength"),
                 length - sizeof header - header[3] - 8);
    return json;
}

Test(mesh, each_level_of_detail_drops_a_part) {
    add(0, 0, piece_arc(100, 45, 1));
    cJSON *all = written_json(ALL_LEVELS);
    cr_assert_eq(cJSON_GetArraySize(json_member(json_member(all, "scenes")->child, "nodes")), 1);
    for (int level = 0; level < 3; level++) {
        cJSON *one = written_json(level),
              *mesh = cJSON_GetArrayItem(json_member(all, "meshes"), level);
        cr_assert_eq(cJSON_GetArraySize(json_member(mesh, "primitives")), 3 - level);
        cr_assert(cJSON_Compare(json_member(one, "meshes")->child, mesh, true));
        cJSON_Delete(one);
    }
    cJSON_Delete(all);
}
