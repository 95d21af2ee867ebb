#include "tests/fuzz/import_harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    return fuzz_import(import_tiled, "map.tmx", bytes, length);
}
