# What `cmake --install` and CPack install.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(here ${CMAKE_CURRENT_LIST_DIR})

install(TARGETS irhost)
install(DIRECTORY docs/ TYPE DOC)
install(DIRECTORY examples TYPE DOC USE_SOURCE_PERMISSIONS)
install(FILES ${here}/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME irhost)
install(FILES ${here}/completion.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions RENAME _irhost)

add_custom_command(TARGET irhost POST_BUILD COMMAND irhost --script ${here}/manual.lua
  --arg irhost=$<TARGET_FILE:irhost> --arg output=irhost.1)
install(FILES ${PROJECT_BINARY_DIR}/irhost.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

# For editors: the node types, and the library, whose annotations describe the API.
install(DIRECTORY passes-lua/ ${PROJECT_BINARY_DIR}/definitions DESTINATION ${CMAKE_INSTALL_DATADIR}/irhost/lua
  FILES_MATCHING PATTERN *.lua)

# Objects that were made for link-time optimisation would suit only this very compiler.
set(library irhost_core)
if(CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE AND (CMAKE_BUILD_TYPE STREQUAL Release OR CMAKE_CONFIGURATION_TYPES))
  set(library irhost_portable)
  add_library(${library} STATIC ${host_sources})
  target_include_directories(${library} PRIVATE $<TARGET_PROPERTY:irhost_core,INCLUDE_DIRECTORIES>)
  target_compile_options(${library} PRIVATE $<TARGET_PROPERTY:irhost_core,COMPILE_OPTIONS>)
  set_target_properties(${library} PROPERTIES INTERPROCEDURAL_OPTIMIZATION_RELEASE OFF)
endif()
install(FILES $<TARGET_FILE:${library}> TYPE LIB RENAME libirhost.a)
install(DIRECTORY host/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/irhost
  FILES_MATCHING PATTERN *.h PATTERN *.def PATTERN install EXCLUDE)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/irhost)
list(APPEND core_needs pthread ${CMAKE_DL_LIBS} m)
configure_package_config_file(${here}/irhost-config.cmake.in irhost-config.cmake INSTALL_DESTINATION ${package}
  PATH_VARS CMAKE_INSTALL_BINDIR CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(irhost-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/irhost-config.cmake ${PROJECT_BINARY_DIR}/irhost-config-version.cmake
  ${here}/irhost-apply.cmake DESTINATION ${package})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The irhost developers")
set(CPACK_PACKAGE_DESCRIPTION "irhost reads a program, hands its tree to Lua scripts, and prints the result.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libgit2-${git2_abi}, libedit2") # loaded on first use, so not found by the above
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gcc, libgmp-dev, libpcre2-dev, libunistring-dev, libutf8proc-dev")
include(CPack)
