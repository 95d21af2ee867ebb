find_package(PkgConfig REQUIRED)
pkg_check_modules(SBCTL_LIBS REQUIRED IMPORTED_TARGET expat zlib libzstd)
# Debian 12 has no pkg-config files for these.
foreach(library mbedtls mbedx509 mbedcrypto wslay)
    find_library(${library}_LIBRARY ${library} REQUIRED)
    list(APPEND transport_libraries ${${library}_LIBRARY})
endforeach()

file(GLOB_RECURSE sbctl_sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sbctl_sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c)
add_library(sbctl_library STATIC ${sbctl_sources})
target_compile_definitions(sbctl_library PUBLIC _GNU_SOURCE)
target_link_libraries(sbctl_library PUBLIC switchback_script switchback_token switchback_protocol
                                           PkgConfig::SBCTL_LIBS ${transport_libraries})

add_executable(sbctl main.c)
target_link_libraries(sbctl PRIVATE sbctl_library)
