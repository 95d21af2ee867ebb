file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS *.c)
add_library(switchback_core STATIC ${core_sources})
target_link_libraries(switchback_core PUBLIC m)
# GCC 12's vectoriser fuses a paired add and subtract with their multiplies, whatever -ffp-contract
# says, on any processor that has the instruction.
target_compile_options(switchback_core PRIVATE $<$<C_COMPILER_ID:GNU>:-fno-tree-vectorize>)
# Worth about 4% of a tick.
target_compile_options(switchback_core PRIVATE $<$<CONFIG:Release,RelWithDebInfo>:-O3>)
