#include "server/guard.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include "server/log.h"

typedef struct {
    jmp_buf way_out;
    RailError *fault;
} Guard;

static _Thread_local Guard *innermost;

/* The linker sends this program's failed asserts here, but not those of its libraries. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
_Noreturn void __wrap___assert_fail(const char *condition, const char *file, unsigned line,
                                    const char *function) {
    RailError fault;
    const char *slash = strrchr(file, '/');
    rail_describe(&fault, RAIL_UNAVAILABLE, "", "a fault in Switchback: %s (%s:%u) expected %s",
                  function, slash ? slash + 1 : file, line, condition);
    if (innermost == NULL) {
        log_error("%s, so the server ends", fault.message);
        abort();
    }
    *innermost->fault = fault;
    longjmp(innermost->way_out, 1);
}

bool guard_run(void (*work)(void *context), void *context, RailError *fault) {
    Guard guard = {.fault = fault}, *outer = innermost;
    if (setjmp(guard.way_out) != 0) {
        innermost = outer;
        return false;
    }
    innermost = &guard;
    work(context);
    innermost = outer;
    return true;
}
