/* The life of the process: it listens, loads, serves, drains and stops. */
#pragma once

#include "server/options.h"

/* The calling thread becomes the I/O thread. Returns the exit status. */
int server_run(const Options *options);
