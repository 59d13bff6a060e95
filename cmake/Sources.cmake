# Gives a target the .cpp files in and below the current folder, but for those
# that match EXCEPT.
#
# Most of a file's compile time goes to LLVM's headers and to templates that its
# neighbours use too, so the files of a folder are compiled as one unit. Their
# file-local names must therefore differ.
function(roofline_add_sources target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" EXCEPT "")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  if(arg_EXCEPT)
    list(FILTER sources EXCLUDE REGEX ${arg_EXCEPT})
  endif()
  target_sources(${target} PRIVATE ${sources})
  set_target_properties(${target} PROPERTIES
    UNITY_BUILD ${ROOFLINE_UNITY} UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    get_filename_component(folder ${source} DIRECTORY)
    string(MAKE_C_IDENTIFIER "in/${folder}" group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()
