/* The commands that main.c lists. Each is defined beside its code. */
#pragma once

#include "clients/sbctl/command.h"

extern const Command call_command;
