#include "server/tick/state_reply.h"

#include "protocol/json/write.h"
#include "server/tick/faults.h"

void state_reply_drop(HostedWorld *hosted) {
    StateReply *reply = &hosted->state_reply;
    state_writer_free(&reply->writer);
    buffer_free(&reply->text);
    reply->reader = NULL;
}

static void send_text(Worker *worker, Peer *peer, const Request *request, Buffer *text) {
    if (!request->message->batch) {
        peer_send_buffer(worker, peer, text);
    } else if (peer->batch_reply.length == 0) {
        buffer_swap(&peer->batch_reply, text);
    } else {
        buffer_append(&peer->batch_reply, text->bytes, text->length);
    }
}

static void open_text(Buffer *text, const Peer *peer, const Request *request) {
    text->length = 0;
    if (request->message->batch) json_raw(text, peer->batch_reply.length == 0 ? "[" : ",");
    reply_open_result(text, request);
    json_raw(text, "{");
}

typedef struct {
    HostedWorld *hosted;
    bool positions;
    bool done;
} Part;

static void prepare(void *context) {
    Part *part = context;
    part->done = state_writer_prepare(&part->hosted->state_reply.writer, part->hosted->world);
}

static void write_more(void *context) {
    Part *part = context;
    StateReply *reply = &part->hosted->state_reply;
    if (reply->writer.world == NULL)
        state_writer_begin(&reply->writer, part->hosted->world, part->positions, &reply->text);
    part->done = state_writer_advance(&reply->writer, &reply->text);
}

/* True if that stage is now done. */
static bool do_part(Worker *worker, HostedWorld *hosted, const Request *request,
                    void (*stage)(void *part)) {
    Part part = {hosted, arg_bool(request->params, "positions"), false};
    return hosted_attempt(worker, hosted, "get_state", stage, &part) && part.done;
}

bool state_reply_work(Worker *worker, Peer *peer, const Request *request) {
    HostedWorld *hosted = peer->hosted;
    StateReply *reply = &hosted->state_reply;
    bool first_part = reply->reader == NULL;
    if (!request->answered || peer->link == NULL) return true; /* nobody would read it */
    reply->reader = peer;
    if (reply->writer.world == NULL) {
        if (!do_part(worker, hosted, request, prepare)) return false;
        /* The reply will show this tick, so later news must not go before it. */
        if (peer->link->unsent < UNSENT_BYTES_TO_THIN) peer_publish(worker, peer, PUBLISH_DUE);
        if (hosted->damage) return false;
        if (peer->dismissed) {
            state_reply_drop(hosted);
            return true;
        }
        open_text(&reply->text, peer, request);
    }
    if (!do_part(worker, hosted, request, write_more)) return false;
    json_raw(&reply->text, "}}");
    send_text(worker, peer, request, &reply->text);
    state_reply_drop(hosted);
    if (!first_part) worker->slice_ends = worker->now; /* those who waited go next */
    return true;
}
