/* When a world must not change: while storage fails, while it is being handed over, and while it is
 * set aside. Its clock is then frozen. Each refusal here is RAIL_UNAVAILABLE. */
#pragma once

#include "server/tick/host.h"

bool host_can_write(const Host *host, RailError *error);
bool host_allows_removal(const Host *host, const Handover *handover, RailError *error);
bool hosted_allows_change(const Host *host, const HostedWorld *hosted, RailError *error);
/* Always false. It leaves out the cause, which names the server's files. */
bool fail_set_aside(const HostedWorld *hosted, RailError *error);

void hosted_set_clock(HostedWorld *hosted, bool paused, double speed, Nanos now);
/* Freezes or thaws its clock, after a change in whether it may change. */
void hosted_update_freeze(Worker *worker, HostedWorld *hosted);
/* Sets the clock that it has when it is not frozen. */
void hosted_reset_clock(Worker *worker, HostedWorld *hosted, bool paused, double speed);

static inline bool hosted_is_paused_unfrozen(const HostedWorld *hosted) {
    return hosted->frozen ? hosted->paused_before_freeze : hosted->clock.paused;
}
