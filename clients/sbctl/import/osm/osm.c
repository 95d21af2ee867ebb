#include "clients/sbctl/import/osm/lines.h"

static bool make_track(const Import *import, Survey *survey) {
    Lines lines = {.survey = survey, .layout = import->layout};
    survey_project(import, survey);
    bool traced = lines_trace(&lines, import);
    if (traced) {
        lines_join(&lines);
        lines_smooth(&lines);
        lines_widen(&lines);
        lines_curve(&lines);
        lines_separate(&lines);
        lines_lay(&lines);
        lines_lay_slips(&lines);
        lines_add_stops(&lines);
    }
    ARRAY_FREE(&lines.lines);
    ARRAY_FREE(&lines.knots);
    ARRAY_FREE(&lines.slips);
    ARRAY_FREE(&lines.track_kinds);
    ARRAY_FREE(&lines.steps);
    ARRAY_FREE(&lines.heights);
    return traced;
}

bool import_osm(const Import *import) {
    Survey survey = {0};
    bool made = survey_read(import, &survey) && make_track(import, &survey);
    survey_free(&survey);
    return made;
}
