add_criterion_suite(test_core test_support)
add_test(NAME core_symbols
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-symbols ${CMAKE_NM} $<TARGET_FILE:switchback_core>)
add_test(NAME core_interface COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-interface ${PROJECT_SOURCE_DIR})
