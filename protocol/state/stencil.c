#include "protocol/state/stencil.h"

#include "protocol/json/digits.h"
#include "protocol/state/bogies.h"
#include "protocol/state/encode_movement.h"

/* Fixed text is copied in whole blocks, and what follows overwrites the excess. */
enum { BLOCK_BYTES = 16 };

struct Stencil {
    Span span;
    Piece piece;
    size_t room;                     /* that writing needs */
    uint32_t lengths[GAP_COUNT + 1]; /* of the fixed text before each gap, and after the last */
    uint32_t bogie_count;
    bool whole_metres; /* each bogie is that far behind the head */
    Separator separator;
    double behind[]; /* followed by the fixed texts */
};

static bool are_whole(const double *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (values[i] != (int32_t)values[i]) return false;
    }
    return true;
}

/* Keeps what lies between the gaps. */
static Stencil *cut_from(TextRange member, const TextRange *gaps, const TrainPosition *train) {
    size_t fixed_bytes = (size_t)(member.end - member.start);
    for (Gap gap = 0; gap < GAP_COUNT; gap++)
        fixed_bytes -= (size_t)(gaps[gap].end - gaps[gap].start);
    size_t behind_bytes = train->bogie_count * sizeof(double);
    Stencil *stencil = memory_new(1, sizeof *stencil + behind_bytes + fixed_bytes + BLOCK_BYTES);
    *stencil = (Stencil){.span = *train->span,
                         .piece = *train->runs->piece,
                         .room = fixed_bytes + BLOCK_BYTES + (size_t)GAP_COUNT * JSON_NUMBER_BYTES +
                                 (size_t)train->bogie_count * BOGIE_BYTES,
                         .bogie_count = train->bogie_count,
                         .whole_metres = are_whole(train->behind, train->bogie_count)};
    separator_make(&stencil->separator, &stencil->piece);
    char *fixed = (char *)memcpy(stencil->behind, train->behind, behind_bytes) + behind_bytes;
    for (int i = 0; i <= GAP_COUNT; i++) {
        const char *start = i > 0 ? gaps[i - 1].end : member.start;
        stencil->lengths[i] = (uint32_t)((i < GAP_COUNT ? gaps[i].start : member.end) - start);
        fixed = (char *)memcpy(fixed, start, stencil->lengths[i]) + stencil->lengths[i];
    }
    return stencil;
}

Stencil *stencil_cut(const World *world, TrainId id) {
    TrainPosition train;
    world_train_position(world, id, &train);
    if (train.run_count != 1 || train.driven) return NULL;
    char *text = memory_resize(NULL, 1, JSON_ID_BYTES + strlen(":{}") + movement_bytes(&train));
    char *end = json_format_raw(json_format_id(text, world_thing(world, KIND_TRAIN, id)->id), ":{");
    TextRange gaps[GAP_COUNT];
    end = json_format_raw(format_movement(end, world_network(world), &train, gaps), "}");
    Stencil *stencil = cut_from((TextRange){text, end}, gaps, &train);
    free(text);
    return stencil;
}

/* Moves `*fixed` past the text. */
ALWAYS_INLINE char *format_fixed_text(char *cursor, const char **fixed, size_t length) {
    size_t copied = 0;
    do {
        memcpy(cursor + copied, *fixed + copied, BLOCK_BYTES);
    } while ((copied += BLOCK_BYTES) < length);
    *fixed += length;
    return cursor + length;
}

void stencil_write(Buffer *out, const Stencil *stencil, const TrainProgress *progress) {
    const Span *span = &stencil->span;
    BogieRun run = {.piece = &stencil->piece,
                    .head_at = span_at(span, progress->head_s) - stencil->piece.start_at,
                    .behind = stencil->behind,
                    .count = stencil->bogie_count,
                    .direction = span->direction};
    double at = span_place(span, progress->head_s).at;
    const char *fixed = (const char *)(stencil->behind + stencil->bogie_count);
    char *cursor = buffer_room(out, stencil->room);
    cursor = format_fixed_text(cursor, &fixed, stencil->lengths[GAP_SPEED]);
    cursor = json_format_thousandths(cursor, progress->speed);
    cursor = format_fixed_text(cursor, &fixed, stencil->lengths[GAP_ODOMETER]);
    cursor = json_format_thousandths(cursor, progress->odometer);
    cursor = format_fixed_text(cursor, &fixed, stencil->lengths[GAP_AT]);
    cursor = json_format_thousandths(cursor, at);
    cursor = format_fixed_text(cursor, &fixed, stencil->lengths[GAP_BOGIES]);
    cursor = format_bogie_run(cursor, &run, &stencil->separator, stencil->whole_metres);
    json_end_at(out, format_fixed_text(cursor, &fixed, stencil->lengths[GAP_COUNT]));
}
