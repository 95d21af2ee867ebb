#include "core/dispatch/fair_queue.h"

#include "core/base/assert.h"
#include "core/base/limits.h"

/* The credit that an owner gets each round. */
#define QUANTUM 2000
#define MAX_DEBT (INT64_C(1) << 40)

static bool is_empty(const Line *line) {
    return line->served == line->ids.count;
}

static TrainId take_first(Line *line) {
    TrainId id = line->ids.items[line->served++];
    if (2 * line->served >= line->ids.count) {
        line->ids.count -= line->served;
        memmove(line->ids.items, line->ids.items + line->served, line->ids.count * sizeof id);
        line->served = 0;
    }
    return id;
}

/* No name is empty, so that one stands for no owner. */
static const char *key_of(const Text *owner) {
    return owner ? owner->chars : "";
}

static void index_account(FairQueue *queue, uint32_t index) {
    Text *owner = queue->accounts.items[index].owner;
    if (owner == NULL && queue->nobody == NULL) queue->nobody = text_new("");
    names_put(&queue->by_owner, owner ? owner : queue->nobody, index);
}

static Account *account_of(FairQueue *queue, Text *owner) {
    uint32_t index = names_find(&queue->by_owner, key_of(owner));
    if (index == NO_ID) {
        index = queue->accounts.count;
        ARRAY_RESERVE(&queue->accounts, (size_t)index + 1);
        queue->accounts.count++;
        queue->accounts.items[index].owner = text_share(owner);
        queue->accounts.items[index].credit = QUANTUM;
        index_account(queue, index);
    }
    return &queue->accounts.items[index];
}

static void close_account(FairQueue *queue, uint32_t index) {
    Account *accounts = queue->accounts.items, closed = accounts[index];
    uint32_t last = --queue->accounts.count;
    names_remove(&queue->by_owner, key_of(closed.owner));
    text_replace(&closed.owner, NULL);
    accounts[index] = accounts[last];
    accounts[last] = closed;
    if (index < last) index_account(queue, index);
}

void fair_queue_add(FairQueue *queue, Text *owner, TrainId train, bool urgent) {
    Line *line = &account_of(queue, owner)->lines[urgent];
    ARRAY_PUSH(&line->ids, train);
}

TrainId fair_queue_take(FairQueue *queue, bool *urgent) {
    ASSERT(queue->turn < queue->accounts.count);
    Account *account = &queue->accounts.items[queue->turn];
    if (account->credit <= 0) {
        account->credit += QUANTUM;
        queue->turn++;
    } else {
        *urgent = !is_empty(&account->lines[true]);
        if (!is_empty(&account->lines[*urgent])) return take_first(&account->lines[*urgent]);
        close_account(queue, queue->turn);
    }
    if (queue->turn >= queue->accounts.count) queue->turn = 0;
    return NO_ID;
}

void fair_queue_charge(FairQueue *queue, uint64_t work) {
    queue->accounts.items[queue->turn].credit -= (int64_t)work;
}

bool fair_queue_has(const FairQueue *queue, TrainId train, bool urgent) {
    ARRAY_EACH (const Account, account, &queue->accounts) {
        const Line *line = &account->lines[urgent];
        for (uint32_t i = line->served; i < line->ids.count; i++) {
            if (line->ids.items[i] == train) return true;
        }
    }
    return false;
}

static void line_code(Line *line, Codec *codec) {
    uint32_t count = codec_count(codec, "queue", line->ids.count - line->served, UINT32_MAX);
    if (codec_reading(codec) && count > 0) {
        ARRAY_RESERVE(&line->ids, count);
        line->ids.count = count;
    }
    for (uint32_t i = 0; i < count; i++)
        codec_u32(codec, "queue", &line->ids.items[line->served + i], MAX_TRAINS);
}

void fair_queue_code(FairQueue *queue, Codec *codec) {
    CODEC_ARRAY(codec, "accounts", &queue->accounts, UINT32_MAX);
    codec_u32(codec, "turn", &queue->turn, queue->accounts.count ? queue->accounts.count - 1 : 0);
    for (uint32_t i = 0; i < queue->accounts.count; i++) {
        Account *account = &queue->accounts.items[i];
        uint64_t spent = (uint64_t)(QUANTUM - account->credit);
        codec_text(codec, "owner of an account", &account->owner, MAX_ID_BYTES);
        codec_u64(codec, "credit", &spent, MAX_DEBT);
        line_code(&account->lines[true], codec);
        line_code(&account->lines[false], codec);
        if (!codec_reading(codec)) continue;
        account->credit = QUANTUM - (int64_t)spent;
        codec_require(codec, names_find(&queue->by_owner, key_of(account->owner)) == NO_ID,
                      "owner of an account");
        index_account(queue, i);
    }
}

void fair_queue_free(FairQueue *queue) {
    for (uint32_t i = 0; i < queue->accounts.capacity; i++) {
        Account *account = &queue->accounts.items[i];
        text_release(account->owner);
        ARRAY_FREE(&account->lines[true].ids);
        ARRAY_FREE(&account->lines[false].ids);
    }
    ARRAY_FREE(&queue->accounts);
    names_free(&queue->by_owner);
    text_release(queue->nobody);
}
