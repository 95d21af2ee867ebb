#include "clients/sbctl/import/osm/survey.h"

#include <inttypes.h>
#include <math.h>

#include "clients/sbctl/import/osm/element.h"

enum { MAX_NODES = 10000000, MAX_HALTS = 500000 };

/* Editors number new nodes from -1 in every file, so each file has a space for its negative ids. */
enum { SPACE_OF_IDS, SPACE_OF_PLACES, SPACE_OF_FIRST_FILE };

typedef struct {
    const Import *import;
    Survey *survey;
    Source source;
    uint32_t file;
    const char *kinds;
    ARRAY(Node) mentions;
    Tally other_ways, node_values;
} Surveyor;

static bool is_listed(const char *list, const char *word) {
    size_t length = strlen(word);
    for (size_t size; *list != '\0'; list += size + (list[size] != '\0')) {
        size = strcspn(list, ", ");
        if (size > 0 && size == length && memcmp(list, word, size) == 0) return true;
    }
    return false;
}

static int compare_ids(const void *left, const void *right) {
    const Node *a = left, *b = right;
    if (a->space != b->space) return a->space < b->space ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

static Node *find_node(const Survey *survey, const Node *wanted) {
    if (survey->nodes.count == 0) return NULL;
    return bsearch(wanted, survey->nodes.items, survey->nodes.count, sizeof *wanted, compare_ids);
}

static bool node_of(Surveyor *surveyor, OsmPoint point, uint32_t line, Node *node) {
    if (point.has_place && !(fabs(point.lat) <= 90 && fabs(point.lon) <= 180)) {
        return source_fail(&surveyor->source, line,
                           "latitude %.10g, longitude %.10g is not on the globe: coordinates must "
                           "be WGS 84 degrees",
                           point.lat, point.lon);
    }
    *node = (Node){point.id < 0 ? SPACE_OF_FIRST_FILE + surveyor->file : SPACE_OF_IDS,
                   point.id,
                   {point.lon, point.lat, 0},
                   .located = point.has_place};
    if (!point.has_id) {
        /* OpenStreetMap keeps seven decimals. */
        node->space = SPACE_OF_PLACES;
        node->id = point.has_place
                       ? llround((point.lat + 90) * 1e7) << 32 | llround((point.lon + 180) * 1e7)
                       : -1;
    }
    return true;
}

static void visit_way(void *context, const OsmElement *element) {
    Surveyor *surveyor = context;
    const OsmTags *tags = &element->tags;
    if (tags->railway[0] == '\0') return;
    if (!is_listed(surveyor->kinds, tags->railway) || tags->area) {
        tally_add(&surveyor->other_ways, tags->railway, 1);
        return;
    }
    if (surveyor->mentions.count + element->points.count > MAX_NODES) {
        fault_describe(surveyor->import->fault, surveyor->source.input->name, element->line,
                       "too large: the railway has over %d nodes", MAX_NODES);
        return;
    }
    if (element->points.count == 0) {
        tally_add(&surveyor->import->layout->left_out, "ways that list no nodes", 1);
        return;
    }
    Way way = {.id = element->point.id,
               .first_node = surveyor->mentions.count,
               .node_count = element->points.count,
               .kind = rail_kind(tags->railway),
               .level = osm_tags_level(tags),
               .one_way = tags->one_way,
               .preferred = tags->one_way == 0 ? tags->preferred : 0,
               .speed_limit = tags->speed != 0 ? tags->speed : tags->directional_speed};
    ARRAY_PUSH(&surveyor->survey->ways, way);
    tally_add(&surveyor->import->layout->left_out, "maxspeed values that are no speed",
              tags->bad_speed);
    ARRAY_EACH (const OsmPoint, point, &element->points) {
        Node node;
        if (!node_of(surveyor, *point, element->line, &node)) return;
        node.kind = way.kind;
        ARRAY_PUSH(&surveyor->mentions, node);
    }
}

static void add_halt(Surveyor *surveyor, Halts *halts, const OsmElement *element, Halt halt) {
    if (halts->count == MAX_HALTS) {
        tally_add(&surveyor->import->layout->left_out, "stops and stations after the first 500,000",
                  1);
        return;
    }
    halt.id = element->point.id;
    memcpy(halt.name, element->tags.name, sizeof halt.name);
    ARRAY_PUSH(halts, halt);
}

static const RailKind *if_wanted(const Surveyor *surveyor, const char *kind, const char *or_else) {
    if (is_listed(surveyor->kinds, kind)) return rail_kind(kind);
    return is_listed(surveyor->kinds, or_else) ? rail_kind(or_else) : NULL;
}

/* NULL if the station is on a kind of railway that is not being imported. */
static const RailKind *station_kind(const Surveyor *surveyor, const OsmTags *tags) {
    if (strcmp(tags->railway, "tram_stop") == 0) return if_wanted(surveyor, "tram", "light_rail");
    if (is_listed("subway light_rail tram monorail funicular miniature", tags->station)) {
        return if_wanted(surveyor, tags->station, "");
    }
    return if_wanted(surveyor, "rail", "narrow_gauge");
}

static void visit_node(void *context, const OsmElement *element) {
    Surveyor *surveyor = context;
    Survey *survey = surveyor->survey;
    const OsmTags *tags = &element->tags;
    Node seen;
    if (survey->ways.count == 0 && tags->railway[0] != '\0') {
        tally_add(&surveyor->node_values, tags->railway, 1);
    }
    if (!element->point.has_place || !node_of(surveyor, element->point, element->line, &seen)) {
        return;
    }
    Node *node = find_node(survey, &seen);
    if (node != NULL) {
        node->point = seen.point;
        node->located = true;
        node->tagged_crossing |= is_listed("railway_crossing", tags->railway);
        node->tagged_switch |= is_listed("switch", tags->railway);
        node->tagged_single_slip |= tags->single_slip;
        if (tags->turnout_side != 0) node->turnout_side = tags->turnout_side;
    }
    bool is_stop = tags->stop_position || is_listed("stop", tags->railway);
    if (node != NULL && (is_stop || is_listed("halt station tram_stop", tags->railway))) {
        add_halt(surveyor, &survey->stops, element,
                 (Halt){.point = seen.point, .reach = 20, .kind = node->kind});
    } else if (is_listed("stop", tags->railway)) {
        /* GeoJSON has no nodes to share, so there a stop may lie between two of a line's points. */
        add_halt(surveyor, &survey->stops, element,
                 (Halt){.point = seen.point, .reach = element->point.has_id ? 0 : 1});
    }
    if (!is_listed("station halt tram_stop", tags->railway)) return;
    const RailKind *kind = node != NULL ? node->kind : station_kind(surveyor, tags);
    if (kind != NULL) {
        add_halt(surveyor, &survey->stations, element,
                 (Halt){.point = seen.point, .reach = 50, .kind = kind});
    } else if (survey->ways.count > 0) {
        tally_add(&surveyor->import->layout->left_out,
                  "stations of other kinds of railway (see --kinds)", 1);
    }
}

static bool read_files(Surveyor *surveyor, bool wants_ways) {
    const Import *import = surveyor->import;
    OsmVisitor visitor = {wants_ways ? visit_way : visit_node, surveyor, wants_ways};
    Source *source = &surveyor->source;
    for (uint32_t i = 0; i < import->input_count && !import->fault->failed; i++) {
        surveyor->file = i;
        switch (import_open(import, i, source)) {
        case FORMAT_OSM_XML: osm_read_xml(source, &visitor); break;
        case FORMAT_OSM_JSON: osm_read_json(source, &visitor); break;
        case FORMAT_OSM_PBF: osm_read_pbf(source, &visitor); break;
        default: fault_describe(import->fault, source->input->name, 1, "not OpenStreetMap data");
        }
        source_close(source);
    }
    return !import->fault->failed;
}

static void index_nodes(Surveyor *surveyor) {
    Survey *survey = surveyor->survey;
    ARRAY_EACH (const Node, mention, &surveyor->mentions) ARRAY_PUSH(&survey->nodes, *mention);
    ARRAY_SORT(&survey->nodes, compare_ids);
    uint32_t kept = 0;
    ARRAY_EACH (const Node, node, &survey->nodes) {
        if (kept > 0 && compare_ids(node, &survey->nodes.items[kept - 1]) == 0) continue;
        survey->nodes.items[kept++] = (Node){.space = node->space, .id = node->id};
    }
    survey->nodes.count = kept;
    ARRAY_EACH (const Node, mention, &surveyor->mentions) {
        Node *node = find_node(survey, mention);
        if (mention->located) *node = *mention;
        node->kind = mention->kind;
        ARRAY_PUSH(&survey->way_nodes, (uint32_t)(node - survey->nodes.items));
    }
    ARRAY_FREE(&surveyor->mentions);
}

static void list_values(Buffer *text, const char *heading, const Tally *tally) {
    ARRAY_EACH (const TallyRow, row, tally) {
        buffer_printf(text, "%s%s (%" PRIu64 ")", row == tally->items ? heading : ", ", row->name,
                      row->count);
    }
}

static bool check_found(const Surveyor *surveyor) {
    const Import *import = surveyor->import;
    Buffer text = {0};
    if (surveyor->survey->ways.count == 0) {
        buffer_printf(&text, "found no ways with railway=%.100s", surveyor->kinds);
        list_values(&text,
                    "; --kinds can take its railway values on ways: ", &surveyor->other_ways);
        list_values(&text, "; on nodes it has: ", &surveyor->node_values);
        if (surveyor->other_ways.count + surveyor->node_values.count == 0) {
            buffer_printf(&text, ", and no other railway tag");
        }
        fault_describe(import->fault, import_name(import), 0, "%s", text.bytes);
    } else {
        ARRAY_EACH (const TallyRow, row, &surveyor->other_ways) {
            text.length = 0;
            buffer_printf(&text, "ways with railway=%s (see --kinds)", row->name);
            tally_add(&import->layout->left_out, text.bytes, row->count);
        }
    }
    buffer_free(&text);
    return !import->fault->failed;
}

bool survey_read(const Import *import, Survey *survey) {
    Surveyor surveyor = {import, survey,
                         .kinds = import->options.kinds ? import->options.kinds : "rail"};
    bool read = read_files(&surveyor, true);
    if (read) index_nodes(&surveyor);
    read = read && read_files(&surveyor, false) && check_found(&surveyor);
    ARRAY_FREE(&surveyor.mentions);
    ARRAY_FREE(&surveyor.other_ways);
    ARRAY_FREE(&surveyor.node_values);
    return read;
}

void survey_free(Survey *survey) {
    ARRAY_FREE(&survey->ways);
    ARRAY_FREE(&survey->way_nodes);
    ARRAY_FREE(&survey->nodes);
    ARRAY_FREE(&survey->stops);
    ARRAY_FREE(&survey->stations);
}
