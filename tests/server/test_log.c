#include <criterion/criterion.h>
#include <criterion/redirect.h>
#include <setjmp.h>
#include <stdint.h>

#include "core/base/memory.h"
#include "server/log.h"

static jmp_buf instead_of_aborting;

static void log_and_carry_on(size_t bytes) {
    log_out_of_memory(bytes);
    longjmp(instead_of_aborting, 1);
}

Test(log, running_out_of_memory_is_logged_in_the_chosen_format, .init = cr_redirect_stderr) {
    log_configure(LOG_ERROR, LOG_JSON);
    memory_on_exhaustion(log_and_carry_on);
    if (setjmp(instead_of_aborting) == 0) memory_resize(NULL, SIZE_MAX, 2);
    fflush(stderr);
    char line[256];
    cr_assert(fgets(line, sizeof line, cr_get_redirected_stderr()));
    cr_assert(strstr(line, "\"level\":\"error\",\"message\":\"out of memory: "), "%s", line);
}
