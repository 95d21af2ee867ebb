#include "clients/sbctl/import/osm/kind.h"

#include "core/base/array.h"

static const RailKind KINDS[] = {
    {"rail", MAIN_LINE, 50, 200, 500},  {"narrow_gauge", MAIN_LINE, 20, 100, 300},
    {"subway", URBAN, 30, 120, 300},    {"light_rail", URBAN, 18, 80, 160},
    {"tram", URBAN, 15, 40, 100},       {"monorail", SPECIAL, 20, 60, 160},
    {"funicular", SPECIAL, 20, 30, 60}, {"miniature", SPECIAL, 5, 20, 60},
};

const RailKind *rail_kind(const char *name) {
    for (const RailKind *kind = KINDS; kind < KINDS + COUNT_OF(KINDS); kind++) {
        if (strcmp(kind->name, name) == 0) return kind;
    }
    return &KINDS[0];
}
