/* Counted work for each simulated second, shared evenly between owners. Work is done on credit, and
 * an owner who is in debt waits while each tick's budget pays all debtors alike. */
#pragma once

#include "core/base/array.h"
#include "core/base/codec.h"
#include "core/base/names.h"

typedef struct {
    Text *owner; /* the empty text for trains that have none */
    uint64_t debt;
} Debtor;

typedef struct {
    ARRAY(Debtor) debtors;
    Names by_owner;
    Text *nobody;
    uint64_t left; /* of this tick's budget */
} WorkBudget;

/* Call at the start of each tick, with that tick's budget. */
void work_budget_renew(WorkBudget *budget, uint64_t work);
/* Whether that owner, who may be NULL, may begin a costly piece of work now. */
bool work_budget_allows(const WorkBudget *budget, const Text *owner);
void work_budget_charge(WorkBudget *budget, Text *owner, uint64_t work);

void work_budget_code(WorkBudget *budget, Codec *codec);
void work_budget_free(WorkBudget *budget);
