#include "server/options.h"

#include <ctype.h>
#include <stddef.h>
#include <strings.h>

#include "core/base/limits.h"
#include "protocol/suggest.h"
#include "server/limits.h"
#include "server/log.h"
#include "server/net/origin.h"

typedef enum { FLAG_SWITCH, FLAG_TEXT, FLAG_NUMBER, FLAG_CHOICE, FLAG_ORIGINS } FlagKind;

typedef struct {
    const char *name, *value_name;
    FlagKind kind;
    size_t offset; /* of its field in Options */
    const char *summary;
    const char *fallback;
    const char *rival; /* a flag that cannot be given with this one */
    uint32_t min, max;
    const char *const *choices;
} Flag;

#define FIELD(flag_kind, field) .kind = (flag_kind), .offset = offsetof(Options, field)

static const Flag flags[] = {
    {"listen", "HOST:PORT", FIELD(FLAG_TEXT, listen), .fallback = "127.0.0.1:7878",
     .summary = "where to listen; port 0 picks a free one"},
    {"data", "DIR", FIELD(FLAG_TEXT, data), .fallback = "switchback-data", .rival = "memory",
     .summary = "where worlds are stored"},
    {"memory", FIELD(FLAG_SWITCH, memory), .rival = "data", .summary = "store nothing"},
    {"paused", FIELD(FLAG_SWITCH, paused), .summary = "worlds start paused; only step moves time"},
    {"tick-rate", "N", FIELD(FLAG_NUMBER, tick_rate), .fallback = "20", .min = 1,
     .max = MAX_TICK_RATE, .summary = "ticks per simulated second in new worlds"},
    {"threads", "N", FIELD(FLAG_NUMBER, threads), .min = 1, .max = MAX_TICK_THREADS,
     .summary = "threads that tick worlds (one for each core)"},
    {"load", "FILE", FIELD(FLAG_TEXT, load), .rival = "demo",
     .summary = "run a script if the default world is empty"},
    {"demo", FIELD(FLAG_SWITCH, demo), .rival = "load",
     .summary = "run the demo if the default world is empty"},
    {"record", "FILE", FIELD(FLAG_TEXT, record),
     .summary = "log every command, for switchback replay"},
    {"secret-file", "FILE", FIELD(FLAG_TEXT, secret_file), .summary = "the key that signs tokens"},
    {"tls-cert", "FILE", FIELD(FLAG_TEXT, tls_cert),
     .summary = "serve TLS with this chain; SIGHUP reloads it"},
    {"tls-key", "FILE", FIELD(FLAG_TEXT, tls_key), .summary = "the certificate's private key"},
    {"allow-origin", "ORIGIN", FIELD(FLAG_ORIGINS, allowed_origins),
     .summary = "a web page that may connect; repeat for more"},
    {"max-connections", "N", FIELD(FLAG_NUMBER, max_connections), .fallback = "4096", .min = 1,
     .max = 1000000, .summary = "connections at once"},
    {"max-worlds", "N", FIELD(FLAG_NUMBER, max_worlds), .fallback = "1000", .min = 1, .max = 100000,
     .summary = "worlds, the default one included"},
    {"player-rate", "N", FIELD(FLAG_NUMBER, player_rate), .fallback = "100000", .max = 1000000000,
     .summary = "requests a minute from one player"},
    {"player-connections", "N", FIELD(FLAG_NUMBER, player_connections), .fallback = "1024",
     .max = 1000000, .summary = "connections of one player"},
    {"player-tracks", "N", FIELD(FLAG_NUMBER, player_tracks), .fallback = "100000",
     .max = MAX_TRACKS, .summary = "tracks of one owner in a world"},
    {"player-track-km", "N", FIELD(FLAG_NUMBER, player_track_km), .fallback = "0",
     .max = 1000000000, .summary = "kilometres of track of one owner in a world"},
    {"player-stops", "N", FIELD(FLAG_NUMBER, player_stops), .fallback = "20000", .max = MAX_STOPS,
     .summary = "stops of one owner in a world"},
    {"player-signals", "N", FIELD(FLAG_NUMBER, player_signals), .fallback = "20000",
     .max = MAX_SIGNALS, .summary = "signals of one owner in a world"},
    {"player-trains", "N", FIELD(FLAG_NUMBER, player_trains), .fallback = "10000",
     .max = MAX_TRAINS, .summary = "trains of one owner in a world"},
    {"player-memory", "MIB", FIELD(FLAG_NUMBER, player_memory), .fallback = "96", .max = 1000000,
     .summary = "memory for the things of one owner in a world"},
    {"handshake-timeout", "SECONDS", FIELD(FLAG_NUMBER, handshake_seconds), .fallback = "10",
     .min = 1, .max = 3600, .summary = "time for TLS, an HTTP head and a token"},
    {"stall-timeout", "SECONDS", FIELD(FLAG_NUMBER, stall_seconds), .fallback = "60", .min = 1,
     .max = 3600, .summary = "time that a client may take no output"},
    {"drain", "SECONDS", FIELD(FLAG_NUMBER, drain_seconds), .fallback = "0", .max = 3600,
     .summary = "time to keep serving after SIGTERM"},
    {"log-level", "LEVEL", FIELD(FLAG_CHOICE, log_level), .fallback = "info",
     .choices = log_level_names, .summary = "error, warn, info or debug"},
    {"log-format", "FORMAT", FIELD(FLAG_CHOICE, log_format), .fallback = "text",
     .choices = log_format_names, .summary = "text or json"},
};

enum { NAME_BYTES = 64 };

/* The flags that one source, the command line or the environment, has set. */
typedef struct {
    bool set[COUNT_OF(flags)];
} Given;

#define refuse(error, ...) rail_fail(error, RAIL_INVALID_PARAMS, "", __VA_ARGS__)

static const Flag *find_flag(const char *name, size_t length) {
    for (const Flag *flag = flags; flag < flags + COUNT_OF(flags); flag++) {
        if (strlen(flag->name) == length && memcmp(flag->name, name, length) == 0) return flag;
    }
    return NULL;
}

static bool has_rival_in(const Flag *flag, const Given *given) {
    return flag->rival != NULL && given->set[find_flag(flag->rival, strlen(flag->rival)) - flags];
}

/* Values. `source` is the flag or variable as the user wrote it. */

static bool read_switch(bool *on, const char *source, const char *text, RailError *error) {
    static const char *const words[] = {"0", "1", "false", "true", "no", "yes", "off", "on"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strcasecmp(text, words[i]) != 0) continue;
        *on = i % 2 == 1;
        return true;
    }
    return refuse(error, "%s must be true or false, not \"%s\"", source, text);
}

static bool read_number(uint32_t *number, const Flag *flag, const char *source, const char *text,
                        RailError *error) {
    char *end = NULL;
    unsigned long long value = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end != '\0' || value < flag->min || value > flag->max) {
        return refuse(error, "%s must be a whole number from %u to %u, not \"%s\"", source,
                      flag->min, flag->max, text);
    }
    *number = (uint32_t)value;
    return true;
}

static bool read_choice(uint32_t *choice, const Flag *flag, const char *source, const char *text,
                        RailError *error) {
    for (*choice = 0; flag->choices[*choice] != NULL; ++*choice) {
        if (strcasecmp(text, flag->choices[*choice]) == 0) return true;
    }
    return refuse(error, "%s must be %s, not \"%s\"", source, flag->summary, text);
}

static bool read_origins(TextList *origins, const char *source, const char *text,
                         RailError *error) {
    static const char separators[] = ", ";
    while (*(text += strspn(text, separators)) != '\0') {
        size_t length = strcspn(text, separators);
        char *origin = origin_normalize(text, length);
        if (origin == NULL) {
            return refuse(error,
                          "%s must be like https://game.example:8443, with no path, not "
                          "\"%.*s\"",
                          source, (int)length, text);
        }
        ARRAY_PUSH(origins, origin);
        text += length;
    }
    return true;
}

static bool read_value(Options *options, const Flag *flag, const char *source, const char *text,
                       RailError *error) {
    void *field = (char *)options + flag->offset;
    switch (flag->kind) {
    case FLAG_SWITCH: return read_switch(field, source, text, error);
    case FLAG_NUMBER: return read_number(field, flag, source, text, error);
    case FLAG_CHOICE: return read_choice(field, flag, source, text, error);
    case FLAG_ORIGINS: return read_origins(field, source, text, error);
    case FLAG_TEXT: *(const char **)field = text; break;
    }
    return true;
}

static bool set_flag(Options *options, Given *given, const Flag *flag, const char *source,
                     const char *text, RailError *error) {
    if (!read_value(options, flag, source, text, error)) return false;
    bool turned_off = flag->kind == FLAG_SWITCH && !*((bool *)((char *)options + flag->offset));
    if (!turned_off && has_rival_in(flag, given)) {
        return refuse(error, "%s cannot be used with --%s", source, flag->rival);
    }
    given->set[flag - flags] = !turned_off;
    return true;
}

/* Sources */

/* `length` stops short of any "=VALUE", which may be a secret. */
static bool refuse_unknown(const char *word, size_t length, RailError *error) {
    char name[NAME_BYTES];
    snprintf(name, sizeof name, "%.*s", (int)length, word);
    Suggestion suggestion = {.wrong = name + strspn(name, "-")};
    for (size_t i = 0; i < COUNT_OF(flags); i++) suggestion_consider(&suggestion, flags[i].name);
    if (suggestion.best == NULL) return refuse(error, "unknown argument \"%s\"", name);
    return refuse(error, "unknown argument \"%s\" (did you mean --%s?)", name, suggestion.best);
}

static bool read_arguments(Options *options, char *const *arguments, Given *given, Given *named,
                           RailError *error) {
    for (const char *word; (word = *arguments++) != NULL;) {
        options->help = strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
        options->version = strcmp(word, "--version") == 0;
        if (options->help || options->version) return true;

        size_t length = strcspn(word, "=");
        const Flag *flag = strncmp(word, "--", 2) == 0 ? find_flag(word + 2, length - 2) : NULL;
        if (flag == NULL) return refuse_unknown(word, length, error);
        const char *text = "true";
        if (word[length] == '=') {
            text = word + length + 1;
        } else if (flag->kind != FLAG_SWITCH) {
            text = *arguments != NULL && strncmp(*arguments, "--", 2) != 0 ? *arguments++ : "";
        }
        char source[NAME_BYTES];
        snprintf(source, sizeof source, "--%s", flag->name);
        if (*text == '\0') return refuse(error, "%s needs a value", source);
        if (!set_flag(options, given, flag, source, text, error)) return false;
        named->set[flag - flags] = true;
    }
    return true;
}

static void name_twin(const Flag *flag, char twin[NAME_BYTES]) {
    snprintf(twin, NAME_BYTES, "SWITCHBACK_%s", flag->name);
    for (char *c = twin; *c != '\0'; c++) *c = (char)(*c == '-' ? '_' : toupper(*c));
}

static bool read_environment(Options *options, const Given *given, const Given *named,
                             RailError *error) {
    Given twins = {0};
    for (const Flag *flag = flags; flag < flags + COUNT_OF(flags); flag++) {
        if (named->set[flag - flags] || has_rival_in(flag, given)) continue;
        char twin[NAME_BYTES];
        name_twin(flag, twin);
        const char *text = getenv(twin);
        if (text == NULL || *text == '\0') continue;
        if (!set_flag(options, &twins, flag, twin, text, error)) return false;
    }
    return true;
}

bool options_parse(Options *options, char *const *arguments, RailError *error) {
    *options = (Options){0};
    for (const Flag *flag = flags; flag < flags + COUNT_OF(flags); flag++) {
        if (flag->fallback != NULL) read_value(options, flag, flag->name, flag->fallback, error);
    }
    Given given = {0}, named = {0}; /* `named` also has the switches that were turned off */
    if (!read_arguments(options, arguments, &given, &named, error)) return false;
    if (options->help || options->version) return true;
    if (!read_environment(options, &given, &named, error)) return false;
    if ((options->tls_cert == NULL) != (options->tls_key == NULL)) {
        return refuse(error, "--tls-cert and --tls-key must be given together");
    }
    if (options->memory) options->data = NULL;
    return true;
}

void options_free(Options *options) {
    ARRAY_EACH (char *, origin, &options->allowed_origins) free(*origin);
    ARRAY_FREE(&options->allowed_origins);
}

static void print_flag(FILE *out, const Flag *flag) {
    char usage[NAME_BYTES];
    snprintf(usage, sizeof usage, "--%s %s", flag->name, flag->value_name ? flag->value_name : "");
    fprintf(out, "  %-28s %s", usage, flag->summary);
    if (flag->fallback != NULL) fprintf(out, " (%s)", flag->fallback);
    fputc('\n', out);
}

void options_print_help(FILE *out) {
    fputs("Switchback is a railway simulation server for multiplayer games.\n\n"
          "Usage:\n"
          "  switchback [FLAGS]           serve\n"
          "  switchback health [FLAGS]    exit 0 if the server at --listen answers /healthz\n"
          "  switchback check [FLAGS]     say which worlds in --data are sound, changing nothing\n"
          "  switchback replay FILE       rerun a --record file, and check its hashes\n\n"
          "Flags, with their defaults:\n",
          out);
    for (const Flag *flag = flags; flag < flags + COUNT_OF(flags); flag++) print_flag(out, flag);
    fputs("  --help, --version\n\n"
          "Every flag has an environment twin: --tick-rate is SWITCHBACK_TICK_RATE.\n"
          "The --player limits do not bind admins, and 0 lifts one.\n",
          out);
}
