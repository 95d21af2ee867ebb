#include "clients/sbctl/import/tiled/catalogue.h"

#include <errno.h>
#include <math.h>
#include <sys/stat.h>

#include "clients/sbctl/json.h"
#include "protocol/json/parse.h"

enum {
    MAX_TILESETS = 1000,
    MAX_TRACK_TILES = 100000,
    MAX_EXTERNAL_BYTES = 256 << 20,
    MAX_PORT_OFFSET = 1000000,
};

#define PATHS_FORM                                                                              \
    "a list of paths such as [[[0,0,\"W\"],[0,0,\"E\"]]], with \"C\" only joined to a side of " \
    "its own cell"

typedef struct {
    const Import *import;
    const Document *map;
    const char *path;
    Document given; /* --tileset; its root is NULL if there is none */
    Catalogue *catalogue;
    const Grid *grid;
    uint64_t external_bytes;
} Cataloguer;

typedef struct {
    const Document *document;
    const cJSON *root;
    int32_t first_gid, id_limit;
    int32_t tile_width, tile_height;
    int32_t offset_x, offset_y;
    bool fits_grid; /* its tiles take one cell, whatever their size in pixels */
} Tileset;

static bool parse_offset(const cJSON *value, int32_t *offset) {
    if (!cJSON_IsNumber(value) || fabs(value->valuedouble) > MAX_PORT_OFFSET) return false;
    *offset = (int32_t)value->valuedouble;
    return *offset == value->valuedouble;
}

/* Not a side at all, but where a buffer stop stands. */
#define CENTRE ((CellSide)4)

static bool parse_port(const cJSON *value, TilePort *port) {
    static const char sides[] = "ENWSC";
    if (!cJSON_IsArray(value) || cJSON_GetArraySize(value) != 3) return false;
    const char *side = cJSON_GetStringValue(value->child->next->next);
    if (side == NULL || strlen(side) != 1 || strchr(sides, *side) == NULL) return false;
    port->side = (CellSide)(strchr(sides, *side) - sides);
    return parse_offset(value->child, &port->i) && parse_offset(value->child->next, &port->j);
}

/* From the list, or an object that has it as "paths". */
static bool parse_paths(const cJSON *value, TrackTile *tile) {
    tile->one_way |= cJSON_IsTrue(json_member(value, "one_way"));
    if (cJSON_IsObject(value)) value = json_member(value, "paths");
    if (!cJSON_IsArray(value)) return false;
    for (const cJSON *pair = value->child; pair != NULL; pair = pair->next) {
        TilePath path;
        if (!cJSON_IsArray(pair) || cJSON_GetArraySize(pair) != 2 ||
            !parse_port(pair->child, &path.from) || !parse_port(pair->child->next, &path.to)) {
            return false;
        }
        if (path.from.side != CENTRE && path.to.side != CENTRE) {
            ARRAY_PUSH(&tile->paths, path);
        } else if (path.from.side == path.to.side || path.from.i != path.to.i ||
                   path.from.j != path.to.j || tile->buffers.count == MAX_TILE_PATHS) {
            return false;
        } else {
            ARRAY_PUSH(&tile->buffers, path.from.side == CENTRE ? path.to : path.from);
        }
    }
    return true;
}

/* `entry` is the tileset's record of that tile, or NULL. NULL after a fault. */
static TrackTile *add_tile(Cataloguer *cataloguer, const Tileset *set, int32_t id,
                           const cJSON *entry) {
    Catalogue *catalogue = cataloguer->catalogue;
    int32_t width = set->tile_width, height = set->tile_height;
    if (catalogue->count == MAX_TRACK_TILES) {
        fault_describe(set->document->fault, set->document->name, 0,
                       "too large: over %d kinds of tile have paths", MAX_TRACK_TILES);
    }
    if (!document_integer(set->document, entry, "imagewidth", 0, MAX_PIXELS, &width) ||
        !document_integer(set->document, entry, "imageheight", 0, MAX_PIXELS, &height) ||
        !document_integer(set->document, entry, "width", 0, MAX_PIXELS, &width) ||
        !document_integer(set->document, entry, "height", 0, MAX_PIXELS, &height) ||
        set->document->fault->failed) {
        return NULL;
    }
    TrackTile tile = {.gid = (uint32_t)(set->first_gid + id),
                      .order = catalogue->count,
                      .size = {width, height},
                      .offset = {set->offset_x, set->offset_y}};
    Pixels cell = {cataloguer->grid->width, cataloguer->grid->height};
    if (width == 0 || height == 0) {
        tile.size = cell;
    } else if (set->fits_grid) {
        tile.size = cell;
        tile.offset = (Pixels){tile.offset.x * cell.x / width, tile.offset.y * cell.y / height};
    }
    snprintf(tile.name, sizeof tile.name, "%.40s:%d", member_text(set->root, "name"), id);
    ARRAY_PUSH(catalogue, tile);
    return &ARRAY_LAST(catalogue);
}

static bool read_property(Cataloguer *cataloguer, const Tileset *set, const cJSON *entry) {
    const cJSON *property = document_property(entry, "paths");
    const char *text = member_text(property, "value");
    int32_t id = 0;
    if (text[0] == '\0') return true;
    if (!document_integer(set->document, entry, "id", 0, MAX_GID, &id)) return false;
    if (id >= set->id_limit) return true;
    TrackTile *tile = add_tile(cataloguer, set, id, entry);
    if (tile == NULL) return false;
    const cJSON *one_way = document_property(entry, "one_way");
    tile->one_way = cJSON_IsTrue(json_member(one_way, "value")) ||
                    strcmp(member_text(one_way, "value"), "true") == 0;
    JsonFault fault;
    cJSON *paths = json_parse(text, strlen(text), JSON_STRICT, &fault);
    bool parsed = parse_paths(paths, tile);
    cJSON_Delete(paths);
    return parsed || document_fail(set->document, property,
                                   "the paths property of tile %d must be " PATHS_FORM, id);
}

/* A key is "34", for that tile of every tileset, or "rails:34". Negative if it is neither. */
static long id_in_key(const char *key) {
    const char *colon = strrchr(key, ':'), *digits = colon != NULL ? colon + 1 : key;
    size_t length = strspn(digits, "0123456789");
    return length > 0 && length < 9 && digits[length] == '\0' ? strtol(digits, NULL, 10) : -1;
}

static bool key_applies(const char *key, const Tileset *set) {
    const char *colon = strrchr(key, ':'), *name = member_text(set->root, "name");
    return id_in_key(key) < set->id_limit &&
           (colon == NULL ||
            (strlen(name) == (size_t)(colon - key) && strncmp(key, name, strlen(name)) == 0));
}

static const cJSON *entry_of(const Tileset *set, int32_t id) {
    for (const cJSON *entry = document_list(set->root, "tiles"); entry; entry = entry->next) {
        int32_t found = -1;
        document_integer(set->document, entry, "id", 0, MAX_GID, &found);
        if (found == id) return entry;
    }
    return NULL;
}

static bool read_given(Cataloguer *cataloguer, const Tileset *set, const cJSON *given) {
    int32_t id = (int32_t)id_in_key(given->string);
    if (id < 0) {
        return document_fail(&cataloguer->given, given,
                             "\"%.40s\" is not a tile id: keys are like \"34\" or \"rails:34\"",
                             given->string);
    }
    if (!key_applies(given->string, set)) return true;
    TrackTile *tile = add_tile(cataloguer, set, id, entry_of(set, id));
    return tile != NULL && (parse_paths(given, tile) ||
                            document_fail(&cataloguer->given, given,
                                          "tile %s needs \"paths\": " PATHS_FORM, given->string));
}

static bool read_all_given(Cataloguer *cataloguer, const Tileset *set, bool named) {
    const cJSON *given;
    cJSON_ArrayForEach (given, cataloguer->given.root) {
        bool is_named = strchr(given->string, ':') != NULL;
        if (is_named == named && !read_given(cataloguer, set, given)) return false;
    }
    return true;
}

static bool read_tiles(Cataloguer *cataloguer, Tileset *set) {
    set->fits_grid = strcmp(member_text(set->root, "tilerendersize"), "grid") == 0;
    const cJSON *offset = json_member(set->root, "tileoffset");
    if (!document_integer(set->document, offset, "x", -MAX_PIXELS, MAX_PIXELS, &set->offset_x) ||
        !document_integer(set->document, offset, "y", -MAX_PIXELS, MAX_PIXELS, &set->offset_y) ||
        !document_integer(set->document, set->root, "tilewidth", 0, MAX_PIXELS, &set->tile_width) ||
        !document_integer(set->document, set->root, "tileheight", 0, MAX_PIXELS,
                          &set->tile_height)) {
        return false;
    }
    for (const cJSON *entry = document_list(set->root, "tiles"); entry; entry = entry->next) {
        if (!read_property(cataloguer, set, entry)) return false;
    }
    /* The later stands, so keys that name their tileset go last. */
    return read_all_given(cataloguer, set, false) && read_all_given(cataloguer, set, true);
}

/* NULL if the file can be read. */
static const char *locate(const Cataloguer *cataloguer, const char *source, Buffer *path) {
    const char *slash = cataloguer->path != NULL ? strrchr(cataloguer->path, '/') : NULL;
    int folder = slash != NULL && source[0] != '/' ? (int)(slash + 1 - cataloguer->path) : 0;
    buffer_printf(path, "%.*s%s", folder, folder ? cataloguer->path : "", source);
    for (char *at = path->bytes + folder; (at = strchr(at, '\\')) != NULL;) *at = '/';
    struct stat status;
    if (cataloguer->path == NULL) return "the map is not in a folder";
    if (stat(path->bytes, &status) != 0) return strerror(errno);
    if (cataloguer->external_bytes > MAX_EXTERNAL_BYTES) return "the tilesets are too large in all";
    return S_ISREG(status.st_mode) ? NULL : "not a file";
}

static bool read_external(Cataloguer *cataloguer, Tileset *set, const char *source) {
    const Import *import = cataloguer->import;
    Buffer path = {0};
    const char *problem = locate(cataloguer, source, &path);
    if (problem == NULL) {
        Document document;
        if (document_load(&document, &(Input){path.bytes, path.bytes, NULL}, import->fault)) {
            read_tiles(cataloguer, &(Tileset){&document, document.root, set->first_gid,
                                              .id_limit = set->id_limit});
        }
        cataloguer->external_bytes += document.size;
        document_free(&document);
    } else if (cataloguer->given.root != NULL) {
        char note[120];
        snprintf(note, sizeof note, "tileset %.50s cannot be read, so its tiles count as one cell",
                 source);
        tally_add(&import->layout->warnings, note, 1);
        read_tiles(cataloguer, set);
    } else {
        fault_describe(import->fault, set->document->name, document_line(set->document, set->root),
                       "cannot read the tileset %.400s: %s", path.bytes, problem);
    }
    buffer_free(&path);
    return !import->fault->failed;
}

static bool list_tilesets(const Document *map, Tileset *sets, uint32_t *count) {
    for (const cJSON *root = document_list(map->root, "tilesets"); root; root = root->next) {
        if (*count == MAX_TILESETS) {
            return document_fail(map, root, "too large: over %d tilesets", MAX_TILESETS);
        }
        Tileset *set = &sets[(*count)++];
        *set = (Tileset){.document = map, .root = root, .first_gid = 1};
        if (!document_integer(map, root, "firstgid", 1, MAX_GID, &set->first_gid)) return false;
    }
    for (Tileset *set = sets; set < sets + *count; set++) {
        set->id_limit = MAX_GID + 1 - set->first_gid;
        for (const Tileset *other = sets; other < sets + *count; other++) {
            int32_t gap = other->first_gid - set->first_gid;
            if (gap > 0 && gap < set->id_limit) set->id_limit = gap;
        }
    }
    return true;
}

static bool read_tilesets(Cataloguer *cataloguer) {
    const Document *map = cataloguer->map;
    Tileset sets[MAX_TILESETS];
    uint32_t count = 0;
    if (!list_tilesets(map, sets, &count)) return false;
    for (Tileset *set = sets; set < sets + count; set++) {
        const char *source = member_text(set->root, "source");
        if (!(source[0] ? read_external(cataloguer, set, source) : read_tiles(cataloguer, set))) {
            return false;
        }
    }
    return true;
}

static int compare_gids(const void *left, const void *right) {
    const TrackTile *a = left, *b = right;
    return (a->gid > b->gid) - (a->gid < b->gid);
}

static int compare_tiles(const void *left, const void *right) {
    const TrackTile *a = left, *b = right;
    return a->gid != b->gid ? compare_gids(a, b) : (a->order < b->order) - (a->order > b->order);
}

static void free_tile(TrackTile *tile) {
    ARRAY_FREE(&tile->paths);
    ARRAY_FREE(&tile->buffers);
}

static void drop_overridden(Catalogue *catalogue) {
    ARRAY_SORT(catalogue, compare_tiles);
    uint32_t kept = 0;
    ARRAY_EACH (TrackTile, tile, catalogue) {
        if (kept > 0 && catalogue->items[kept - 1].gid == tile->gid) {
            free_tile(tile);
        } else {
            catalogue->items[kept++] = *tile;
        }
    }
    catalogue->count = kept;
}

static bool load_given(const Import *import, Document *given) {
    if (import->options.tileset == NULL) return true;
    if (!document_load(given, import->options.tileset, import->fault)) return false;
    bool is_from_tiled = given->is_xml || json_member(given->root, "tilewidth") != NULL;
    return !is_from_tiled ||
           document_fail(
               given, given->root,
               "--tileset takes JSON keyed by tile id; a map finds Tiled's own tilesets by itself");
}

bool catalogue_read(const Import *import, const Document *map, const Grid *grid, const char *path,
                    Catalogue *catalogue) {
    Cataloguer cataloguer = {import, map, path, .catalogue = catalogue, .grid = grid};
    bool read = load_given(import, &cataloguer.given) && read_tilesets(&cataloguer);
    document_free(&cataloguer.given);
    drop_overridden(catalogue);
    return read;
}

const TrackTile *catalogue_find(const Catalogue *catalogue, uint32_t gid) {
    if (catalogue->count == 0) return NULL;
    TrackTile wanted;
    wanted.gid = gid & MAX_GID;
    return bsearch(&wanted, catalogue->items, catalogue->count, sizeof wanted, compare_gids);
}

void catalogue_free(Catalogue *catalogue) {
    ARRAY_EACH (TrackTile, tile, catalogue) free_tile(tile);
    ARRAY_FREE(catalogue);
}
