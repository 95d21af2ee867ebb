file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS *.c)
add_library(switchback_core STATIC ${core_sources})
target_link_libraries(switchback_core PUBLIC m)
