# Each fuzz_NAME.c is a libFuzzer target. scripts/fuzz links it to libFuzzer; any other build links
# it to replay.c, and has a test that feeds it the files in inputs/NAME.
set(importers osm tiled msts)

file(GLOB targets CONFIGURE_DEPENDS fuzz_*.c)
foreach(source ${targets})
    get_filename_component(target ${source} NAME_WE)
    string(REPLACE fuzz_ "" name ${target})
    add_executable(${target} ${source})
    if(name IN_LIST importers)
        target_link_libraries(${target} PRIVATE sbctl_library)
    else()
        target_link_libraries(${target} PRIVATE switchback_server)
    endif()

    if(SWITCHBACK_SANITIZE MATCHES fuzzer)
        target_link_options(${target} PRIVATE -fsanitize=fuzzer)
    else()
        target_sources(${target} PRIVATE replay.c)
        file(GLOB inputs CONFIGURE_DEPENDS inputs/${name}/*)
        add_test(NAME ${target} COMMAND ${target} ${inputs})
        set_tests_properties(${target} PROPERTIES TIMEOUT 120)
    endif()
endforeach()
