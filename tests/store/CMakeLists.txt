add_criterion_suite(test_store switchback_server)

# tests/e2e preloads this into the server, ahead of any sanitizer's runtime, so it is built without.
add_library(bad_disk MODULE preload/bad_disk.c)
target_compile_definitions(bad_disk PRIVATE _GNU_SOURCE)
target_compile_options(bad_disk PRIVATE -fno-sanitize=all)
target_link_options(bad_disk PRIVATE -fno-sanitize=all)
set_target_properties(bad_disk PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
