# Every *_test.c is a cmocka program, and every *_test.lua a script that irhost runs: see harness.lua.
pkg_check_modules(CMOCKA IMPORTED_TARGET cmocka)
file(GLOB_RECURSE c_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.c)
if(CMOCKA_FOUND)
  foreach(source IN LISTS c_tests)
    string(REGEX REPLACE "_test\\.c$" "" name ${source})
    string(REPLACE / _ program ${name}_test)
    add_executable(${program} ${source})
    target_link_libraries(${program} PRIVATE irhost_core PkgConfig::CMOCKA)
    add_test(NAME ${name} COMMAND ${program})
  endforeach()
else()
  message(WARNING "cmocka is not installed, so the C tests are left out")
endif()

add_executable(no_debugger ../examples/c_pass/no_debugger.c)
target_link_libraries(no_debugger PRIVATE irhost_core)
add_test(NAME examples/c_pass COMMAND no_debugger ${PROJECT_SOURCE_DIR}/examples/workbench/cart.js)
set_tests_properties(examples/c_pass PROPERTIES PASS_REGULAR_EXPRESSION "  }\n  return coupon")

# libFuzzer supplies main(), so without it the targets are only compiled.
file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz/*.c)
if(IRHOST_SANITIZE MATCHES fuzzer)
  list(FILTER binding_sources EXCLUDE REGEX "/main\\.c$")
  add_executable(fuzz ${fuzz_sources} ${binding_sources} ${PROJECT_BINARY_DIR}/lua_modules.c)
  add_dependencies(fuzz irhost) # which makes lua_modules.c
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
else()
  add_library(fuzz OBJECT ${fuzz_sources})
endif()
target_compile_definitions(fuzz PRIVATE ROOT="${PROJECT_SOURCE_DIR}")
target_include_directories(fuzz PRIVATE ../bindings)
target_include_directories(fuzz SYSTEM PRIVATE ${LUA_INCLUDE_DIRS})
target_link_libraries(fuzz PRIVATE irhost_core ${LUA_LIBRARY} m)

file(GLOB_RECURSE lua_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.lua)
foreach(source IN LISTS lua_tests)
  string(REGEX REPLACE "_test\\.lua$" "" name ${source})
  add_test(NAME ${name}
    COMMAND irhost -e "package.path = 'tests/?.lua'" --script tests/${source} -e "require('harness').finish()"
            --arg irhost=$<TARGET_FILE:irhost> --arg root=${PROJECT_SOURCE_DIR}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()
