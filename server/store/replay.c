#include "server/store/replay.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>

#include "protocol/image.h"
#include "protocol/json/base64.h"
#include "protocol/json/write.h"
#include "protocol/service.h"
#include "server/log.h"
#include "server/store/handover.h"
#include "server/store/journal.h"
#include "server/store/recording.h"

enum { MAX_LINE_BYTES = 4 * MAX_REQUEST_BYTES, EXIT_USAGE = 2 };
/* A world in which anything moves is hashed far more often than this. */
#define MAX_TICKS_UNCHECKED 20000000

#define fail(replay, ...) rail_fail(&(replay)->error, RAIL_INVALID_PARAMS, "", __VA_ARGS__)

typedef struct {
    Text *id;
    World *world;       /* NULL once it is removed */
    uint64_t agreed_at; /* the last tick whose hash was right */
} Rerun;

typedef struct {
    ARRAY(Rerun) reruns;
    Names rerun_by_id;
    Buffer line, image;
    uint64_t line_number, commands, hashes, ticks;
    bool begun;
    RailError error;
} Replay;

static double number_in(const cJSON *line, const char *name) {
    return cJSON_GetNumberValue(json_member(line, name));
}

static bool take_header(Replay *replay, const cJSON *line) {
    double format = number_in(line, "recording"), simulation = number_in(line, "simulation");
    if (isnan(format) || isnan(simulation)) {
        return fail(replay, "\"recording\" and \"simulation\" must be numbers");
    }
    if (format != RECORDING_FORMAT) {
        return fail(replay, "the recording has format %g, and this server reads %d", format,
                    RECORDING_FORMAT);
    }
    if (simulation != SIMULATION_VERSION) {
        return fail(replay, "it was recorded with simulation version %g, and this server has %d",
                    simulation, SIMULATION_VERSION);
    }
    replay->begun = true;
    replay->image.length = 0;
    return true;
}

static void set_world(Replay *replay, const char *id, World *world) {
    uint32_t index = names_find(&replay->rerun_by_id, id);
    if (index == NO_ID) {
        index = replay->reruns.count;
        ARRAY_PUSH(&replay->reruns, (Rerun){.id = text_new(id)});
        names_put(&replay->rerun_by_id, replay->reruns.items[index].id, index);
    }
    Rerun *rerun = &replay->reruns.items[index];
    if (rerun->world) world_destroy(rerun->world);
    rerun->world = world;
    rerun->agreed_at = world ? world_tick(world) : 0;
}

static bool take_image(Replay *replay, const char *id, const char *text, bool more) {
    if (!base64_append_decoded(&replay->image, text))
        return fail(replay, "the image is not base64");
    if (more) return true;
    ImageReport report;
    World *world = image_load(&replay->image, &report, &replay->error);
    buffer_free(&replay->image);
    if (world) set_world(replay, id, world);
    return world != NULL;
}

static bool differ(Replay *replay, const Rerun *rerun, const char *how) {
    uint64_t tick = world_tick(rerun->world);
    char doubt[80] = "";
    if (tick > rerun->agreed_at + 1) {
        snprintf(doubt, sizeof doubt, " (the check before was at tick %" PRIu64 ")",
                 rerun->agreed_at);
    }
    return fail(replay, "world \"%s\" first differs at tick %" PRIu64 "%s: %s", rerun->id->chars,
                tick, doubt, how);
}

static bool check_hash(Replay *replay, Rerun *rerun, const char *recorded) {
    char hash[HASH_TEXT_BYTES], how[96];
    format_world_hash(rerun->world, hash);
    if (strcmp(hash, recorded) != 0) {
        snprintf(how, sizeof how, "its hash is %s, but %.16s was recorded", hash, recorded);
        return differ(replay, rerun, how);
    }
    rerun->agreed_at = world_tick(rerun->world);
    replay->hashes++;
    return true;
}

static bool apply_command(Replay *replay, const Rerun *rerun, const cJSON *command) {
    JsonSlice record = json_source((JsonSlice){replay->line.bytes, replay->line.length}, command);
    RailError refusal;
    replay->commands++;
    if (journal_replay(rerun->world, record.bytes, record.length, &refusal)) return true;
    char how[sizeof refusal.message + 32];
    snprintf(how, sizeof how, "the command is refused: %s", refusal.message);
    return differ(replay, rerun, how);
}

static bool run_to(Replay *replay, World *world, double tick) {
    double ticks = tick - (double)world_tick(world);
    if (!(ticks >= 0 && tick <= 0x1p53) || ticks != floor(ticks) ||
        (ticks > MAX_TICKS_UNCHECKED && !world_is_still(world))) {
        return fail(replay, "tick %.15g cannot follow tick %" PRIu64, tick, world_tick(world));
    }
    journal_run_to(world, (uint64_t)tick);
    replay->ticks += (uint64_t)ticks;
    return true;
}

static bool take_entry(Replay *replay, const cJSON *line) {
    if (json_member(line, "recording")) return take_header(replay, line);
    const char *id = cJSON_GetStringValue(json_member(line, "world"));
    const char *image = cJSON_GetStringValue(json_member(line, "image"));
    const char *hash = cJSON_GetStringValue(json_member(line, "hash"));
    const cJSON *command = json_member(line, "command");
    if (!replay->begun || id == NULL) return fail(replay, "not a line of a --record file");
    if (image) return take_image(replay, id, image, cJSON_IsTrue(json_member(line, "more")));
    uint32_t index = names_find(&replay->rerun_by_id, id);
    Rerun *rerun = index == NO_ID ? NULL : &replay->reruns.items[index];
    if (!rerun || !rerun->world)
        return fail(replay, "world \"%.64s\" has no image before this", id);
    if (!run_to(replay, rerun->world, number_in(line, "tick"))) return false;
    if (hash) return check_hash(replay, rerun, hash);
    if (command) return apply_command(replay, rerun, command);
    if (!json_member(line, "removed")) return fail(replay, "not a line of a --record file");
    set_world(replay, id, NULL);
    return true;
}

static bool take_line(Replay *replay, bool unfinished) {
    JsonSlice text = {replay->line.bytes, replay->line.length};
    if (json_skip_space(text, 0) == text.length) return true;
    JsonFault fault;
    cJSON *line = json_parse(text.bytes, text.length, JSON_TRUSTED, &fault);
    if (line == NULL && unfinished && replay->begun) {
        log_warn("the last line is cut short, as a crash leaves it, and is ignored");
        return true;
    }
    bool taken = line ? take_entry(replay, line)
                      : fail(replay, "not a line of a --record file, which is JSON in UTF-8: %s",
                             fault.problem);
    cJSON_Delete(line);
    return taken;
}

static bool take_lines(Replay *replay, FILE *file) {
    Buffer *line = &replay->line;
    for (int c = 0; c != EOF;) {
        line->length = 0;
        replay->line_number++;
        while ((c = getc_unlocked(file)) != EOF && c != '\n') {
            *buffer_room(line, 1) = (char)c;
            if (++line->length > MAX_LINE_BYTES) return fail(replay, "the line is too long");
            if (line->length == 3 && memcmp(line->bytes, "\xef\xbb\xbf", 3) == 0) line->length = 0;
        }
        if (ferror(file)) return fail(replay, "%s", strerror(errno));
        if (!take_line(replay, c == EOF)) return false;
    }
    return replay->hashes > 0 || fail(replay, "it holds no hash to check");
}

static void print_summary(const Replay *replay) {
    printf("%" PRIu64 " commands and %" PRIu64 " ticks replayed; all %" PRIu64 " hashes match\n",
           replay->commands, replay->ticks, replay->hashes);
    ARRAY_EACH (const Rerun, rerun, &replay->reruns) {
        if (rerun->world == NULL) continue;
        Buffer id = {0};
        char hash[HASH_TEXT_BYTES];
        json_string(&id, rerun->id->chars);
        format_world_hash(rerun->world, hash);
        printf("world %.*s ends at tick %" PRIu64 " with hash %s\n", (int)id.length, id.bytes,
               world_tick(rerun->world), hash);
        buffer_free(&id);
    }
}

static void replay_free(Replay *replay) {
    ARRAY_EACH (Rerun, rerun, &replay->reruns) {
        if (rerun->world) world_destroy(rerun->world);
        text_release(rerun->id);
    }
    ARRAY_FREE(&replay->reruns);
    names_free(&replay->rerun_by_id);
    buffer_free(&replay->line);
    buffer_free(&replay->image);
}

int replay_main(char *const *arguments) {
    const char *path = arguments[0];
    bool help = path && strcmp(path, "--help") == 0;
    if (help || path == NULL || arguments[1] != NULL) {
        fputs(
            "Usage: switchback replay FILE\n\nReruns a --record file, checks the hashes in it, and "
            "names the first tick that differs.\n",
            help ? stdout : stderr);
        return help ? EXIT_SUCCESS : EXIT_USAGE;
    }
    FILE *file = fopen(path, "rbe");
    if (file == NULL) {
        log_error("cannot read %s: %s", path, strerror(errno));
        return EXIT_FAILURE;
    }
    Replay replay = {0};
    bool matched = take_lines(&replay, file);
    if (matched) {
        print_summary(&replay);
    } else {
        log_error("%s:%" PRIu64 ": %s", path, replay.line_number, replay.error.message);
    }
    fclose(file);
    replay_free(&replay);
    return matched ? EXIT_SUCCESS : EXIT_FAILURE;
}
