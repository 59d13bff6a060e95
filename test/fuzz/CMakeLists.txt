# Always compiled, so that they cannot rot; linked only where libFuzzer is wanted.
option(ROOFLINE_FUZZ "Link the fuzz targets with libFuzzer" OFF)

foreach(target IN ITEMS AnnotationFuzzer PtxFuzzer)
  if(ROOFLINE_FUZZ)
    add_executable(${target} ${target}.cpp)
    target_link_options(${target} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${target} OBJECT ${target}.cpp)
    target_compile_options(${target} PRIVATE -O0)
  endif()
  target_link_libraries(${target} PRIVATE roofline_passes)
endforeach()
