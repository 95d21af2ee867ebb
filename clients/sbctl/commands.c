#include "clients/sbctl/commands.h"

const Command *const all_commands[] = {
    &run_command,    &call_command,   &help_command,    &watch_command,
    &token_command,  &export_command, &restore_command, &move_command,
    &import_command, &mesh_command,   &bench_command,   NULL,
};

const Command *command_named(const char *name) {
    const Command *const *command = all_commands;
    while (*command && strcmp((*command)->name, name) != 0) command++;
    return *command;
}
