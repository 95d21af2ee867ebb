/* The record of an edit. service.h declares the functions that replay one. */
#pragma once

#include "protocol/command.h"

void journal_write(Buffer *out, const Request *request, const Command *command);
