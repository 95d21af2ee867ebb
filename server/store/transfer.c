#include "server/store/transfer.h"

#include "protocol/image.h"
#include "protocol/json/base64.h"
#include "protocol/json/write.h"
#include "server/log.h"
#include "server/tick/host.h"
#include "server/tick/methods.h"

enum { PIECE_BYTES = 3 << 18 };

static Custody *custody_of(HostedWorld *hosted) {
    return &hosted->logbook.standing.custody;
}

static void tell_where_it_went(Host *host, Peer *peer) {
    if (peer->link == NULL || !peer->link->greeting.streams || peer->actor.role == ROLE_GUEST)
        return;
    const Custody *custody = custody_of(peer->hosted);
    Buffer notice = {0};
    json_raw(&notice, "{\"jsonrpc\":\"2.0\",\"method\":\"world_closed\",\"params\":{");
    json_put_string(&notice, "world", peer->world_id);
    json_put_string(&notice, "reason", "moved");
    json_put_raw(&notice, "to", "{");
    json_put_string(&notice, "url", custody->url);
    json_put_string(&notice, "world", custody->world);
    json_raw(&notice, "}}}");
    peer_publish(host, peer, PUBLISH_ALL); /* its last events */
    peer_send(host, peer, notice.bytes, notice.length);
    buffer_free(&notice);
}

bool transfer_admits(Host *host, Peer *peer, bool changes, RailError *error) {
    const Custody *custody = custody_of(peer->hosted);
    if (custody->state != CUSTODY_GONE)
        return !changes || keeper_allows_change(host, peer->hosted, error);
    tell_where_it_went(host, peer);
    return custody_require_here(custody, error);
}

/* Export */

static void take_copy(HostedWorld *hosted, Transfer *transfer) {
    const Logbook *logbook = &hosted->logbook;
    bool paused = logbook->held ? logbook->paused_before_hold : hosted->clock.paused;
    transfer->image.length = 0;
    transfer->outgoing = true;
    transfer->tick = world_tick(hosted->world);
    format_world_hash(hosted->world, transfer->hash);
    image_save(hosted->world, (StoredClock){paused, hosted->clock.speed}, &transfer->image);
}

bool run_export_world(const HostCall *call) {
    Transfer *transfer = &call->peer->transfer;
    size_t offset = (size_t)arg_number(call->params, "offset");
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
        custody_of(hosted)->received = true;
    } else {
        *custody_of(hosted) = (Custody){0};
    }
    keeper_replace(call->host, hosted, world, report.clock);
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
    bool taken =
        keeper_can_write(call->host, call->error) &&
        custody_admits_copy(custody_of(hosted), hosted->world, arg_string(call->params, "ticket"),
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

static void write_custody(Buffer *out, const Custody *custody) {
    static const char *const states[] = {"here", "arriving", "leaving", "gone"};
    json_raw(out, "{");
    json_put_string(out, "state", states[custody->state]);
    if (custody->ticket[0]) {
        json_put_string(out, "ticket", custody->ticket);
        json_put_string(out, "url", custody->url);
        json_put_string(out, "world", custody->world);
    }
    json_raw(out, "}");
}

static bool take_stage(const HostCall *call, const MoveOrder *order) {
    Host *host = call->host;
    HostedWorld *hosted = call->peer->hosted;
    Custody *custody = custody_of(hosted);
    CustodyState before = custody->state;
    bool clear;
    if (!keeper_can_write(host, call->error) ||
        !custody_advance(custody, hosted->world, order, &clear, call->error)) {
        return false;
    }
    if (clear)
        keeper_replace(host, hosted, world_create(host->options->tick_rate, 0),
                       (StoredClock){false, 1});
    keeper_update_hold(host, hosted);
    keeper_note_standing(host, hosted);
    if (custody->state != CUSTODY_GONE || before == CUSTODY_GONE) return true;
    log_info("world \"%s\" has moved to %s", hosted->id->chars, custody->url);
    for (uint32_t i = 0; i < hosted->members.count; i++) {
        if (hosted->members.items[i] != call->peer)
            tell_where_it_went(host, hosted->members.items[i]);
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
    if (order.stage != MOVE_STATUS && !take_stage(call, &order)) return false;
    write_custody(call->result, custody_of(call->peer->hosted));
    return true;
}
