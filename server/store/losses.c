#include "server/store/losses.h"

#include <stdio.h>

static Loss *find(const Losses *losses, const char *id) {
    ARRAY_EACH (Loss, loss, losses) {
        if (strcmp(loss->id, id) == 0) return loss;
    }
    return NULL;
}

bool losses_spoil(const Losses *losses, const WriteSet *set) {
    ARRAY_EACH (const WorldWrite, write, &set->writes) {
        if (find(losses, write->id)) return true;
    }
    return find(losses, set->world) != NULL;
}

static void add(Losses *losses, const char *id) {
    if (id[0] == '\0' || find(losses, id)) return;
    Loss loss = {0};
    snprintf(loss.id, sizeof loss.id, "%s", id);
    ARRAY_PUSH(losses, loss);
}

void losses_add(Losses *losses, const WriteSet *set) {
    add(losses, set->world);
    ARRAY_EACH (const WorldWrite, write, &set->writes) add(losses, write->id);
}

bool losses_claim(Losses *losses, const char *id) {
    Loss *loss = find(losses, id);
    if (loss == NULL || loss->claimed) return false;
    loss->claimed = true;
    return true;
}

void losses_end(Losses *losses, const char *id) {
    Loss *loss = find(losses, id);
    if (loss == NULL) return;
    uint32_t index = (uint32_t)(loss - losses->items);
    ARRAY_REMOVE(losses, index);
}
