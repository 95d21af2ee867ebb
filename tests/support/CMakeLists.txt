file(GLOB support_sources CONFIGURE_DEPENDS *.c)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC switchback_core)
