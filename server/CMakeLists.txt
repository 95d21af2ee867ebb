find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(LIBUV REQUIRED IMPORTED_TARGET libuv)
pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET sqlite3)
find_library(WSLAY_LIBRARY wslay REQUIRED)
find_library(MBEDTLS_LIBRARY mbedtls REQUIRED)
find_library(MBEDX509_LIBRARY mbedx509 REQUIRED)

# The viewer, the library that it runs on and the demo are part of the program.
file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     ${PROJECT_SOURCE_DIR}/clients/viewer/* ${PROJECT_SOURCE_DIR}/clients/js/src/*)
list(FILTER embedded INCLUDE REGEX "\\.(html|css|js|svg|png|ico|woff2)$")
list(FILTER embedded EXCLUDE REGEX "/node_modules/|/src/local|/tests?/|\\.config\\.js$")
list(APPEND embedded examples/demo.jsonl)
list(TRANSFORM embedded PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE embedded_files)
list(JOIN embedded "," embedded)
add_custom_command(
    OUTPUT embedded.c
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DFILES=${embedded} -DOUTPUT=embedded.c
            -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
    DEPENDS embed.cmake ${embedded_files}
    VERBATIM)

# Everything but main, so that tests can link it.
file(GLOB_RECURSE server_sources CONFIGURE_DEPENDS *.c)
list(FILTER server_sources EXCLUDE REGEX "/server/main\\.c$")
add_library(switchback_server STATIC ${server_sources} embedded.c)
target_compile_definitions(switchback_server PUBLIC _GNU_SOURCE)
target_link_libraries(switchback_server
    PUBLIC switchback_protocol switchback_script ${MBEDTLS_LIBRARY} ${MBEDX509_LIBRARY}
           switchback_token ${WSLAY_LIBRARY} PkgConfig::LIBUV PkgConfig::SQLITE Threads::Threads)

add_library(switchback_main OBJECT main.c)
target_link_libraries(switchback_main PUBLIC switchback_server)
# Failed asserts go to guard.c.
target_link_options(switchback_main INTERFACE LINKER:--wrap=__assert_fail)

add_executable(switchback)
target_link_libraries(switchback PRIVATE switchback_main)
