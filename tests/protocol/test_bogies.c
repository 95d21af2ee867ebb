#include <criterion/criterion.h>
#include <stdlib.h>

#include "core/base/hash.h"
#include "core/base/memory.h"
#include "protocol/state/bogies.h"

enum { MOST_RUNS = 3, MOST_IN_RUN = 9 };

typedef struct {
    Piece pieces[MOST_RUNS];
    double behind[MOST_RUNS][MOST_IN_RUN];
    BogieRun runs[MOST_RUNS];
    uint32_t run_count, bogie_count;
    bool whole_metres; /* in the last run */
} Sample;

/* Near zero, a new thousand, or the end of what the tables hold; or anywhere. */
static double any_coordinate(uint64_t *random) {
    static const double edges[] = {0, 1000, 2000, 10000, 100000, 9e5, 999000, 999999, 1e6, 1e7};
    static const double offsets[] = {0, 0.0004, 0.0005, 0.0006, 0.05, 7, 30, 500.125};
    double edge = edges[random_below(random, COUNT_OF(edges))];
    double offset = offsets[random_below(random, COUNT_OF(offsets))];
    if (random_below(random, 4) == 0) offset = random_between(random, 0, 3000);
    return (random_below(random, 2) ? edge : -edge) + (random_below(random, 2) ? offset : -offset);
}

static Piece any_piece(uint64_t *random) {
    double grade = random_below(random, 5) == 0 ? random_between(random, -9, 9) : 0;
    double heading = random_below(random, 5) == 0 ? random_between(random, 0, 2 * PI)
                                                  : random_below(random, 4) * (PI / 2);
    Point start = {any_coordinate(random), any_coordinate(random), any_coordinate(random)};
    PieceShape shape =
        random_below(random, 5) == 0 ? piece_arc(80, 90, grade) : piece_straight(100, grade);
    return piece_place(shape, (Pose){start, heading}, 0);
}

static void add_run(Sample *sample, uint64_t *random) {
    uint32_t index = sample->run_count++, count = 1 + random_below(random, MOST_IN_RUN);
    double *behind = sample->behind[index], spacing = random_below(random, 2) ? 7 : 6.2345;
    bool reversed = random_below(random, 2), in_order = random_below(random, 8) > 0;
    sample->whole_metres = spacing == 7;
    for (uint32_t i = 0; i < count; i++) {
        double anywhere =
            sample->whole_metres ? random_below(random, 3500) : random_between(random, -1, 3500);
        behind[reversed ? count - 1 - i : i] = in_order ? i * spacing : anywhere;
    }
    sample->pieces[index] = any_piece(random);
    sample->runs[index] = (BogieRun){.piece = &sample->pieces[index],
                                     .head_at = 7.0 * random_below(random, 4),
                                     .behind = behind,
                                     .count = count,
                                     .direction = random_below(random, 2) ? FORWARD : BACKWARD};
    sample->bogie_count += count;
}

static void write_one_by_one(Buffer *out, const BogieRun *run) {
    BogieLine line = bogie_run_line(run);
    for (const double *behind = run->behind; behind < run->behind + run->count; behind++) {
        Point point = bogie_run_is_straight(run) ? bogie_on_line(&line, *behind)
                                                 : bogie_on_curve(run, *behind);
        json_item(out), json_raw(out, "[");
        json_number(out, point.x), json_raw(out, ",");
        json_number(out, point.y), json_raw(out, ",");
        json_number(out, point.z), json_raw(out, "]");
    }
}

/* A run alone is written as a stencil would write it. */
static char *format_sample(char *cursor, const Sample *sample) {
    if (sample->run_count > 1) return format_bogies(cursor, sample->runs, sample->run_count);
    Separator separator;
    separator_make(&separator, sample->runs->piece);
    return format_bogie_run(cursor, sample->runs, &separator, sample->whole_metres);
}

/* The room is allocated to the byte, so that AddressSanitizer sees any write past it. */
Test(bogies, they_are_written_as_their_numbers_would_be_one_by_one) {
    uint64_t random = 9;
    Buffer wanted = {0};
    for (int i = 0; i < 300000; i++) {
        Sample sample = {0};
        wanted.length = 0;
        for (uint32_t left = 1 + random_below(&random, MOST_RUNS); left > 0; left--) {
            add_run(&sample, &random);
            write_one_by_one(&wanted, &sample.runs[sample.run_count - 1]);
        }
        char *text = memory_new(sample.bogie_count, BOGIE_BYTES);
        size_t length = (size_t)(format_sample(text, &sample) - text);
        if (length != wanted.length - strlen("[]") || memcmp(text, wanted.bytes + 1, length) != 0) {
            cr_assert_fail("%.*s is not %.*s", (int)length, text, (int)wanted.length, wanted.bytes);
        }
        free(text);
    }
    buffer_free(&wanted);
}
