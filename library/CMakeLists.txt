include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

file(GLOB library_sources CONFIGURE_DEPENDS *.c)
add_library(switchback_session OBJECT ${library_sources})
target_compile_definitions(switchback_session PRIVATE SB_BUILDING _POSIX_C_SOURCE=200809L)
target_link_libraries(switchback_session PRIVATE switchback_protocol)

# The same objects as the server has, of which only the header's names are to be seen.
set(parts switchback_session switchback_protocol switchback_json switchback_core)
if(TARGET cjson_objects)
    list(APPEND parts cjson_objects)
else()
    set(cjson_flag -lcjson)
    list(APPEND needed ${CJSON_LDFLAGS})
endif()
list(APPEND needed -lm)
set_target_properties(${parts} PROPERTIES C_VISIBILITY_PRESET hidden)
list(TRANSFORM parts REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "wasm32")
    add_executable(switchback_wasm ${objects})
    set_target_properties(switchback_wasm PROPERTIES OUTPUT_NAME switchback SUFFIX .wasm)
    target_link_options(switchback_wasm PRIVATE -mexec-model=reactor
                        LINKER:--export-dynamic,--export=malloc,--export=free,--strip-all)
    add_library(switchback_static STATIC ${objects})
    target_include_directories(switchback_static INTERFACE .)
    add_library(switchback::switchback ALIAS switchback_static)
    return()
endif()

set_target_properties(${parts} PROPERTIES POSITION_INDEPENDENT_CODE ON)
add_library(switchback_shared SHARED ${objects})
target_link_libraries(switchback_shared PRIVATE ${needed})
# C# looks for switchback.dll.
set_target_properties(switchback_shared PROPERTIES EXPORT_NAME switchback SOVERSION 0)
if(WIN32)
    set_target_properties(switchback_shared PROPERTIES PREFIX "")
    target_link_options(switchback_shared PRIVATE -static-libgcc)
endif()

if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" AND CMAKE_OBJCOPY)
    # Joined into one object, the inner names can be made local, and so cannot clash with a game's.
    add_custom_command(
        OUTPUT switchback.o
        COMMAND ${CMAKE_LINKER} -r -o switchback.o ${objects}
        COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=sb_* switchback.o
        DEPENDS ${parts} ${objects}
        COMMAND_EXPAND_LISTS VERBATIM)
    add_library(switchback_static STATIC switchback.o)
else()
    add_library(switchback_static STATIC ${objects})
endif()
target_link_libraries(switchback_static INTERFACE ${needed})

# In the build folder, the header has a folder to itself, as it does once installed.
configure_file(switchback.h ${PROJECT_BINARY_DIR}/include/switchback.h COPYONLY)
foreach(target switchback_shared switchback_static)
    set_target_properties(${target} PROPERTIES OUTPUT_NAME switchback LINKER_LANGUAGE C
                          LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                          ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>
                                                   $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endforeach()
add_library(switchback::switchback ALIAS switchback_shared)
add_library(switchback::switchback_static ALIAS switchback_static)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/switchback)
set(pkgconfig_folder ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
file(RELATIVE_PATH up_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(switchback.pc.in switchback.pc @ONLY)
write_basic_package_version_file(switchback-config-version.cmake COMPATIBILITY SameMajorVersion)
install(TARGETS switchback_shared switchback_static EXPORT switchback-config)
install(EXPORT switchback-config NAMESPACE switchback:: DESTINATION ${cmake_folder})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/switchback-config-version.cmake DESTINATION ${cmake_folder})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/switchback.pc DESTINATION ${pkgconfig_folder})
install(FILES switchback.h TYPE INCLUDE)
