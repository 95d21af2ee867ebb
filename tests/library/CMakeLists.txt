find_package(Threads REQUIRED)
add_criterion_suite(test_library switchback::switchback Threads::Threads m)

add_executable(library_example ${PROJECT_SOURCE_DIR}/examples/library/shuttle.c)
target_link_libraries(library_example PRIVATE switchback::switchback_static)
add_test(NAME library_example COMMAND library_example)
set_tests_properties(library_example PROPERTIES PASS_REGULAR_EXPRESSION "heading 45\nsaved and loaded")
