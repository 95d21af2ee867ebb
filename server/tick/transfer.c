#include "server/tick/transfer.h"

#include "protocol/json/write.h"
#include "server/guard.h"
#include "server/log.h"
#include "server/tick/freeze.h"
#include "server/tick/methods.h"
#include "server/tick/recovery.h"

static Handover *handover_of(HostedWorld *hosted) {
    return &hosted->logbook.header.handover;
}

static void tell_where_it_went(Worker *worker, Peer *peer) {
    if (peer->link == NULL || !peer->link->greeting.streams || peer->caller.role == ROLE_GUEST)
        return;
    const Handover *handover = handover_of(peer->hosted);
    Buffer notice = {0};
    json_raw(&notice, "{\"jsonrpc\":\"2.0\",\"method\":\"world_closed\",\"params\":{");
    json_put_string(&notice, "world", peer->world_id);
    json_put_string(&notice, "reason", "moved");
    json_put_raw(&notice, "to", "{");
    json_put_string(&notice, "url", handover->url);
    json_put_string(&notice, "world", handover->world);
    json_raw(&notice, "}}}");
    peer_publish(worker, peer, PUBLISH_ALL); /* its last events */
    peer_send(worker, peer, notice.bytes, notice.length);
    buffer_free(&notice);
}

bool transfer_admits(Worker *worker, Peer *peer, bool changes, RailError *error) {
    const Handover *handover = handover_of(peer->hosted);
    if (peer->hosted->damage) return fail_set_aside(peer->hosted, error);
    if (handover->state != HANDOVER_GONE)
        return !changes || hosted_allows_change(worker->host, peer->hosted, error);
    handover_require_here(handover, error);
    tell_where_it_went(worker, peer);
    return false;
}

/* Export and restore */

bool run_export_world(const HostCall *call) {
    HostedWorld *hosted = call->peer->hosted;
    if (hosted->damage) return fail_set_aside(hosted, call->error);
    StoredClock clock = {hosted_is_paused_unfrozen(hosted), hosted->clock.speed};
    if (arg_number(call->params, "offset") == 0 &&
        !image_prepare_copy(&call->peer->transfer, hosted->world, clock)) {
        call->peer->continuing = true;
        return false;
    }
    json_raw(call->result, "{");
    bool given = image_give_piece(&call->peer->transfer, hosted->world, clock, call->params,
                                  call->result, call->error);
    json_raw(call->result, "}");
    return given;
}

typedef struct {
    const HostCall *call;
    World *world;
    ImageReport report;
} Copy;

static void load_copy(void *context) {
    Copy *copy = context;
    copy->world = image_load(&copy->call->peer->transfer.image, &copy->report, copy->call->error);
}

static bool install_copy(const HostCall *call) {
    HostedWorld *hosted = call->peer->hosted;
    Copy copy = {.call = call};
    if (!guard_run(load_copy, &copy, call->error))
        log_error("a copy for world \"%s\" is refused: %s", hosted->id->chars,
                  call->error->message);
    World *world = copy.world;
    if (world == NULL) return false;
    if (arg_has(call->params, "ticket")) {
        handover_of(hosted)->received = true;
    } else {
        *handover_of(hosted) = (Handover){0};
    }
    log_load_report(hosted->id->chars, &copy.report.load);
    hosted_install(call->worker, hosted, world, copy.report.clock);
    char hash[HASH_TEXT_BYTES];
    format_world_hash(world, hash);
    json_put_integer(call->result, "tick", world_tick(world));
    json_put_string(call->result, "hash", hash);
    log_info("world \"%s\" was replaced by a copy with hash %s", hosted->id->chars, hash);
    return true;
}

bool run_restore_world(const HostCall *call) {
    HostedWorld *hosted = call->peer->hosted;
    Buffer *image = &call->peer->transfer.image;
    bool whole = false;
    if (hosted->damage && !arg_bool(call->params, "replace"))
        return fail_set_aside(hosted, call->error);
    bool taken =
        host_can_write(call->worker->host, call->error) &&
        handover_admits_copy(handover_of(hosted), hosted->world, arg_string(call->params, "ticket"),
                             arg_bool(call->params, "replace"), call->error) &&
        image_take_piece(&call->peer->transfer, call->params, &whole, call->error);
    json_raw(call->result, "{");
    if (taken && whole) taken = install_copy(call);
    json_raw(call->result, "}");
    if (whole || !taken) buffer_free(image);
    return taken;
}

/* Move */

static void write_handover(Buffer *out, const Handover *handover) {
    static const char *const states[] = {"here", "arriving", "leaving", "gone"};
    json_raw(out, "{");
    json_put_string(out, "state", states[handover->state]);
    if (handover->ticket[0]) {
        json_put_string(out, "ticket", handover->ticket);
        json_put_string(out, "url", handover->url);
        json_put_string(out, "world", handover->world);
    }
    json_raw(out, "}");
}

static bool take_stage(const HostCall *call, const MoveOrder *order) {
    Worker *worker = call->worker;
    HostedWorld *hosted = call->peer->hosted;
    Handover *handover = handover_of(hosted);
    HandoverState before = handover->state;
    bool clear;
    if (!host_can_write(worker->host, call->error) ||
        !handover_advance(handover, hosted->world, order, &clear, call->error)) {
        return false;
    }
    if (clear)
        hosted_install(worker, hosted, world_create(worker->host->options->tick_rate, 0),
                       (StoredClock){false, 1});
    hosted_update_freeze(worker, hosted);
    hosted->logbook.due = true;
    if (handover->state != HANDOVER_GONE || before == HANDOVER_GONE) return true;
    log_info("world \"%s\" has moved to %s", hosted->id->chars, handover->url);
    for (uint32_t i = 0; i < hosted->room.members.count; i++) {
        if (hosted->room.members.items[i] != call->peer)
            tell_where_it_went(worker, hosted->room.members.items[i]);
    }
    return true;
}

bool run_move_world(const HostCall *call) {
    Arg params = call->params;
    MoveOrder order = {.stage = (MoveStage)arg_word(params, "stage"),
                       .ticket = arg_string(params, "ticket"),
                       .url = arg_string(params, "url"),
                       .world = arg_string(params, "world"),
                       .hash = arg_string(params, "hash")};
    if (call->peer->hosted->damage) return fail_set_aside(call->peer->hosted, call->error);
    if (order.stage != MOVE_STATUS && !take_stage(call, &order)) return false;
    write_handover(call->result, handover_of(call->peer->hosted));
    return true;
}
