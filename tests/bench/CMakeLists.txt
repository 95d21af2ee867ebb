add_library(bench_scenes STATIC scenes.c dijkstra.c)
target_link_libraries(bench_scenes PUBLIC test_support)

add_executable(bench_core main.c routes.c edits.c growth.c ticks.c)
target_compile_definitions(bench_core PRIVATE _GNU_SOURCE)
target_link_libraries(bench_core PRIVATE bench_scenes)
