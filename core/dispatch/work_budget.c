#include "core/dispatch/work_budget.h"

#include "core/base/limits.h"

/* No owner's name is empty. */
static const char *key_of(const Text *owner) {
    return owner ? owner->chars : "";
}

static void drop_debtor(WorkBudget *budget, uint32_t index) {
    Debtor *debtors = budget->debtors.items;
    names_remove(&budget->by_owner, debtors[index].owner->chars);
    text_release(debtors[index].owner);
    debtors[index] = debtors[--budget->debtors.count];
    if (index < budget->debtors.count) names_put(&budget->by_owner, debtors[index].owner, index);
}

static uint64_t share_of(const WorkBudget *budget, uint64_t work) {
    return work / budget->debtors.count + 1;
}

void work_budget_renew(WorkBudget *budget, uint64_t work) {
    budget->left = work;
    if (budget->debtors.count == 0) return;
    uint64_t share = share_of(budget, work);
    for (uint32_t i = budget->debtors.count; i-- > 0;) {
        if (budget->debtors.items[i].debt <= share) {
            drop_debtor(budget, i);
        } else {
            budget->debtors.items[i].debt -= share;
        }
    }
}

bool work_budget_allows(const WorkBudget *budget, const Text *owner) {
    if (budget->left == 0) return false;
    uint32_t index = names_find(&budget->by_owner, key_of(owner));
    return index == NO_ID || budget->debtors.items[index].debt < share_of(budget, budget->left);
}

static uint32_t add_debtor(WorkBudget *budget, Text *owner) {
    if (budget->nobody == NULL) budget->nobody = text_new("");
    if (owner == NULL) owner = budget->nobody;
    names_put(&budget->by_owner, owner, budget->debtors.count);
    ARRAY_PUSH(&budget->debtors, (Debtor){text_share(owner), 0});
    return budget->debtors.count - 1;
}

void work_budget_charge(WorkBudget *budget, Text *owner, uint64_t work) {
    uint32_t index = names_find(&budget->by_owner, key_of(owner));
    if (index == NO_ID) index = add_debtor(budget, owner);
    budget->debtors.items[index].debt += work;
    budget->left -= work < budget->left ? work : budget->left;
}

void work_budget_code(WorkBudget *budget, Codec *codec) {
    uint32_t count = codec_count(codec, "debtors", budget->debtors.count, UINT32_MAX);
    for (uint32_t i = 0; i < count && !codec->fault; i++) {
        Text *owner = NULL;
        if (!codec_reading(codec) && budget->debtors.items[i].owner != budget->nobody)
            owner = text_share(budget->debtors.items[i].owner);
        codec_text(codec, "debtor", &owner, MAX_ID_BYTES);
        if (codec_reading(codec)) {
            codec_require(codec, names_find(&budget->by_owner, key_of(owner)) == NO_ID, "debtor");
            add_debtor(budget, owner);
        }
        text_release(owner);
        codec_u64(codec, "debt", &budget->debtors.items[i].debt, MAX_COUNTER);
    }
}

void work_budget_free(WorkBudget *budget) {
    ARRAY_EACH (Debtor, debtor, &budget->debtors) text_release(debtor->owner);
    ARRAY_FREE(&budget->debtors);
    names_free(&budget->by_owner);
    text_release(budget->nobody);
}
