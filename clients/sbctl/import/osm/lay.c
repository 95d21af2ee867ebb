/* A track runs on through junctions, and ends where its rules change. */
#include <inttypes.h>
#include <math.h>

#include "clients/sbctl/import/osm/lines.h"
#include "clients/sbctl/import/progress.h"
#include "core/base/limits.h"
#include "core/base/memory.h"
#include "core/base/trig.h"
#include "core/track/shapes_draft.h"

/* Short enough that the rounding of its angles cannot add up to a gap. */
#define LONGEST_TRACK 5e4

typedef struct {
    const Step *step;
    bool backwards;
} Stride;

typedef struct {
    Lines *lines;
    bool *laid;            /* for each line */
    ARRAY(Stride) strides; /* of the track in hand */
    double length;
    Rules rules;
    uint32_t steps_done;
} Layer;

static double height_at(const Layer *layer, Stride stride, int end) {
    return layer->lines->heights.items[stride.step->heights[end != stride.backwards]];
}

static Pose start_of(const Layer *layer, Stride stride) {
    const Piece *piece = &stride.step->piece;
    Pose start = piece_pose(piece, stride.backwards ? piece->shape.length : 0);
    start.heading += stride.backwards ? PI : 0;
    start.point.z = height_at(layer, stride, 0);
    return start;
}

static PieceShape shape_of(const Layer *layer, Stride stride) {
    PieceShape shape = stride.step->piece.shape;
    double rise = height_at(layer, stride, 1) - height_at(layer, stride, 0);
    /* Rounded, so that the steps of one ramp merge again. */
    shape.grade = round(1e8 * rise / shape.length) / 1e6;
    shape.angle_deg *= stride.backwards ? -1 : 1;
    return shape;
}

void lines_lay_track(Lines *lines, const char *id, TrackDef def, const RailKind *kind) {
    /* Nothing is ever lifted, so tracks take their slots in order. */
    if (layout_lay(lines->layout, id, def)) ARRAY_PUSH(&lines->track_kinds, kind);
}

static void finish_track(Layer *layer) {
    uint32_t count = layer->strides.count;
    if (count == 0) return;
    bool turned = layer->rules.one_way < 0;
    PieceShapes pieces = {0};
    TrackDef def = {.speed_limit = layer->rules.speed_limit,
                    .one_way = layer->rules.one_way != 0,
                    .preferred = layer->rules.preferred};
    char id[24];
    for (uint32_t i = 0; i < count; i++) {
        Stride stride = layer->strides.items[turned ? count - 1 - i : i];
        stride.backwards ^= turned;
        if (i == 0) {
            def.start = start_of(layer, stride);
            snprintf(id, sizeof id, "w%" PRId64, stride.step->way->id);
        }
        draft_piece(&pieces, shape_of(layer, stride));
    }
    def.pieces = pieces.items;
    def.piece_count = pieces.count;
    lines_lay_track(layer->lines, id, def, layer->strides.items[0].step->way->kind);
    ARRAY_FREE(&pieces);
    layer->strides.count = 0;
    layer->length = 0;
    layer->steps_done += count;
    progress("laying", "track", layer->steps_done, layer->lines->steps.count);
}

static void add_stride(Layer *layer, Stride stride, bool may_cut) {
    Rules rules = rules_turned(stride.step->rules, stride.backwards);
    bool full = layer->length > LONGEST_TRACK || layer->strides.count > MAX_PIECES / 2;
    if (!rules_equal(rules, layer->rules) || (full && may_cut)) finish_track(layer);
    layer->rules = rules;
    layer->length += stride.step->piece.shape.length;
    ARRAY_PUSH(&layer->strides, stride);
}

static void lay_from(Layer *layer, uint32_t end) {
    const Lines *lines = layer->lines;
    while (end != NO_ID && !layer->laid[end / 2]) {
        const Line *line = &lines->lines.items[end / 2];
        bool backwards = end % 2 == 1;
        layer->laid[end / 2] = true;
        if (line->step_count == 0) finish_track(layer);
        for (uint32_t i = 0; i < line->step_count; i++) {
            uint32_t index = line->first_step + (backwards ? line->step_count - 1 - i : i);
            /* A track that is merely long is cut at a junction, or well clear of one. */
            bool may_cut = i == 0 || (i > 24 && i + 24 < line->step_count);
            add_stride(layer, (Stride){&lines->steps.items[index], backwards}, may_cut);
        }
        end = line->next[!backwards];
    }
    finish_track(layer);
}

void lines_lay(Lines *lines) {
    Layer layer = {.lines = lines, .laid = memory_new(lines->lines.count + 1, sizeof(bool))};
    for (uint32_t end = 0; end < 2 * lines->lines.count; end++) {
        if (lines->lines.items[end / 2].next[end % 2] == NO_ID) lay_from(&layer, end);
    }
    /* What is left has no loose end, so it is rings. */
    for (uint32_t i = 0; i < lines->lines.count; i++) lay_from(&layer, 2 * i);
    free(layer.laid);
    ARRAY_FREE(&layer.strides);
}
