#include "clients/sbctl/import/import.h"

typedef struct {
    const char *name;
    bool (*run)(const Import *import);
} Family;

static const Family OSM = {"OpenStreetMap data", import_osm};
static const Family TILED = {"a Tiled map", import_tiled};
static const Family MSTS = {"an MSTS world file", import_msts};

static const Family *const FAMILIES[] = {
    [FORMAT_OSM_XML] = &OSM,     [FORMAT_OSM_JSON] = &OSM,     [FORMAT_OSM_PBF] = &OSM,
    [FORMAT_TILED_XML] = &TILED, [FORMAT_TILED_JSON] = &TILED, [FORMAT_MSTS] = &MSTS,
};

static Format open_and_tell(const Import *import, uint32_t index, Source *source) {
    if (!source_open(source, &import->inputs[index], import->fault)) return FORMAT_NONE;
    const char *problem = NULL;
    Format format = format_of(source->ahead.bytes, source->ahead.length, &problem);
    if (format == FORMAT_NONE) fault_describe(import->fault, source->input->name, 1, "%s", problem);
    return format;
}

Format import_open(const Import *import, uint32_t index, Source *source) {
    Format format = open_and_tell(import, index, source);
    if (format == FORMAT_NONE || format == FORMAT_OSM_PBF) return format;
    return source_as_text(source) ? format : FORMAT_NONE;
}

const char *import_name(const Import *import) {
    return import->input_count == 1 ? import->inputs[0].name : "";
}

static const Family *family_of(const Import *import, uint32_t index) {
    Source source;
    Format format = open_and_tell(import, index, &source);
    source_close(&source);
    return FAMILIES[format];
}

static bool options_apply(const Import *import, const Family *family) {
    const ImportOptions *options = &import->options;
    const char *stray = NULL;
    if (family != &OSM && options->kinds != NULL) stray = "--kinds";
    if (family != &OSM && options->has_origin) stray = "--origin";
    if (family != &TILED && options->tileset != NULL) stray = "--tileset";
    if (family != &TILED && options->tile_size != 0) stray = "--tile-size";
    return stray == NULL || fault_at(import->fault, import_name(import), 0,
                                     "%s does not apply to %s", stray, family->name);
}

bool import_any(const Import *import) {
    const Family *family = family_of(import, 0);
    if (family == NULL) return false;
    for (uint32_t i = 1; i < import->input_count; i++) {
        const Family *other = family_of(import, i);
        if (other == NULL) return false;
        if (other == family) continue;
        return fault_at(import->fault, import->inputs[i].name, 0,
                        "this is %s, but %s is %s: import them separately", other->name,
                        import->inputs[0].name, family->name);
    }
    if (!options_apply(import, family) || !family->run(import)) return false;
    return import->layout->track_count > 0 ||
           fault_at(import->fault, import_name(import), 0, "no track could be made");
}
