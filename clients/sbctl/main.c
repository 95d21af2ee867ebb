#include <errno.h>

#include "clients/sbctl/commands.h"
#include "clients/sbctl/report.h"

static const Command *const commands[] = {
    &run_command,    &call_command,   &help_command,    &watch_command,
    &token_command,  &export_command, &restore_command, &move_command,
    &import_command, &mesh_command,   &bench_command,
};

static void print_usage(FILE *output) {
    fputs("Usage: sbctl COMMAND [OPTION...] [ARGUMENT...]\n\n"
          "The command-line client of the Switchback railway server.\n\n",
          output);
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        fprintf(output, "  %-9s %s\n", commands[i]->name, commands[i]->summary);
    }
    fputs("\n\"sbctl COMMAND --help\" lists a command's options.\n", output);
}

static int run_command_line(const Command *command, int count, char **words) {
    Arguments arguments;
    int status = EXIT_SUCCESS;
    if (!arguments_parse(&arguments, command, count, words)) {
        status = EXIT_USAGE;
    } else if (arguments.wants_help) {
        command_print_help(command, stdout);
    } else {
        status = command->run(&arguments);
    }
    arguments_free(&arguments);
    return status;
}

static int dispatch(int count, char **words) {
    if (count == 0) {
        print_usage(stderr);
        return EXIT_USAGE;
    }
    if (strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0) {
        print_usage(stdout);
        return EXIT_SUCCESS;
    }
    if (strcmp(words[0], "--version") == 0) {
        puts("sbctl " SWITCHBACK_VERSION);
        return EXIT_SUCCESS;
    }
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(words[0], commands[i]->name) == 0) {
            return run_command_line(commands[i], count - 1, words + 1);
        }
    }
    report("no command named \"%s\"; see \"sbctl --help\"", words[0]);
    return EXIT_USAGE;
}

int main(int argc, char **argv) {
    int status = dispatch(argc - 1, argv + 1);
    if (status == EXIT_SUCCESS && (fflush(stdout) != 0 || ferror(stdout))) {
        report("cannot write the output: %s", strerror(errno));
        return EXIT_FAILURE;
    }
    return status;
}
