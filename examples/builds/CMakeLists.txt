cmake_minimum_required(VERSION 4.4)
project(cart NONE)

find_package(irhost REQUIRED)
irhost_apply(../workbench/cart.js cart.js
  SCRIPT ../workbench/tidy.lua
  OPTIONS --rule "var $A = 0;" "let $A = 0;" --source-map)
add_custom_target(cart ALL DEPENDS cart.js)
