#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <sys/stat.h>

#include "clients/sbctl/commands.h"
#include "clients/sbctl/connection/connection.h"
#include "clients/sbctl/files.h"
#include "clients/sbctl/import/import.h"
#include "clients/sbctl/import/progress.h"
#include "clients/sbctl/json.h"
#include "clients/sbctl/report.h"
#include "core/base/limits.h"
#include "protocol/message.h"

/* The rest of a request is its envelope. */
enum { MAX_TRANSACTION_BYTES = MAX_REQUEST_BYTES - 256 };

#define MAX_PIPED_BYTES (UINT64_C(16) << 30)

typedef ARRAY(Input) Inputs;

/* A pipe can be read only once, so it is copied to a temporary file. */
static bool spool(FILE *pipe, Input *input, bool is_map) {
    static char block[SOURCE_BLOCK_BYTES];
    input->held = tmpfile();
    if (input->held == NULL) return report_failure("no temporary file: %s", strerror(errno));
    uint64_t total = 0;
    for (size_t got = sizeof block; got == sizeof block; total += got) {
        got = fread(block, 1, sizeof block, pipe);
        if (ferror(pipe) || fwrite(block, 1, got, input->held) != got || fflush(input->held) != 0) {
            return report_failure("cannot read %s: %s", input->name, strerror(errno));
        }
        if (total > (is_map ? MAX_PIPED_BYTES : MAX_TRANSACTION_BYTES)) {
            return report_failure("%s is too large for a pipe: name a file", input->name);
        }
        /* The first block is enough to refuse, and the rest may have no end. */
        const char *problem;
        if (is_map && total == 0 && block[0] != 0x1f && !format_of(block, got, &problem)) break;
    }
    return true;
}

static bool open_input(const char *path, bool is_map, Input *input) {
    *input = (Input){.name = file_label(path), .path = path};
    if (strcmp(path, "-") == 0) return spool(stdin, input, is_map);
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode)) return true;
    FILE *pipe = fopen(path, "rb");
    if (pipe == NULL) return report_failure("cannot read %s: %s", path, strerror(errno));
    bool copied = spool(pipe, input, is_map);
    fclose(pipe);
    return copied;
}

static bool parse_origin(const char *text, ImportOptions *options) {
    char *comma, *end = NULL;
    options->has_origin = true;
    options->origin_lat = strtod(text, &comma);
    if (comma != text && *comma == ',') options->origin_lon = strtod(comma + 1, &end);
    bool valid = end != NULL && end != comma + 1 && *end == '\0' &&
                 fabs(options->origin_lat) <= 90 && fabs(options->origin_lon) <= 180;
    return valid || report_failure("--origin needs LAT,LON in degrees, such as 50.94,6.96");
}

static bool check_prefix(const char *prefix) {
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-_:/";
    size_t length = strlen(prefix);
    return (length <= MAX_PREFIX_BYTES && strspn(prefix, allowed) == length) ||
           report_failure("--prefix takes up to %d letters, digits and . - _ : /",
                          MAX_PREFIX_BYTES);
}

/* An import prints its script unless the command line itself says --connect. */
static bool check_destination(const Arguments *arguments) {
    if (arguments_given(arguments, "connect")) return true;
    for (const Option *option = connection_options; option->name; option++) {
        if (arguments_given(arguments, option->name) == NULL) continue;
        return report_failure("--%s needs --connect; without that, import prints a script",
                              option->name);
    }
    return true;
}

static void report_summary(const Layout *layout) {
    uint32_t turnouts = 0, ends = 0;
    ARRAY_EACH (const Junction, junction, &layout->network.junctions) {
        if (junction->thing.id == NULL) continue;
        turnouts += junction_is_turnout(junction);
        ends += junction->sides[0].count == 0 || junction->sides[1].count == 0;
    }
    if (layout->remark.length > 0) report("%s", layout->remark.bytes);
    report("made %.3f km; tracks: %u, turnouts: %u, dead ends: %u, stops: %u, stations: %u",
           layout->length / 1000, layout->track_count, turnouts, ends, layout->stop_count,
           layout->stations.count);
}

static void report_tally(const char *heading, const Tally *tally) {
    ARRAY_EACH (const TallyRow, row, tally) {
        report("%s: %s: %" PRIu64, heading, row->name, row->count);
    }
}

static bool print_script(const Layout *layout) {
    if (layout->remark.length > 0) printf("# %s\n", layout->remark.bytes);
    fwrite(layout->script.bytes, 1, layout->script.length, stdout);
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           report_failure("cannot write the script: %s", strerror(errno));
}

static bool send_transaction(const Layout *layout, Connection *connection) {
    uint32_t commands = layout->track_count + layout->stop_count;
    if (layout->script.length > MAX_TRANSACTION_BYTES || commands > MAX_COMMANDS) {
        return report_failure(
            "nothing was sent: the import is %u commands in %.1f MiB, and one transaction holds "
            "%d commands in %d MiB. Leave out --connect to save the script, then play it with "
            "\"sbctl run\", which is not all or nothing",
            commands, (double)layout->script.length / (1 << 20), MAX_COMMANDS,
            MAX_REQUEST_BYTES >> 20);
    }
    Buffer params = {0};
    buffer_printf(&params, "{\"commands\":[%.*s]}", (int)layout->script.length - 1,
                  layout->script.bytes);
    for (char *end = params.bytes; (end = strchr(end, '\n')) != NULL;) *end = ',';
    cJSON *reply = connection_request(connection, "transaction", params.bytes);
    const cJSON *error = json_member(reply, "error");
    bool sent = reply != NULL && error == NULL;
    if (reply == NULL) {
        report("no reply, so the world has all of the import or none: %s",
               connection_fault(connection));
    } else if (error != NULL) {
        params.length = 0;
        describe_refusal(&params, error);
        report("the server refused the import, and nothing was laid: %s", params.bytes);
    }
    cJSON_Delete(reply);
    buffer_free(&params);
    return sent;
}

static bool deliver(const Arguments *arguments, const Layout *layout) {
    if (arguments_given(arguments, "connect") == NULL) return print_script(layout);
    Endpoint endpoint = endpoint_from_arguments(arguments);
    Connection *connection = connection_open(&endpoint);
    if (connection == NULL) return false;
    bool sent = send_transaction(layout, connection);
    connection_close(connection);
    return sent;
}

static bool import_and_deliver(const Arguments *arguments, const Inputs *inputs,
                               ImportOptions options, const char *prefix) {
    Layout layout;
    Fault fault = {0};
    layout_init(&layout, prefix);
    progress_start();
    bool done = import_any(&(Import){inputs->items, inputs->count, options, &layout, &fault}) &&
                deliver(arguments, &layout);
    if (done) report_summary(&layout);
    if (done || fault.failed) {
        report_tally("left out", &layout.left_out);
        report_tally("check", &layout.warnings);
    }
    if (fault.failed) {
        report_at(fault.file[0] ? fault.file : "sbctl", fault.line, "%s", fault.message);
    }
    layout_free(&layout);
    return done;
}

static int run(const Arguments *arguments) {
    ImportOptions options = {.kinds = arguments_get(arguments, "kinds")};
    const char *origin = arguments_get(arguments, "origin");
    const char *prefix = arguments_get(arguments, "prefix");
    const char *tileset_path = arguments_get(arguments, "tileset");
    if (!arguments_number(arguments, "tile-size", MIN_TRACK_LENGTH, MAX_TRACK_LENGTH,
                          &options.tile_size) ||
        (origin != NULL && !parse_origin(origin, &options)) ||
        (prefix != NULL && !check_prefix(prefix)) || !check_destination(arguments)) {
        return EXIT_USAGE;
    }
    Inputs inputs = {0};
    Input tileset = {0};
    if (tileset_path != NULL) options.tileset = &tileset;
    bool done = tileset_path == NULL || open_input(tileset_path, false, &tileset);
    for (uint32_t i = 0; done && i < arguments->operands.count; i++) {
        ARRAY_PUSH(&inputs, (Input){0});
        done = open_input(arguments->operands.items[i], true, &ARRAY_LAST(&inputs));
    }
    done = done && import_and_deliver(arguments, &inputs, options, prefix ? prefix : "");
    ARRAY_EACH (Input, input, &inputs) input_close(input);
    input_close(&tileset);
    ARRAY_FREE(&inputs);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}

static const Option import_options[] = {
    {"kinds", "LIST", "OpenStreetMap: railway values to take, such as rail,tram (default rail)",
     NULL},
    {"origin", "LAT,LON", "OpenStreetMap: the place at x = y = 0 (default: the railway's middle)",
     NULL},
    {"tileset", "FILE", "Tiled: the paths of each tile, as JSON keyed by tile id", NULL},
    {"tile-size", "METRES", "Tiled: a cell's side (default: the map's tile_size property, or 10)",
     NULL},
    {"prefix", "TEXT", "starts every id, to keep several imports apart in one world", NULL},
    {0},
};

const Command import_command = {
    .name = "import",
    .operands = "FILE...",
    .min_operands = 1,
    .max_operands = UINT32_MAX,
    .summary = "Make track from OpenStreetMap data, Tiled maps or MSTS world files.",
    .details = "Prints a script, or with --connect lays it as one transaction. The format is told\n"
               "from the content: OpenStreetMap XML, PBF, Overpass JSON or GeoJSON; Tiled TMX or\n"
               "JSON; MSTS and Open Rails .w text. Any may be gzipped, and - is standard input.\n"
               "Only --connect itself makes it connect: that option's default and variable do not.",
    .options = import_options,
    .connects = true,
    .run = run,
};
