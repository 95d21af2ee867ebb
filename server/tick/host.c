#include "server/tick/host.h"

#include "server/log.h"
#include "server/tick/loader.h"

#define ROUND_TIME (2 * MILLISECOND)
#define SHORTEST_TURN (200 * MICROSECOND)
#define LONGEST_TURN (10 * MILLISECOND)

/* Turns */

/* When one world's ticks are long, the others' turns grow too, so that they keep their share. */
void host_begin_turn(Host *host, uint32_t contenders) {
    Nanos share = later(ROUND_TIME / (contenders > 0 ? contenders : 1), SHORTEST_TURN);
    Nanos overrun = sooner(later(host->longest_overrun, host->last_overrun), LONGEST_TURN);
    host->turn_ends = host_look_at_clock(host) + later(share, overrun);
}

bool host_turn_is_over(Host *host) {
    Nanos overrun = host_look_at_clock(host) - host->turn_ends;
    host->longest_overrun = later(host->longest_overrun, overrun);
    return overrun >= 0;
}

/* Rounds */

/* Returns when there will next be something to do. */
static Nanos run_round(Host *host, Mailbag *bag) {
    host->last_overrun = host->longest_overrun;
    host->longest_overrun = 0;
    Nanos started = host_look_at_clock(host);
    ARRAY_EACH (Mail, mail, bag) peers_take_mail(host, mail);
    bag->count = 0;

    Nanos wake = peers_serve(host);
    keeper_flush(host);
    if (!host->stopping) wake = sooner(wake, worlds_run(host));
    keeper_flush(host);
    host->metrics.busy_time += host_look_at_clock(host) - started;
    return wake;
}

/* Whatever was posted before the request to stop is still answered. */
static bool serve(Host *host, RailError *error) {
    Mailbag bag = {0};
    bool sound = true;
    Nanos now = host_look_at_clock(host);
    ARRAY_EACH (HostedWorld *, hosted, &host->worlds.all) clock_restart(&(*hosted)->clock, now);
    for (Nanos wake = 0; !host->stopping || host->peers.waiting_count > 0;) {
        host->stopping = host->relay->stop_wanted || !sound;
        relay_wait(host->relay, &bag, host->stopping ? 0 : wake);
        sound = sound && keeper_check(host, error);
        host->stopping |= !sound;
        wake = run_round(host, &bag);
    }
    ARRAY_FREE(&bag);
    keeper_stop(host);
    return sound;
}

/* Starting and stopping */

static bool start(Host *host, RailError *error) {
    const Options *options = host->options;
    host->players.requests_a_minute = options->player_rate;
    if (!keeper_open(host, error)) return false;
    host_look_at_clock(host);
    if (worlds_find(&host->worlds, DEFAULT_WORLD) == NULL) {
        worlds_add(host, DEFAULT_WORLD, world_create(options->tick_rate, 0), options->paused);
    }
    return load_first_script(host, error) && keeper_start(host, error) &&
           gate_settle_secret(host->gate, options->data, error);
}

void host_run(void *argument) {
    Host *host = argument;
    host->batch = relay_new_batch(host->relay);
    peers_init(&host->peers);

    RailError error;
    bool sound = start(host, &error), interrupted = !sound && host->relay->stop_wanted;
    if (sound) {
        relay_set_stage(host->relay, STAGE_RUNNING);
        sound = serve(host, &error);
    }
    if (!sound && !interrupted) log_error("%s", error.message);

    keeper_close(&host->keeper);
    peers_free(host);
    worlds_free(&host->worlds);
    players_free(&host->players);
    outcome_free(&host->outcome);
    batch_destroy(host->batch);
    relay_set_stage(host->relay, sound || interrupted ? STAGE_STOPPED : STAGE_FAILED);
}
