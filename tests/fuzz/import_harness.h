/* What the three importers' entry points share. */
#pragma once

#include <assert.h>

#include "clients/sbctl/import/import.h"
#include "protocol/json/scan.h"

/* Any bytes give either a fault with a message, or a script that is JSON on every line. */
static inline int fuzz_import(bool (*run)(const Import *import), const char *name,
                              const uint8_t *bytes, size_t length) {
    Input input = input_from_memory(name, bytes, length);
    Layout layout;
    Fault fault = {0};
    layout_init(&layout, "");
    bool made = run(&(Import){&input, 1, .layout = &layout, .fault = &fault});
    assert(made == !fault.failed && (made || fault.message[0] != '\0'));
    for (size_t at = 0, size; at < layout.script.length; at += size + 1) {
        const char *line = layout.script.bytes + at;
        size = (size_t)((const char *)memchr(line, '\n', layout.script.length - at) - line);
        JsonFault bad;
        assert(json_scan(line, size, JSON_STRICT, &bad));
    }
    layout_free(&layout);
    input_close(&input);
    return 0;
}
