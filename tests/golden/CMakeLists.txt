add_executable(golden golden.c)
target_link_libraries(golden PRIVATE test_support)
add_test(NAME golden_hash COMMAND golden ${CMAKE_CURRENT_SOURCE_DIR}/expected)

add_executable(play play.c)
target_link_libraries(play PRIVATE switchback::switchback)
