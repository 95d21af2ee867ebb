#include <errno.h>

#include "clients/sbctl/commands.h"
#include "clients/sbctl/report.h"
#include "protocol/suggest.h"

static void print_usage(FILE *output) {
    fputs("Usage: sbctl COMMAND [OPTION...] [ARGUMENT...]\n\n"
          "The command-line client of the Switchback railway server.\n\n",
          output);
    for (size_t i = 0; all_commands[i]; i++) {
        fprintf(output, "  %-9s %s\n", all_commands[i]->name, all_commands[i]->summary);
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

static void report_unknown(const char *word) {
    Suggestion suggestion = {.wrong = word};
    for (size_t i = 0; all_commands[i]; i++)
        suggestion_consider(&suggestion, all_commands[i]->name);
    if (word[0] == '-') {
        report("options go after the command: sbctl COMMAND %s ...", word);
    } else if (suggestion.best) {
        report("no command named \"%s\"; did you mean \"%s\"?", word, suggestion.best);
    } else {
        report("no command named \"%s\"; see \"sbctl --help\"", word);
    }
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
    const Command *command = command_named(words[0]);
    if (command) return run_command_line(command, count - 1, words + 1);
    report_unknown(words[0]);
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
