# A build for another platform has only the programs that print hashes.
if(NOT SWITCHBACK_PROGRAMS)
    add_subdirectory(support)
    add_subdirectory(golden)
    return()
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)

# Builds every C file in the calling folder into one Criterion program, linked to the rest of ARGN.
function(add_criterion_suite name)
    file(GLOB sources CONFIGURE_DEPENDS *.c)
    add_executable(${name} ${sources})
    target_compile_definitions(${name} PRIVATE _GNU_SOURCE SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                               BUILD_DIR="${PROJECT_BINARY_DIR}")
    target_link_libraries(${name} PRIVATE PkgConfig::CRITERION ${ARGN})
    add_test(NAME ${name} COMMAND ${name})
    # Criterion reports a leak as a pass unless the sanitizer aborts.
    set_tests_properties(${name} PROPERTIES ENVIRONMENT ASAN_OPTIONS=abort_on_error=1)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
    get_filename_component(folder ${suite} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
