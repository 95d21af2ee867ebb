/* A queue of trains in which every owner gets the same share of work: deficit round robin. Each
 * owner's urgent trains come before its others. */
#pragma once

#include "core/base/array.h"
#include "core/base/codec.h"
#include "core/base/names.h"

typedef struct {
    IdList ids;
    uint32_t served; /* of the first ids, which have left the line */
} Line;

typedef struct {
    Text *owner; /* may be NULL */
    int64_t credit;
    Line lines[2]; /* by whether they are urgent */
} Account;

typedef struct {
    ARRAY(Account)
    accounts; /* with trains or debts. Those past the count keep only their memory. */
    Names by_owner;
    Text *nobody; /* the key for no owner */
    uint32_t turn;
} FairQueue;

void fair_queue_add(FairQueue *queue, Text *owner, TrainId train, bool urgent);
/* Takes the next train of the owner whose turn it is. NO_ID if the turn has only moved on. The
 * queue must not be empty. */
TrainId fair_queue_take(FairQueue *queue, bool *urgent);
/* Charges the owner of the train that was taken last. */
void fair_queue_charge(FairQueue *queue, uint64_t work);

static inline bool fair_queue_is_empty(const FairQueue *queue) {
    return queue->accounts.count == 0;
}

/* Slow. */
bool fair_queue_has(const FairQueue *queue, TrainId train, bool urgent);
void fair_queue_code(FairQueue *queue, Codec *codec);
void fair_queue_free(FairQueue *queue);
