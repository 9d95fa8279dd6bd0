cmake_minimum_required(VERSION 4.4)
project(no_debugger C)

find_package(irhost REQUIRED)
add_executable(no_debugger no_debugger.c)
target_link_libraries(no_debugger PRIVATE irhost::core)
