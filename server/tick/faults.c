#include "server/tick/faults.h"

#include "server/guard.h"
#include "server/log.h"
#include "server/tick/freeze.h"
#include "server/tick/journalling.h"

bool hosted_attempt(Worker *worker, HostedWorld *hosted, const char *what,
                    void (*work)(void *context), void *context) {
    journalling_secure(worker, hosted);
    uint64_t tick = world_tick(hosted->world);
    RailError fault;
    if (guard_run(work, context, &fault)) return true;

    log_error("world \"%s\" is set aside, since %s failed at tick %ju: %s", hosted->id->chars, what,
              (uintmax_t)tick, fault.message);
    journalling_note_fault(worker, hosted, tick);
    hosted_set_damage(worker, hosted, fault.message);
    hosted_abandon(hosted, world_create(worker->host->options->tick_rate, 0));
    hosted_reset_clock(worker, hosted, true, 1);
    return false;
}
