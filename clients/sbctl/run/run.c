#include "clients/sbctl/commands.h"
#include "clients/sbctl/files.h"
#include "clients/sbctl/report.h"
#include "clients/sbctl/run/player.h"

#define MAX_SCRIPT_BYTES ((size_t)1 << 30)

static bool read_steps(const char *path, Buffer *text, Steps *steps) {
    if (!file_read(path, MAX_SCRIPT_BYTES, text)) return false;
    uint32_t line;
    RailError error;
    if (steps_parse(text, steps, &line, &error)) return true;
    report_at(file_label(path), line, "%s", error.message);
    return false;
}

static int run(const Arguments *arguments) {
    const char *path = arguments->operands.count > 0 ? arguments->operands.items[0] : "-";
    Endpoint endpoint = endpoint_from_arguments(arguments);
    bool print = arguments_get(arguments, "print") != NULL;
    Buffer text = {0};
    Steps steps = {0};
    Connection *connection = read_steps(path, &text, &steps) ? connection_open(&endpoint) : NULL;
    bool played = connection && play_steps(connection, file_label(path), &steps, print);
    connection_close(connection);
    steps_free(&steps);
    buffer_free(&text);
    return played ? EXIT_SUCCESS : EXIT_FAILURE;
}

static const Option options[] = {
    {"print", NULL, "print each result and awaited event as a line of JSON", NULL},
    {0},
};

const Command run_command = {
    .name = "run",
    .operands = "[SCRIPT]",
    .max_operands = 1,
    .summary = "Play a script, from a file or standard input.",
    .details = "Each line is one of:\n"
               "  {\"method\": M, \"params\": {...}}\n"
               "  {\"method\": M, \"params\": {...}, \"expect\": {...}, \"tolerance\": 0.001}\n"
               "  {\"method\": M, \"params\": {...}, \"expect_error\": \"not_found\"}\n"
               "  {\"wait\": {\"type\": \"arrived\", \"train\": \"t1\"}, \"within\": 3600}\n"
               "  # a comment\n"
               "The first failure is printed as FILE:LINE: cause, and no later line is applied.",
    .options = options,
    .connects = true,
    .run = run,
};
