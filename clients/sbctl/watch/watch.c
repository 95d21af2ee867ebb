#include <locale.h>
#include <math.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "clients/sbctl/clock.h"
#include "clients/sbctl/commands.h"
#include "clients/sbctl/connection/connection.h"
#include "clients/sbctl/report.h"
#include "clients/sbctl/watch/display.h"

#define SCREEN_SECONDS 0.25
#define PLAIN_SECONDS 1.0
enum { MAX_EVENTS_SHOWN = 100, DEFAULT_SCREEN_ROWS = 24, POLL_MS = 50 };

/* Each frame leaves the terminal as it found it, so there is nothing to restore on any exit. */
#define FRAME_START "\033[H\033[?7l" /* home; cut long lines */
#define LINE_END "\033[K\n"
#define FRAME_END "\033[J\033[?7h"

typedef struct {
    Connection *connection;
    Display display;
    bool on_screen;
    bool changed; /* since it was last drawn */
    bool partial; /* more parts of a delta are due */
    bool subscribed;
    Buffer frame;
} Watch;

static volatile sig_atomic_t interrupted;

static void interrupt(int signal_number) {
    (void)signal_number;
    interrupted = true;
}

static void draw_screen(Watch *watch) {
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    uint32_t rows = size.ws_row ? size.ws_row : DEFAULT_SCREEN_ROWS;
    /* Less the title, the heading, a gap and the cursor's line. Events get at least a third. */
    uint32_t room = rows > 4 ? rows - 4 : 0;
    Display *display = &watch->display;
    uint32_t trains = room - (display->events.count < room / 3 ? display->events.count : room / 3);
    if (trains > display->rows.count) trains = display->rows.count;
    buffer_append_text(&watch->frame, FRAME_START);
    display_draw(display, trains, LINE_END, &watch->frame);
    buffer_append_text(&watch->frame, LINE_END);
    uint32_t first =
        display->events.count > room - trains ? display->events.count - (room - trains) : 0;
    for (uint32_t i = first; i < display->events.count; i++) {
        buffer_printf(&watch->frame, "%s" LINE_END, display->events.items[i]);
    }
    buffer_append_text(&watch->frame, FRAME_END);
}

static bool draw(Watch *watch) {
    watch->frame.length = 0;
    if (watch->on_screen) {
        draw_screen(watch);
    } else if (watch->changed) {
        display_draw(&watch->display, UINT32_MAX, "\n", &watch->frame);
        buffer_append_text(&watch->frame, "\n");
    }
    watch->changed = false;
    fputs(json_text(&watch->frame), stdout);
    return fflush(stdout) == 0;
}

static void take_delta(Watch *watch, cJSON *delta) {
    watch->partial = cJSON_IsTrue(json_member(delta, "more"));
    watch->changed = true;
    display_apply(&watch->display, delta);
    if (!watch->on_screen) {
        for (uint32_t i = 0; i < watch->display.events.count; i++)
            puts(watch->display.events.items[i]);
        fflush(stdout);
    }
    display_trim_events(&watch->display, watch->on_screen ? MAX_EVENTS_SHOWN : 0);
}

/* False after reporting that the watch cannot go on. */
static bool take_message(Watch *watch) {
    cJSON *message = connection_receive_json(watch->connection, POLL_MS);
    if (message == NULL) {
        return connection_has_more(watch->connection) ||
               report_failure("%s", connection_fault(watch->connection));
    }
    const cJSON *error = json_member(message, "error");
    bool refused = error != NULL;
    if (refused) {
        watch->frame.length = 0;
        describe_refusal(&watch->frame, error);
        report("subscribe: %s", watch->frame.bytes);
    } else if (json_member(message, "result")) {
        watch->subscribed = watch->changed = true;
    } else if (strcmp(member_text(message, "method"), "delta") == 0) {
        take_delta(watch, cJSON_GetObjectItemCaseSensitive(message, "params"));
    }
    cJSON_Delete(message);
    return !refused;
}

static bool subscribe(Watch *watch) {
    cJSON *greeting = connection_call(watch->connection, "hello", NULL);
    if (greeting == NULL) return false;
    watch->display.tick = member_number(greeting, "tick");
    watch->display.tick_rate = fmax(1, member_number(greeting, "tick_rate"));
    cJSON_Delete(greeting);
    char params[64];
    snprintf(params, sizeof params, "{\"every\":%.0f}",
             ceil(watch->display.tick_rate * SCREEN_SECONDS));
    connection_send_request(watch->connection, "subscribe", params);
    return true;
}

static bool follow(Watch *watch, bool once) {
    for (double next_frame = 0; !interrupted;) {
        if (!take_message(watch)) return false;
        if (!watch->subscribed || watch->partial || monotonic_seconds() < next_frame) continue;
        if (!draw(watch) || once) break;
        next_frame = monotonic_seconds() + (watch->on_screen ? SCREEN_SECONDS : PLAIN_SECONDS);
    }
    return true;
}

static int watch_world(const Arguments *arguments) {
    Endpoint endpoint = endpoint_from_arguments(arguments);
    bool once = arguments_get(arguments, "once") != NULL;
    const char *terminal = getenv("TERM");
    bool dumb = terminal && strcmp(terminal, "dumb") == 0;
    Watch watch = {.connection = connection_open(&endpoint),
                   .on_screen = !once && !dumb && isatty(STDOUT_FILENO)};
    bool watched = watch.connection && subscribe(&watch);
    setlocale(LC_CTYPE, "C.UTF-8"); /* for the widths of characters */
    signal(SIGINT, interrupt);
    signal(SIGTERM, interrupt);
    watched = watched && follow(&watch, once);
    connection_close(watch.connection);
    display_free(&watch.display);
    buffer_free(&watch.frame);
    return watched ? EXIT_SUCCESS : EXIT_FAILURE;
}

static const Option options[] = {
    {"once", NULL, "print the table and exit", NULL},
    {0},
};

const Command watch_command = {
    .name = "watch",
    .operands = "",
    .summary = "Show a live table of trains and events.",
    .details = "Into a file or a pipe it prints each event, and the table once a second while "
               "anything changes.",
    .options = options,
    .connects = true,
    .run = watch_world,
};
