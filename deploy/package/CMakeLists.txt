# What `cmake --install` and `cpack` deliver, besides the library.
include(GNUInstallDirs)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME programs)
install(TARGETS switchback sbctl)
install(FILES switchback.1 sbctl.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES switchback.service DESTINATION lib/systemd/system)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ ${PROJECT_SOURCE_DIR}/examples TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Switchback project" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "railway simulation server for multiplayer games")
set(CPACK_PACKAGE_DESCRIPTION "Clients lay track and schedule trains over TCP, WebSocket or HTTP.
The server routes the trains, keeps them apart and stores the world.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_SOURCE_DIR}/postinst
                                       ${CMAKE_CURRENT_SOURCE_DIR}/prerm)
include(CPack)
