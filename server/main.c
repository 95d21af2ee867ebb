#include "core/world.h"
#include "protocol/message.h"
#include "server/log.h"
#include "server/probe.h"
#include "server/server.h"
#include "server/store/check.h"
#include "server/store/replay.h"

enum { EXIT_USAGE = 2 };

/* For a container that has no other program to ask with. */
static int check_health(const Options *options) {
    Address address;
    RailError error;
    if (address_resolve(&address, options->listen, &error)) {
        address = address_from_here(&address);
        if (probe(&address, "/healthz", NULL, &error)) return EXIT_SUCCESS;
    }
    log_error("%s", error.message);
    return EXIT_FAILURE;
}

static int check_data(const Options *options) {
    return check_main(options->data);
}

typedef int (*Action)(const Options *options);

static Action action_named(const char *word) {
    if (strcmp(word, "health") == 0) return check_health;
    return strcmp(word, "check") == 0 ? check_data : server_run;
}

static int run(const Options *options, Action action) {
    if (options->help) {
        options_print_help(stdout);
        return EXIT_SUCCESS;
    }
    if (options->version) {
        printf("switchback %s (protocol %d, simulation %d)\n", SWITCHBACK_VERSION, PROTOCOL_VERSION,
               SIMULATION_VERSION);
        return EXIT_SUCCESS;
    }
    log_configure((LogLevel)options->log_level, (LogFormat)options->log_format);
    return action(options);
}

int main(int argc, char **argv) {
    memory_on_exhaustion(log_out_of_memory);
    if (argc > 1 && strcmp(argv[1], "replay") == 0) return replay_main(argv + 2);
    Action action = action_named(argc > 1 ? argv[1] : "");
    Options options;
    RailError error;
    int status = EXIT_USAGE;
    if (options_parse(&options, argv + (argc > 0) + (action != server_run), &error)) {
        status = run(&options, action);
    } else {
        fprintf(stderr, "switchback: %s\nTry switchback --help.\n", error.message);
    }
    options_free(&options);
    return status;
}
