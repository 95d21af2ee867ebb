/* A patch has one set of vertices for each part, and its levels of detail share them. */
#include "clients/sbctl/mesh/glb.h"

#include <math.h>
#include <stddef.h>

#include "protocol/json/write.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "glTF is little-endian");

enum { GL_FLOAT = 5126, GL_UNSIGNED_INT = 5125, GL_VERTICES = 34962, GL_INDICES = 34963 };
enum { VIEWS_A_SURFACE = 2, ACCESSORS_A_SURFACE = 4 };

typedef struct {
    const Model *model;
    int first_level, level_count, part_count;
    Buffer json;
    uint64_t data_bytes;
} Writer;

static const char MATERIALS[] =
    "[{\"name\":\"ballast\",\"pbrMetallicRoughness\":{\"baseColorFactor\":[0.25,0.22,0.19,1],"
    "\"metallicFactor\":0,\"roughnessFactor\":1}},"
    "{\"name\":\"rail_top\",\"pbrMetallicRoughness\":{\"baseColorFactor\":[0.8,0.8,0.82,1],"
    "\"metallicFactor\":0.5,\"roughnessFactor\":0.35}},"
    "{\"name\":\"rail_side\",\"pbrMetallicRoughness\":{\"baseColorFactor\":[0.14,0.06,0.03,1],"
    "\"metallicFactor\":0.2,\"roughnessFactor\":0.8}}]";

static const Surface *surface_at(const Writer *writer, uint32_t index) {
    uint32_t parts = (uint32_t)writer->part_count;
    return &writer->model->patches.items[index / parts].parts[index % parts];
}

static uint32_t surface_count(const Writer *writer) {
    return writer->model->patches.count * (uint32_t)writer->part_count;
}

static void write_views(Writer *writer) {
    Buffer *out = &writer->json;
    json_put_raw(out, "bufferViews", "[");
    for (uint32_t i = 0; i < surface_count(writer); i++) {
        const Surface *surface = surface_at(writer, i);
        size_t vertex_bytes = surface->vertices.count * sizeof(Vertex);
        size_t index_bytes = surface->indices.count * sizeof(uint32_t);
        json_item(out);
        buffer_printf(out,
                      "{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu,\"byteStride\":%zu,"
                      "\"target\":%d},{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu,"
                      "\"target\":%d}",
                      (size_t)writer->data_bytes, vertex_bytes, sizeof(Vertex), GL_VERTICES,
                      (size_t)writer->data_bytes + vertex_bytes, index_bytes, GL_INDICES);
        writer->data_bytes += vertex_bytes + index_bytes;
    }
    buffer_printf(out, "],\"buffers\":[{\"byteLength\":%zu}]", (size_t)writer->data_bytes);
}

static void open_accessor(Buffer *out, uint32_t view, size_t offset, int component, uint32_t count,
                          const char *type) {
    json_item(out);
    buffer_printf(out,
                  "{\"bufferView\":%u,\"byteOffset\":%zu,\"componentType\":%d,\"count\":%u,"
                  "\"type\":\"%s\"",
                  view, offset, component, count, type);
}

static void write_bound(Buffer *out, const char *key, const Surface *surface,
                        float (*pick)(float, float)) {
    json_put_raw(out, key, "[");
    for (int axis = 0; axis < 3; axis++) {
        float bound = NAN;
        ARRAY_EACH (const Vertex, vertex, &surface->vertices) {
            bound = pick(bound, vertex->position[axis]);
        }
        json_item(out);
        json_exact(out, bound);
    }
    json_raw(out, "]");
}

static void write_accessors(Writer *writer) {
    Buffer *out = &writer->json;
    json_put_raw(out, "accessors", "[");
    for (uint32_t i = 0; i < surface_count(writer); i++) {
        const Surface *surface = surface_at(writer, i);
        uint32_t view = i * VIEWS_A_SURFACE, count = surface->vertices.count;
        open_accessor(out, view, offsetof(Vertex, position), GL_FLOAT, count, "VEC3");
        write_bound(out, "min", surface, fminf);
        write_bound(out, "max", surface, fmaxf);
        json_raw(out, "}");
        open_accessor(out, view, offsetof(Vertex, normal), GL_FLOAT, count, "VEC3");
        json_raw(out, "}");
        open_accessor(out, view, offsetof(Vertex, texture), GL_FLOAT, count, "VEC2");
        json_raw(out, "}");
        open_accessor(out, view + 1, 0, GL_UNSIGNED_INT, surface->indices.count, "SCALAR");
        json_raw(out, "}");
    }
    json_raw(out, "]");
}

/* Nodes and meshes are numbered alike: by patch, then by level. */
static void open_named(Writer *writer, uint32_t index) {
    const Patch *patch = &writer->model->patches.items[index / writer->level_count];
    json_item(&writer->json);
    buffer_printf(&writer->json, "{\"name\":\"track_%d_%d_LOD%d\"", patch->i, patch->j,
                  writer->first_level + (int)(index % writer->level_count));
}

static void write_mesh(Writer *writer, uint32_t index) {
    Buffer *out = &writer->json;
    uint32_t patch = index / writer->level_count, parts = (uint32_t)writer->part_count;
    open_named(writer, index);
    json_put_raw(out, "primitives", "[");
    for (uint32_t part = 0; part < parts - index % writer->level_count; part++) {
        uint32_t first = (patch * parts + part) * ACCESSORS_A_SURFACE;
        json_item(out);
        buffer_printf(out,
                      "{\"attributes\":{\"POSITION\":%u,\"NORMAL\":%u,\"TEXCOORD_0\":%u},"
                      "\"indices\":%u,\"material\":%u}",
                      first, first + 1, first + 2, first + 3, part);
    }
    json_raw(out, "]}");
}

static void write_node(Writer *writer, uint32_t index) {
    Buffer *out = &writer->json;
    Point origin = writer->model->patches.items[index / writer->level_count].origin;
    open_named(writer, index);
    buffer_printf(out, ",\"mesh\":%u,\"translation\":[%.0f,0,%.0f]", index, origin.x, -origin.y);
    if (writer->level_count > 1 && index % writer->level_count == 0) {
        buffer_printf(out, ",\"extensions\":{\"MSFT_lod\":{\"ids\":[%u,%u]}}", index + 1,
                      index + 2);
    }
    json_raw(out, "}");
}

static void write_json(Writer *writer) {
    Buffer *out = &writer->json;
    uint32_t count = writer->model->patches.count * (uint32_t)writer->level_count;
    json_raw(out, "{\"asset\":{\"version\":\"2.0\",\"generator\":\"Switchback sbctl\"}");
    if (writer->level_count > 1) json_put_raw(out, "extensionsUsed", "[\"MSFT_lod\"]");
    json_raw(out, ",\"scene\":0,\"scenes\":[{\"name\":\"track\",\"nodes\":[");
    for (uint32_t i = 0; i < count; i += (uint32_t)writer->level_count) {
        json_item(out);
        json_integer(out, i);
    }
    json_raw(out, "]}],\"nodes\":[");
    for (uint32_t i = 0; i < count; i++) write_node(writer, i);
    json_raw(out, "],\"meshes\":[");
    for (uint32_t i = 0; i < count; i++) write_mesh(writer, i);
    json_raw(out, "]");
    json_put_raw(out, "materials", MATERIALS);
    write_accessors(writer);
    write_views(writer);
    json_raw(out, "}");
    while (out->length % 4 != 0) json_raw(out, " ");
}

bool glb_write(const Model *model, int level, FILE *output) {
    bool all = level == ALL_LEVELS;
    Writer writer = {model, all ? 0 : level, all ? PART_COUNT : 1,
                     .part_count = all ? PART_COUNT : PART_COUNT - level};
    write_json(&writer);
    enum { GLTF = 0x46546c67, JSON = 0x4e4f534a, BIN = 0x004e4942, VERSION = 2 };
    uint32_t json_bytes = (uint32_t)writer.json.length, data_bytes = (uint32_t)writer.data_bytes;
    uint32_t data_header[] = {data_bytes, BIN};
    uint32_t header[] = {GLTF, VERSION, json_bytes + data_bytes, json_bytes, JSON};
    header[2] += sizeof header + sizeof data_header;
    fwrite(header, sizeof header, 1, output);
    fwrite(writer.json.bytes, 1, json_bytes, output);
    fwrite(data_header, sizeof data_header, 1, output);
    for (uint32_t i = 0; i < surface_count(&writer); i++) {
        const Surface *surface = surface_at(&writer, i);
        fwrite(surface->vertices.items, sizeof(Vertex), surface->vertices.count, output);
        fwrite(surface->indices.items, sizeof(uint32_t), surface->indices.count, output);
    }
    buffer_free(&writer.json);
    return fflush(output) == 0 && !ferror(output);
}
