#include "server/tick/freeze.h"

#include "server/store/handover.h"

bool host_can_write(const Host *host, RailError *error) {
    bool failing = host->relay->storage_failing;
    if (failing) store_describe_outage(error);
    return !failing;
}

bool host_allows_removal(const Host *host, const Handover *handover, RailError *error) {
    return host_can_write(host, error) &&
           (handover->state == HANDOVER_GONE || handover_require_here(handover, error));
}

bool fail_set_aside(const HostedWorld *hosted, RailError *error) {
    return rail_fail(error, RAIL_UNAVAILABLE, "",
                     "the world \"%s\" is set aside as damaged; an admin can remove or replace it",
                     hosted->id->chars);
}

bool hosted_allows_change(const Host *host, const HostedWorld *hosted, RailError *error) {
    if (hosted->damage) return fail_set_aside(hosted, error);
    return host_can_write(host, error) &&
           handover_require_here(&hosted->logbook.header.handover, error);
}

void hosted_set_clock(HostedWorld *hosted, bool paused, double speed, Nanos now) {
    clock_set(&hosted->clock, paused, speed, world_tick_rate(hosted->world), now);
    service_set_clock(hosted->service, paused, speed);
    hosted_touch(hosted);
}

void hosted_update_freeze(Worker *worker, HostedWorld *hosted) {
    RailError why;
    bool frozen = !hosted_allows_change(worker->host, hosted, &why);
    if (frozen == hosted->frozen) return;
    hosted->frozen = frozen;
    if (frozen) hosted->paused_before_freeze = hosted->clock.paused;
    hosted_set_clock(hosted, frozen || hosted->paused_before_freeze, hosted->clock.speed,
                     worker_look_at_clock(worker));
}

void hosted_reset_clock(Worker *worker, HostedWorld *hosted, bool paused, double speed) {
    hosted->frozen = false;
    hosted_set_clock(hosted, paused, speed, worker_look_at_clock(worker));
    hosted_update_freeze(worker, hosted);
}
