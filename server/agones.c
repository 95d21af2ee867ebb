#include "server/agones.h"

#include "server/log.h"
#include "server/probe.h"

/* Agones expects a health report every 5 s by default. */
#define HEALTH_PERIOD (2 * SECOND)
/* The sidecar may start after the server. */
#define RETRY_PERIOD (250 * MILLISECOND)
enum { POLL_MILLISECONDS = 50 };

/* Logs only the first of a run of failures. */
static bool report(const Agones *agones, const char *path, bool *failing) {
    RailError error;
    bool heard = probe(&agones->sidecar, path, "{}", &error);
    if (!heard && !*failing) log_warn("cannot report to Agones: %s", error.message);
    *failing = !heard;
    return heard;
}

static void keep_reporting(void *argument) {
    Agones *agones = argument;
    bool told_ready = false, failing = false;
    for (Nanos health_at = 0, ready_at = 0; !agones->stop_wanted; uv_sleep(POLL_MILLISECONDS)) {
        Nanos now = steady_now();
        if (!told_ready && now >= ready_at && agones->relay->stage == STAGE_RUNNING) {
            told_ready = report(agones, "/ready", &failing);
            ready_at = now + RETRY_PERIOD;
            if (told_ready) log_info("told Agones that the server is ready");
        }
        if (now >= health_at && !relay_is_stuck(agones->relay, now)) {
            health_at = now + (report(agones, "/health", &failing) ? HEALTH_PERIOD : RETRY_PERIOD);
        }
    }
    report(agones, "/shutdown", &failing);
}

bool agones_start(Agones *agones, const Relay *relay, RailError *error) {
    const char *port = getenv("AGONES_SDK_HTTP_PORT");
    if (port == NULL || *port == '\0') return true;
    char text[32];
    snprintf(text, sizeof text, "127.0.0.1:%s", port);
    if (!address_resolve(&agones->sidecar, text, error)) {
        return rail_fail(error, RAIL_INVALID_PARAMS, "",
                         "AGONES_SDK_HTTP_PORT must be a port, not \"%s\"", port);
    }
    agones->relay = relay;
    if (uv_thread_create(&agones->thread, keep_reporting, agones) != 0) abort();
    agones->running = true;
    return true;
}

void agones_stop(Agones *agones) {
    if (!agones->running) return;
    agones->stop_wanted = true;
    uv_thread_join(&agones->thread);
}
