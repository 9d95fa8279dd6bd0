# irhost_apply(INPUT OUTPUT [SCRIPT file...] [PASS name...] [OPTIONS word...])
#
# Makes OUTPUT from INPUT by the steps in the order given, and again whenever anything that the run
# read has changed. INPUT and scripts are relative to the source folder; OUTPUT, and any path among
# the OPTIONS, to the build folder.
function(irhost_apply input output)
  get_filename_component(input "${input}" ABSOLUTE)
  get_filename_component(output "${output}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  set(words "")
  set(keyword "")
  cmake_parse_arguments(PARSE_ARGV 2 given "" "" "") # keeps the semicolons inside a word
  foreach(word IN LISTS given_UNPARSED_ARGUMENTS)
    if(word MATCHES "^(SCRIPT|PASS|OPTIONS)$")
      set(keyword ${word})
    elseif(keyword MATCHES SCRIPT)
      get_filename_component(word "${word}" ABSOLUTE)
      list(APPEND words --script "${word}")
    elseif(keyword MATCHES PASS)
      list(APPEND words --pass "${word}")
    elseif(keyword MATCHES OPTIONS)
      string(REPLACE ";" "$<SEMICOLON>" word "${word}")
      list(APPEND words "${word}")
    else()
      message(FATAL_ERROR "irhost_apply: expected SCRIPT, PASS or OPTIONS, found '${word}'")
    endif()
  endforeach()
  add_custom_command(OUTPUT "${output}"
    COMMAND irhost::irhost ${words} --depfile "${output}.d" -o "${output}" "${input}"
    DEPENDS "${input}" irhost::irhost
    DEPFILE "${output}.d"
    VERBATIM)
endfunction()
