find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)

# Reading and writing JSON, which the clients share.
file(GLOB json_sources CONFIGURE_DEPENDS json/*.c)
find_library(MBEDCRYPTO_LIBRARY mbedcrypto REQUIRED)
add_library(switchback_json STATIC ${json_sources})
target_link_libraries(switchback_json PUBLIC switchback_core PkgConfig::CJSON Threads::Threads
                                             ${MBEDCRYPTO_LIBRARY})

file(GLOB protocol_sources CONFIGURE_DEPENDS *.c delta/*.c methods/*.c state/*.c)
add_library(switchback_protocol STATIC ${protocol_sources})
target_link_libraries(switchback_protocol PUBLIC switchback_json)
