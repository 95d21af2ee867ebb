#include "clients/sbctl/command.h"

#include "clients/sbctl/connection/connection.h"
#include "clients/sbctl/report.h"

static const Option *find_in(const Option *options, const char *name, size_t length) {
    for (const Option *option = options; option && option->name; option++) {
        if (strlen(option->name) == length && memcmp(option->name, name, length) == 0) {
            return option;
        }
    }
    return NULL;
}

static const Option *find_option(const Command *command, const char *name, size_t length) {
    const Option *own = find_in(command->options, name, length);
    return own || !command->connects ? own : find_in(connection_options, name, length);
}

/* Takes "--name", "--name=value" or "--name value" at `*index`, and leaves it on the last word. */
static bool parse_option(Arguments *arguments, int count, char **words, int *index) {
    const char *word = words[*index], *command = arguments->command->name;
    size_t length = strcspn(word, "=");
    const Option *option =
        word[1] == '-' ? find_option(arguments->command, word + 2, length - 2) : NULL;
    if (option == NULL) {
        return report_failure("%s has no option %.*s; see \"sbctl %s --help\"", command,
                              (int)length, word, command);
    }
    const char *value = word[length] == '=' ? word + length + 1 : NULL;
    if (value && option->value == NULL) return report_failure("--%s takes no value", option->name);
    if (value == NULL && option->value) {
        if (++*index == count) return report_failure("--%s needs %s", option->name, option->value);
        value = words[*index];
    }
    ARRAY_PUSH(&arguments->settings, (Setting){option, value ? value : ""});
    return true;
}

bool arguments_parse(Arguments *arguments, const Command *command, int count, char **words) {
    *arguments = (Arguments){.command = command};
    bool options_ended = false;
    for (int i = 0; i < count; i++) {
        const char *word = words[i];
        if (options_ended || word[0] != '-' || word[1] == '\0') {
            ARRAY_PUSH(&arguments->operands, word);
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            arguments->wants_help = true;
            return true;
        } else if (!parse_option(arguments, count, words, &i)) {
            return false;
        }
    }
    uint32_t given = arguments->operands.count;
    if (given >= command->min_operands && given <= command->max_operands) return true;
    return report_failure("too %s arguments; see \"sbctl %s --help\"",
                          given < command->min_operands ? "few" : "many", command->name);
}

void arguments_free(Arguments *arguments) {
    ARRAY_FREE(&arguments->settings);
    ARRAY_FREE(&arguments->operands);
}

const char *arguments_given(const Arguments *arguments, const char *name) {
    const char *value = NULL;
    ARRAY_EACH (const Setting, setting, &arguments->settings) {
        if (strcmp(setting->option->name, name) == 0) value = setting->value;
    }
    return value;
}

const char *arguments_get(const Arguments *arguments, const char *name) {
    const char *value = arguments_given(arguments, name);
    if (value) return value;
    const Option *option = find_option(arguments->command, name, strlen(name));
    value = option && option->twin ? getenv(option->twin) : NULL;
    return value && *value ? value : NULL;
}

bool arguments_number(const Arguments *arguments, const char *name, double min, double max,
                      double *value) {
    const char *text = arguments_get(arguments, name);
    if (text == NULL) return true;
    char *end;
    double number = strtod(text, &end);
    if (end == text || *end != '\0' || !(number >= min && number <= max)) {
        return report_failure("--%s must be a number from %.15g to %.15g, not \"%s\"", name, min,
                              max, text);
    }
    *value = number;
    return true;
}

static void print_options(const Option *options, FILE *output) {
    for (const Option *option = options; option && option->name; option++) {
        char usage[64];
        snprintf(usage, sizeof usage, "--%s %s", option->name, option->value ? option->value : "");
        fprintf(output, "  %-22s %s", usage, option->help);
        if (option->twin) fprintf(output, " [%s]", option->twin);
        fputc('\n', output);
    }
}

void command_print_help(const Command *command, FILE *output) {
    fprintf(output, "Usage: sbctl %s [OPTION...] %s\n\n%s\n\n", command->name, command->operands,
            command->summary);
    if (command->details) fprintf(output, "%s\n\n", command->details);
    print_options(command->options, output);
    if (command->connects) print_options(connection_options, output);
}
