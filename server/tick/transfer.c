#include "server/tick/transfer.h"

#include "protocol/image.h"
#include "protocol/json/base64.h"
#include "protocol/json/write.h"
#include "server/log.h"
#include "server/tick/freeze.h"
#include "server/tick/methods.h"
#include "server/tick/recovery.h"

enum { PIECE_BYTES = 3 << 18 };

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
    tell_where_it_went(worker, peer);
    return handover_require_here(handover, error);
}

/* Export */

static void take_copy(HostedWorld *hosted, Transfer *transfer) {
    bool paused = hosted_is_paused_unfrozen(hosted);
    transfer->image.length = 0;
    transfer->outgoing = true;
    transfer->tick = world_tick(hosted->world);
    format_world_hash(hosted->world, transfer->hash);
    image_save(hosted->world, (StoredClock){paused, hosted->clock.speed}, &transfer->image);
}

bool run_export_world(const HostCall *call) {
    Transfer *transfer = &call->peer->transfer;
    size_t offset = (size_t)arg_number(call->params, "offset");
    if (call->peer->hosted->damage) return fail_set_aside(call->peer->hosted, call->error);
    if (offset == 0) take_copy(call->peer->hosted, transfer);
    if (!transfer->outgoing || offset >= transfer->image.length) {
        return rail_fail(call->error, RAIL_INVALID_PARAMS, "offset",
                         "this connection has no export that reaches that offset; start at 0");
    }
    size_t left = transfer->image.length - offset;
    json_raw(call->result, "{");
    json_put_integer(call->result, "size", transfer->image.length);
    json_put_integer(call->result, "tick", transfer->tick);
    json_put_string(call->result, "hash", transfer->hash);
    json_key(call->result, "data");
    base64_append_quoted(call->result, transfer->image.bytes + offset,
                         left < PIECE_BYTES ? left : PIECE_BYTES);
    json_raw(call->result, "}");
    if (left <= PIECE_BYTES) buffer_free(&transfer->image);
    return true;
}

/* Restore */

static bool take_piece(const HostCall *call, size_t size) {
    Transfer *transfer = &call->peer->transfer;
    Buffer *image = &transfer->image;
    size_t offset = (size_t)arg_number(call->params, "offset");
    if (offset == 0 || transfer->outgoing) image->length = 0;
    transfer->outgoing = false;
    if (offset != image->length) {
        return rail_fail(call->error, RAIL_INVALID_PARAMS, "offset",
                         "offset must be %zu, the bytes that this connection has sent",
                         image->length);
    }
    if (!base64_append_decoded(image, arg_string(call->params, "data"))) {
        return rail_fail(call->error, RAIL_INVALID_PARAMS, "data", "data must be base64");
    }
    if (image->length > size) {
        return rail_fail(call->error, RAIL_INVALID_PARAMS, "size", "the data is longer than size");
    }
    return image_check_start(image->bytes, image->length, call->error);
}

static bool install_copy(const HostCall *call) {
    HostedWorld *hosted = call->peer->hosted;
    ImageReport report;
    World *world = image_load(&call->peer->transfer.image, &report, call->error);
    if (world == NULL) return false;
    if (arg_has(call->params, "ticket")) {
        handover_of(hosted)->received = true;
    } else {
        *handover_of(hosted) = (Handover){0};
    }
    log_load_report(hosted->id->chars, &report.load);
    hosted_install(call->worker, hosted, world, report.clock);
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
    size_t size = (size_t)arg_number(call->params, "size");
    if (hosted->damage && !arg_bool(call->params, "replace"))
        return fail_set_aside(hosted, call->error);
    bool taken =
        host_can_write(call->worker->host, call->error) &&
        handover_admits_copy(handover_of(hosted), hosted->world, arg_string(call->params, "ticket"),
                             arg_bool(call->params, "replace"), call->error) &&
        take_piece(call, size);
    bool whole = taken && image->length == size;
    json_raw(call->result, "{");
    if (whole) taken = install_copy(call);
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
