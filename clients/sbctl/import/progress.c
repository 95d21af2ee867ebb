#include "clients/sbctl/import/progress.h"

#include <math.h>

#include "clients/sbctl/clock.h"
#include "clients/sbctl/report.h"

static double next_line_s = INFINITY;

void progress_start(void) {
    next_line_s = monotonic_seconds() + 1;
}

void progress(const char *activity, const char *subject, double done, double total) {
    if (total == 0 || monotonic_seconds() < next_line_s) return;
    report("%s %s: %.0f%%", activity, subject, 100 * done / total);
    progress_start();
}
