/* The commands of sbctl. Each is defined beside its code. */
#pragma once

#include "clients/sbctl/command.h"

extern const Command run_command;
extern const Command call_command;
extern const Command help_command;
extern const Command watch_command;
extern const Command token_command;
extern const Command export_command;
extern const Command restore_command;
extern const Command move_command;
extern const Command import_command;
extern const Command mesh_command;
extern const Command bench_command;

/* In the order of --help, and then NULL. */
extern const Command *const all_commands[];
/* NULL if there is none such. */
const Command *command_named(const char *name);
