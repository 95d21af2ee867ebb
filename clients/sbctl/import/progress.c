#include "clients/sbctl/import/progress.h"

#include <math.h>
#include <time.h>

#include "clients/sbctl/report.h"

static double next_line_s = INFINITY;

static double now_s(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void progress_start(void) {
    next_line_s = now_s() + 1;
}

void progress(const char *activity, const char *subject, double done, double total) {
    if (total == 0 || now_s() < next_line_s) return;
    report("%s %s: %.0f%%", activity, subject, 100 * done / total);
    progress_start();
}
