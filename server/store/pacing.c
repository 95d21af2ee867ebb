#include "server/store/pacing.h"

enum { MOST_SKIPS = 1023 };

bool pacing_should_wait(Pacing *pacing) {
    if (pacing->skips_left == 0) return true;
    pacing->skips_left--;
    return false;
}

/* Clients that await their replies all write at the start of a wait, and then fall silent. */
void pacing_learn(Pacing *pacing, Gathered gathered, Nanos began, Nanos ended) {
    if (gathered.writes > 1 && gathered.last_write_at - began > (ended - began) / 2) {
        pacing->backoff = 0;
    } else if (pacing->backoff < MOST_SKIPS) {
        pacing->backoff = 2 * pacing->backoff + 1;
    }
    pacing->skips_left = pacing->backoff;
}
