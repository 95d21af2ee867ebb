/* A store on a made-up clock, with a disk of a steady speed. */
#include <criterion/criterion.h>
#include <math.h>

#include "core/base/hash.h"
#include "server/store/pacing.h"

enum { COMMITS = 20000 };

/* How long that many clients take, who each write `thinking` after their last reply. */
static Nanos serve_in_lockstep(Pacing *pacing, uint32_t clients, Nanos sync, Nanos thinking) {
    Nanos now = 0;
    for (int i = 0; i < COMMITS; i++) {
        Nanos replied = now + sync, until = now + PACED_INTERVAL;
        now = replied + thinking;
        if (replied >= until || !pacing_should_wait(pacing)) continue;
        pacing_learn(pacing, now <= until ? (Gathered){clients, now} : (Gathered){0}, replied,
                     until);
        now = later(now, until);
    }
    return now;
}

/* The writes to a commit, when they come at random and wait for nothing. */
static double serve_crowd(Pacing *pacing, double writes_a_second, Nanos sync) {
    uint64_t random = 3, writes = 0;
    Nanos now = 0, next_write = 0;
    for (int i = 0; i < COMMITS; i++) {
        bool waits = pacing_should_wait(pacing);
        Nanos until = now + (waits ? PACED_INTERVAL : sync), starts = later(until, next_write);
        Gathered gathered = {0};
        for (; next_write <= starts; writes++) {
            if (next_write <= until) gathered = (Gathered){gathered.writes + 1, next_write};
            next_write -= (Nanos)(log(random_between(&random, 1e-9, 1)) * SECOND / writes_a_second);
        }
        if (waits) pacing_learn(pacing, gathered, now + sync, until);
        now = starts;
    }
    return (double)writes / COMMITS;
}

Test(pacing, clients_that_await_each_reply_lose_almost_nothing) {
    for (uint32_t clients = 1; clients <= 64; clients *= 2) {
        for (Nanos sync = 100 * MICROSECOND; sync < 2 * PACED_INTERVAL; sync *= 2) {
            Nanos thinking = 100 * MICROSECOND, unpaced = COMMITS * (sync + thinking);
            cr_assert_lt(serve_in_lockstep(&(Pacing){0}, clients, sync, thinking), unpaced * 1.05,
                         "%u clients, %g ms a sync", clients, (double)sync / MILLISECOND);
        }
    }
}

Test(pacing, one_client_loses_almost_nothing_however_long_it_thinks) {
    for (Nanos thinking = 0; thinking < 2 * PACED_INTERVAL; thinking += 250 * MICROSECOND) {
        Nanos sync = 300 * MICROSECOND, unpaced = COMMITS * (sync + thinking);
        cr_assert_lt(serve_in_lockstep(&(Pacing){0}, 1, sync, thinking), unpaced * 1.05);
    }
}

Test(pacing, a_crowd_shares_commits_even_after_a_script) {
    Pacing pacing = {0};
    serve_in_lockstep(&pacing, 1, 300 * MICROSECOND, 0);
    cr_assert_gt(serve_crowd(&pacing, 1000, 300 * MICROSECOND), 3.5);
}
