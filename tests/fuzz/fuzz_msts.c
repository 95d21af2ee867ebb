#include "tests/fuzz/import_harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    return fuzz_import(import_msts, "w+000001-000001.w", bytes, length);
}
