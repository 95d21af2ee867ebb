#include "server/relay.h"

#include "core/base/memory.h"

enum { SPARE_BATCHES = 8 };

void relay_init(Relay *relay, uv_async_t *wake_io) {
    *relay = (Relay){.wake_io = wake_io};
    if (uv_mutex_init(&relay->lock) != 0 || uv_cond_init(&relay->has_mail) != 0) abort();
}

void relay_free_message(Relay *relay, Message *message) {
    if (message == NULL) return;
    size_t cost = message->cost;
    message_free(message);
    relay->parsed_bytes -= cost;
}

void relay_free_mail(Relay *relay, const Mail *mail) {
    if (mail->kind == MAIL_MESSAGE) relay_free_message(relay, mail->message);
    if (mail->kind == MAIL_CLOSED) free(mail->link);
}

void relay_free(Relay *relay) {
    ARRAY_EACH (const Mail, mail, &relay->inbox) relay_free_mail(relay, mail);
    ARRAY_FREE(&relay->inbox);
    for (Batch *batch = relay->spares, *next; batch != NULL; batch = next) {
        next = batch->next;
        batch_destroy(batch);
    }
    uv_cond_destroy(&relay->has_mail);
    uv_mutex_destroy(&relay->lock);
}

/* To the tick threads */

void relay_post(Relay *relay, Mailbag *bag) {
    if (bag->count == 0) return;
    uv_mutex_lock(&relay->lock);
    ARRAY_EACH (Mail, mail, bag) ARRAY_PUSH(&relay->inbox, *mail);
    uv_mutex_unlock(&relay->lock);
    uv_cond_signal(&relay->has_mail);
    bag->count = 0;
}

void relay_nudge(Relay *relay) {
    uv_mutex_lock(&relay->lock);
    relay->nudged = true;
    uv_mutex_unlock(&relay->lock);
    uv_cond_signal(&relay->has_mail);
}

void relay_ask_to_stop(Relay *relay) {
    relay->stop_wanted = true;
    relay_nudge(relay);
}

void relay_wait(Relay *relay, Nanos until) {
    uv_mutex_lock(&relay->lock);
    while ((relay->inbox.count == 0 || relay->stop_wanted) && !relay->nudged) {
        Nanos now = steady_now();
        if (now >= until) break;
        uv_cond_timedwait(&relay->has_mail, &relay->lock,
                          (uint64_t)sooner(until - now, 60 * SECOND));
    }
    relay->nudged = false;
    uv_mutex_unlock(&relay->lock);
}

void relay_take_mail(Relay *relay, Mailbag *bag) {
    uv_mutex_lock(&relay->lock);
    Mailbag empty = *bag;
    *bag = relay->inbox;
    relay->inbox = empty;
    uv_mutex_unlock(&relay->lock);
}

/* To the I/O thread */

Batch *relay_new_batch(Relay *relay) {
    uv_mutex_lock(&relay->lock);
    Batch *batch = relay->spares;
    if (batch != NULL) {
        relay->spares = batch->next;
        relay->spare_count--;
        batch->next = NULL;
    }
    uv_mutex_unlock(&relay->lock);
    return batch != NULL ? batch : memory_new(1, sizeof *batch);
}

void relay_weigh(Relay *relay, Batch *batch) {
    batch->weight = batch_bytes(batch) + batch->deliveries.count * sizeof(Delivery);
    relay->in_transit += batch->weight;
}

void relay_deliver(Relay *relay, Batch *batch) {
    batch->next = NULL;
    uv_mutex_lock(&relay->lock);
    *(relay->first_out != NULL ? &relay->last_out->next : &relay->first_out) = batch;
    relay->last_out = batch;
    uv_mutex_unlock(&relay->lock);
    uv_async_send(relay->wake_io);
}

Batch *relay_collect(Relay *relay) {
    uv_mutex_lock(&relay->lock);
    Batch *first = relay->first_out;
    relay->first_out = relay->last_out = NULL;
    uv_mutex_unlock(&relay->lock);
    return first;
}

void relay_recycle(Relay *relay, Batch *batch) {
    relay->in_transit -= batch->weight;
    batch_clear(batch);
    uv_mutex_lock(&relay->lock);
    bool kept = relay->spare_count < SPARE_BATCHES;
    if (kept) {
        batch->next = relay->spares;
        relay->spares = batch;
        relay->spare_count++;
    }
    uv_mutex_unlock(&relay->lock);
    if (!kept) batch_destroy(batch);
}

bool relay_is_stuck(const Relay *relay, Nanos now) {
    for (size_t i = 0; i < COUNT_OF(relay->busy_since); i++) {
        Nanos since = relay->busy_since[i];
        if (since != 0 && now - since >= STUCK_AFTER) return relay->stage == STAGE_RUNNING;
    }
    return false;
}

bool relay_lacks_storage(const Relay *relay, Nanos now) {
    Nanos since = relay->storing_since;
    return relay->storage_failing || (since != 0 && now - since >= STUCK_AFTER);
}

void relay_set_stage(Relay *relay, Stage stage) {
    relay->stage = stage;
    uv_async_send(relay->wake_io);
}
