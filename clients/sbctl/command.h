/* A command of sbctl is described once. Parsing, the environment twins and --help come from that.
 */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "core/base/array.h"

enum { EXIT_USAGE = 2 };

typedef struct {
    const char *name;  /* without the dashes; NULL ends a list */
    const char *value; /* what --help calls its value, or NULL for a switch */
    const char *help;
    const char *twin; /* the environment variable that stands in for it, or NULL */
} Option;

typedef struct Command Command;

typedef struct {
    const Option *option;
    const char *value;
} Setting;

typedef struct {
    const Command *command;
    ARRAY(Setting) settings;
    ARRAY(const char *) operands;
    bool wants_help;
} Arguments;

struct Command {
    const char *name;
    const char *operands; /* for --help, such as "FILE..." */
    uint32_t min_operands, max_operands;
    const char *summary;
    const char *details;   /* more for --help, or NULL */
    const Option *options; /* or NULL */
    bool connects;         /* also takes `connection_options` */
    /* Returns the exit status, having reported any failure. */
    int (*run)(const Arguments *arguments);
};

/* `words` follow the command's name. A mistake is reported here. Free `arguments` either way. */
bool arguments_parse(Arguments *arguments, const Command *command, int count, char **words);
void arguments_free(Arguments *arguments);

/* The option's last value on the command line ("" for a switch), or NULL. */
const char *arguments_given(const Arguments *arguments, const char *name);
/* The same, or else the value of its environment twin. */
const char *arguments_get(const Arguments *arguments, const char *name);
/* Leaves `*value` alone if the option is absent. A mistake is reported here. */
bool arguments_number(const Arguments *arguments, const char *name, double min, double max,
                      double *value);

void command_print_help(const Command *command, FILE *output);
