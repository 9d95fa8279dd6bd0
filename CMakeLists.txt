cmake_minimum_required(VERSION 4.4)
project(irhost VERSION 0.1.0 DESCRIPTION "A host for compiler passes written in Lua" LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, RelWithDebInfo or Debug" FORCE)
endif()
option(IRHOST_WERROR "Treat warnings as errors" OFF)
option(IRHOST_LTO "Optimise across files in a Release build" ON)
set(IRHOST_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_C_COMPILER_VERSION VERSION_LESS 16
   OR CMAKE_C_COMPILER_ID STREQUAL Clang AND CMAKE_C_COMPILER_VERSION VERSION_LESS 22)
  message(FATAL_ERROR "irhost needs GCC 16 or Clang 22, not ${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}")
endif()
set(CMAKE_C_STANDARD 23)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
string(REPLACE , "" sanitizers "${IRHOST_SANITIZE}") # a comma would part the arguments below
add_compile_definitions(_GNU_SOURCE IR_IS_SANITIZED=$<BOOL:${sanitizers}>)
# A node's words are read both as an array and through a struct for its type.
add_compile_options(-fno-strict-aliasing -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${IRHOST_WERROR})
if(IRHOST_SANITIZE)
  add_compile_options(-fsanitize=${IRHOST_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${IRHOST_SANITIZE})
elseif(IRHOST_LTO)
  include(CheckIPOSupported)
  check_ipo_supported(RESULT CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE)
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED libutf8proc gmp libpcre2-8)
pkg_check_modules(GIT2 REQUIRED libgit2)
pkg_check_modules(EDIT REQUIRED libedit)
pkg_search_module(LUA REQUIRED lua5.4 lua-5.4 lua54)
find_program(LUA_PROGRAM NAMES lua5.4 lua54 lua REQUIRED)
# Static libraries where there are any: their calls are direct, and there is less to load.
find_library(LUA_LIBRARY NAMES liblua5.4.a ${LUA_LIBRARIES} HINTS ${LUA_LIBRARY_DIRS} REQUIRED)
set(core_needs ${LIBRARIES_LIBRARIES} unistring) # the last for the names of characters
foreach(name ${core_needs})
  find_library(${name}_LIBRARY NAMES lib${name}.a ${name} HINTS ${LIBRARIES_LIBRARY_DIRS} REQUIRED)
  list(APPEND core_libraries ${${name}_LIBRARY})
endforeach()
string(REGEX MATCH "^[0-9]+\\.[0-9]+" git2_abi ${GIT2_VERSION})
# libedit's version does not tell the name that it is loaded by, and systems differ.
file(REAL_PATH ${EDIT_LIBDIR}/libedit.so edit_file)
string(REGEX MATCH "libedit\\.so(\\.[0-9]+)?" edit_name ${edit_file})

# The core: everything that does not know Lua.
file(GLOB_RECURSE host_sources CONFIGURE_DEPENDS host/*.c)
add_library(irhost_core STATIC ${host_sources})
target_include_directories(irhost_core PUBLIC host ${LIBRARIES_INCLUDE_DIRS} PRIVATE ${GIT2_INCLUDE_DIRS})
target_link_libraries(irhost_core PUBLIC ${core_libraries} Threads::Threads ${CMAKE_DL_LIBS} m)
set_source_files_properties(host/driver/libgit2.c PROPERTIES
  COMPILE_DEFINITIONS IR_LIBGIT2="libgit2.so.${git2_abi}")
set_source_files_properties(host/driver/terminal.c PROPERTIES COMPILE_DEFINITIONS IR_LIBEDIT="${edit_name}")

# The modules of passes-lua, as bytecode. Those that end in .d.lua only declare types.
file(GLOB_RECURSE lua_modules CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/passes-lua passes-lua/*.lua
  passes-lua/irhost/explain/*)
list(FILTER lua_modules EXCLUDE REGEX "\\.d\\.lua$")
list(TRANSFORM lua_modules PREPEND passes-lua/ OUTPUT_VARIABLE lua_files)
add_custom_command(OUTPUT lua_modules.c BYPRODUCTS lua_modules.bin
  COMMAND ${LUA_PROGRAM} ${PROJECT_SOURCE_DIR}/bindings/embed.lua lua_modules
          ${PROJECT_SOURCE_DIR}/passes-lua ${lua_modules}
  DEPENDS bindings/embed.lua ${lua_files})

file(GLOB_RECURSE binding_sources CONFIGURE_DEPENDS bindings/*.c)
add_executable(irhost ${binding_sources} lua_modules.c)
target_include_directories(irhost PRIVATE bindings)
target_include_directories(irhost SYSTEM PRIVATE ${LUA_INCLUDE_DIRS})
target_link_libraries(irhost PRIVATE irhost_core ${LUA_LIBRARY} c m) # see bindings/libm.c
target_link_options(irhost PRIVATE LINKER:--as-needed)
if(NOT IRHOST_SANITIZE)
  target_link_options(irhost PRIVATE -no-pie) # relocating the schemas would be a tenth of a small run
endif()
set_source_files_properties(bindings/main.c PROPERTIES
  COMPILE_DEFINITIONS IR_VERSION="${PROJECT_VERSION}")

# Node types for editors, and for the type checker of `./dev lint`.
add_custom_command(TARGET irhost POST_BUILD COMMAND irhost --definitions definitions)

include(host/install/install.cmake)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
