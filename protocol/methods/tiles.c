/* lay_tiles. */
#include <stdio.h>

#include "core/base/limits.h"
#include "core/track/tiles.h"
#include "protocol/methods/methods.h"

#define MAX_CELL 1e8

/* Each placed path can become a track with its own copy of the meta, so a short request could
 * otherwise ask for gigabytes. */
enum { MAX_PLACED_PATHS = 4 * MAX_TILES, MAX_COPIED_META_BYTES = 64 << 20 };

static const char *const side_words[] = {"E", "N", "W", "S", NULL};
static const Schema cell_index_schema = {.type = TYPE_INTEGER, .min = -MAX_CELL, .max = MAX_CELL};

static const Schema port_schema = {
    .type = TYPE_TUPLE,
    .name = "Port",
    .summary = "The middle of one side of a cell. In a tileset, counted from the tile's own cell.",
    .fields = FIELDS(
        REQUIRED("i", &cell_index_schema, "Cells to the east."),
        REQUIRED("j", &cell_index_schema, "Cells to the north."),
        REQUIRED("side", (&(const Schema){.type = TYPE_WORD, .words = side_words}), "Which side.")),
};

static const Schema path_schema = {
    .type = TYPE_TUPLE,
    .fields = FIELDS(REQUIRED("from", &port_schema, "One end."),
                     REQUIRED("to", &port_schema, "The other.")),
};

static const Schema tile_kind_schema = {
    .type = TYPE_OBJECT,
    .name = "TileKind",
    .fields =
        FIELDS(REQUIRED("paths", LIST(&path_schema, 0, MAX_TILE_PATHS), "The ways across it.")),
};

static const Schema cell_schema = {
    .type = TYPE_TUPLE,
    .fields = FIELDS(REQUIRED("i", &cell_index_schema, "Column."),
                     REQUIRED("j", &cell_index_schema, "Row.")),
};

static const Schema tile_schema = {
    .type = TYPE_OBJECT,
    .name = "Tile",
    .fields = FIELDS(REQUIRED("tile", &id_schema, "Its name in the tileset."),
                     REQUIRED("cell", &cell_schema, "[i, j]."),
                     DEFAULTED("mirror", &boolean_schema, "false", "Swaps north and south."),
                     DEFAULTED("rotate", INTEGER(0, 270), "0",
                               "0, 90, 180 or 270, anticlockwise, after mirroring.")),
};

static bool check_tile(Arg tile, RailError *error) {
    return (int)arg_number(tile, "rotate") % 90 == 0 ||
           rail_fail(error, RAIL_INVALID_PARAMS, "rotate", "rotate must be 0, 90, 180 or 270");
}

static bool check_lay_tiles(Arg params, RailError *error) {
    return check_items(params, "tiles", check_tile, error);
}

/* The request in the core's terms. */
typedef struct {
    ARRAY(TileKind) kinds;
    ARRAY(TilePath) paths;
    Names kind_names;
    ARRAY(Tile) tiles;
} TileInput;

static TilePort read_port(const cJSON *port) {
    const cJSON *i = port->child, *j = i->next, *side = j->next;
    return (TilePort){(int32_t)i->valuedouble, (int32_t)j->valuedouble,
                      (CellSide)word_index(side_words, side->valuestring)};
}

static void read_tileset(Arg tileset, TileInput *input) {
    ARRAY_RESERVE(&input->paths, 1);
    ARG_EACH (kind, tileset) {
        Arg paths = arg_field(kind, "paths");
        ARG_EACH (path, paths) {
            const cJSON *from = path.json->child;
            ARRAY_PUSH(&input->paths, (TilePath){read_port(from), read_port(from->next)});
        }
        Text *name = text_new(kind.json->string);
        names_put(&input->kind_names, name, input->kinds.count);
        text_release(name);
        ARRAY_PUSH(&input->kinds, (TileKind){kind.json->string, NULL, arg_count(paths), false});
    }
    const TilePath *next = input->paths.items;
    ARRAY_EACH (TileKind, kind, &input->kinds) {
        kind->paths = next;
        next += kind->path_count;
    }
}

static bool read_tiles(Arg tiles, TileInput *input, RailError *error) {
    ARG_EACH (tile, tiles) {
        const char *name = arg_string(tile, "tile");
        uint32_t kind = names_find(&input->kind_names, name);
        if (kind == NO_ID) {
            rail_describe(error, RAIL_NOT_FOUND, "tile", "the tileset has no tile named \"%s\"",
                          name);
            return fault_in_item(error, input->tiles.count) || fault_in_field(error, "tiles");
        }
        const cJSON *i = arg_field(tile, "cell").json->child;
        ARRAY_PUSH(&input->tiles,
                   (Tile){kind, (int32_t)i->valuedouble, (int32_t)i->next->valuedouble,
                          arg_bool(tile, "mirror"), (uint8_t)(arg_number(tile, "rotate") / 90)});
    }
    return true;
}

static bool count_paths(Command *command, const TileInput *input, const char *meta) {
    ARRAY_EACH (const Tile, tile, &input->tiles) {
        command->tile_paths += input->kinds.items[tile->kind].path_count;
    }
    size_t most = MAX_PLACED_PATHS;
    if (meta && most * strlen(meta) > MAX_COPIED_META_BYTES)
        most = MAX_COPIED_META_BYTES / strlen(meta);
    return command->replaying || command->tile_paths <= most ||
           rail_fail(command->error, RAIL_LIMIT, "tiles",
                     "one request may place at most %zu paths%s", most,
                     most < MAX_PLACED_PATHS ? " with that much meta" : "");
}

static bool plan_tiles(Command *command, const char *meta, TilePlan *plan) {
    Arg params = command->params;
    RailError *error = command->error;
    TileInput input = {0};
    read_tileset(arg_field(params, "tileset"), &input);
    bool ok = read_tiles(arg_field(params, "tiles"), &input, error);
    TileMap map = {.tile_size = arg_number(params, "tile_size"),
                   .kinds = input.kinds.items,
                   .kind_count = input.kinds.count,
                   .tiles = input.tiles.items,
                   .tile_count = input.tiles.count,
                   .merge = arg_bool(params, "merge"),
                   .max_track_length = arg_number(params, "max_track_length")};
    ok = ok && count_paths(command, &input, meta) && tiles_plan(&map, plan, error);
    ARRAY_FREE(&input.kinds);
    ARRAY_FREE(&input.paths);
    ARRAY_FREE(&input.tiles);
    names_free(&input.kind_names);
    return ok;
}

static bool lay_planned(Command *command, const TilePlan *plan, Label group, IdList *laid) {
    RailError *error = command->error;
    char id[MAX_ID_BYTES + 1];
    TrackDef def = {.label = {id, group.owner, group.meta},
                    .speed_limit = arg_number(command->params, "speed_limit")};
    ARRAY_EACH (const TileTrack, track, &plan->tracks) {
        if (snprintf(id, sizeof id, "%s.%u", group.id, laid->count + 1) > MAX_ID_BYTES) {
            return rail_fail(error, RAIL_INVALID_PARAMS, "id",
                             "id leaves no room for \".%u\" within %d bytes", plan->tracks.count,
                             MAX_ID_BYTES);
        }
        def.start = track->start;
        def.pieces = plan->pieces.items + track->first_piece;
        def.piece_count = track->piece_count;
        TrackId slot;
        if (!world_lay_track(command->world, &def, &slot, error) ||
            !rights_check_track(command, slot)) {
            if (strcmp(error->path, "id") == 0) return false;
            snprintf(error->path, sizeof error->path, "tiles[%u]", track->tile);
            return false;
        }
        if (!command_check_quota(command)) return false;
        ARRAY_PUSH(laid, slot);
    }
    return true;
}

/* A port that no tile of this call meets may still have met track that was there before. */
static bool is_dead_end(const Network *network, Pose port, PieceRefs *near) {
    Box spot = {port.point.x, port.point.y, port.point.x, port.point.y};
    network_pieces_in(network, box_grown(spot, JOIN_DISTANCE), near);
    ARRAY_EACH (const PieceRef, ref, near) {
        const Track *track = network_track(network, ref->track);
        const Mark *ends[] = {&track->marks.items[0], &ARRAY_LAST(&track->marks)};
        for (int end = 0; end < 2; end++) {
            const Junction *junction = network_junction(network, ends[end]->junction);
            double along = trig_sincos(junction->pose.heading - port.heading).cos;
            bool here = point_distance(junction->pose.point, port.point) <= JOIN_DISTANCE;
            if (here && fabs(along) > 0.5 && junction->sides[along > 0].count == 0) return true;
        }
    }
    return false;
}

static void write_open_ports(Buffer *out, const Network *network, const TilePlan *plan) {
    PieceRefs near = {0};
    json_put_raw(out, "open_ports", "[");
    ARRAY_EACH (const OpenPort, open, &plan->open_ports) {
        if (!is_dead_end(network, open->pose, &near)) continue;
        json_item(out), json_raw(out, "{");
        json_key(out, "port");
        buffer_printf(out, "[%d,%d,\"%s\"]", open->port.i, open->port.j,
                      side_words[open->port.side]);
        encode_pose(out, open->pose);
        json_raw(out, "}");
    }
    json_raw(out, "]");
    ARRAY_FREE(&near);
}

static void write_result(Command *command, const TilePlan *plan, const IdList *laid) {
    Buffer *out = command->result;
    const World *world = command->world;
    json_put_raw(out, "tracks", "[");
    ARRAY_EACH (const uint32_t, id, laid) {
        json_item(out), json_string(out, thing_name(world, KIND_TRACK, *id));
    }
    json_raw(out, "]");
    write_open_ports(out, world_network(world), plan);
    if (command->in_transaction) write_neighbours(command, laid);
}

static bool run_lay_tiles(Command *command) {
    Label group;
    char made_up[MAX_ID_BYTES + 1];
    if (!command_label(command, &group)) return false;
    if (group.id == NULL) {
        world_make_up_group_id(command->world, made_up);
        group.id = made_up;
    }
    command_note_id(command, group.id);
    TilePlan plan = {0};
    IdList laid = {0};
    bool ok = plan_tiles(command, group.meta, &plan) &&
              command_has_room(command, KIND_TRACK, plan.tracks.count) &&
              lay_planned(command, &plan, group, &laid);
    if (ok) write_result(command, &plan, &laid);
    tile_plan_free(&plan);
    ARRAY_FREE(&laid);
    return ok;
}

static const Schema lay_tiles_params = {
    .type = TYPE_OBJECT,
    .base = &label_schema,
    .fields = FIELDS(
        REQUIRED("tile_size", NUMBER(MIN_TRACK_LENGTH, MAX_TRACK_LENGTH), "The side of a cell."),
        REQUIRED("tileset", MAP(&tile_kind_schema, MAX_TILES), "The kinds of tile, by name."),
        REQUIRED("tiles", LIST(&tile_schema, 0, MAX_TILES), "Where they go."),
        DEFAULTED("merge", &boolean_schema, "true",
                  "Make one track of each run of one-path tiles."),
        OPTIONAL("max_track_length", NUMBER(MIN_TRACK_LENGTH, MAX_TRACK_LENGTH),
                 "Cut runs between tiles to keep within this."),
        OPTIONAL("speed_limit", &speed_schema, "For every track.")),
};

static const Schema open_port_schema = {
    .type = TYPE_OBJECT,
    .name = "OpenPort",
    .summary = "A port that meets no track. Its heading leads out of the tile.",
    .base = &pose_schema,
    .fields = FIELDS(REQUIRED("port", &port_schema, "In the map's cells.")),
};

static const Schema lay_tiles_result = {
    .type = TYPE_OBJECT,
    .fields =
        FIELDS(REQUIRED("tracks", LIST(&id_schema, 0, UNBOUNDED), "Named ID.1, ID.2 and so on."),
               REQUIRED("open_ports", LIST(&open_port_schema, 0, UNBOUNDED), "The dead ends."),
               OPTIONAL("joins", &joins_schema, "What the tracks join. Only in a transaction."),
               OPTIONAL("conflicts", &conflicts_schema,
                        "Older tracks that they are in conflict with. Only in a transaction.")),
};

const Method tile_methods[] = {
    {.name = "lay_tiles",
     .summary = "Lay the tracks that a set of tiles makes, all or none.",
     .role = ROLE_PLAYER,
     .params = &lay_tiles_params,
     .result = &lay_tiles_result,
     .check = check_lay_tiles,
     .run = run_lay_tiles,
     .edits = true},
    {0},
};
