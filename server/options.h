/* The server's flags and their environment twins. */
#pragma once

#include <stdio.h>

#include "core/base/array.h"
#include "core/base/error.h"

typedef ARRAY(char *) TextList;

/* Texts point into argv or the environment, and are NULL when not given. */
typedef struct {
    const char *listen;
    const char *data; /* NULL with --memory */
    bool memory, paused, demo;
    uint32_t tick_rate;
    uint32_t threads; /* 0 for one to each core */
    const char *load, *record;

    const char *secret_file, *tls_cert, *tls_key;
    TextList allowed_origins; /* owned */

    uint32_t max_connections, max_worlds;
    uint32_t handshake_seconds, stall_seconds, drain_seconds;
    /* For each player; 0 means no limit. */
    uint32_t player_rate, player_connections, player_tracks, player_track_km, player_stops,
        player_signals, player_trains, player_memory;

    uint32_t log_level, log_format; /* a LogLevel and a LogFormat */
    bool help, version;
} Options;

/* A flag wins over its twin. `arguments` leaves out the program's name and ends with NULL. Call
 * options_free whatever the outcome. */
bool options_parse(Options *options, char *const *arguments, RailError *error);
void options_free(Options *options);
void options_print_help(FILE *out);
