# roofline_enable(<target> [GPU <name>] [ARGS <plugin argument>...])
#
# Loads the plugin while the target's CUDA files compile.
include_guard(GLOBAL)

function(roofline_enable target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "GPU" "ARGS")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "roofline_enable: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  # Without CMake's CUDA language, a project gives its C++ compiler -x cuda.
  set(language CXX)
  if(CMAKE_CUDA_COMPILER_ID)
    set(language CUDA)
  endif()
  set(compiler "${CMAKE_${language}_COMPILER_ID} ${CMAKE_${language}_COMPILER_VERSION}")
  get_target_property(major roofline::plugin ROOFLINE_CLANG_MAJOR)
  if(NOT compiler MATCHES "^Clang ${major}\\.")
    message(FATAL_ERROR "roofline_enable: the plugin needs Clang ${major}, and the ${language} "
      "compiler is ${compiler}. Set CMAKE_${language}_COMPILER, or use roofline_check.")
  endif()

  if(arg_GPU)
    list(APPEND arg_ARGS "gpu=${arg_GPU}")
  endif()
  list(TRANSFORM arg_ARGS PREPEND -fplugin-arg-roofline-)
  foreach(flag "-fplugin=$<TARGET_FILE:roofline::plugin>" ${arg_ARGS})
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:${language}>:${flag}>")
  endforeach()
  add_dependencies(${target} roofline::plugin)
endfunction()
