# Defines roofline_llvm, which every target links, and roofline_clang.

find_program(LLVM_CONFIG NAMES llvm-config-22 llvm-config-19 llvm-config REQUIRED)
foreach(query version includedir libdir bindir)
  execute_process(COMMAND ${LLVM_CONFIG} --${query}
    OUTPUT_VARIABLE llvm_${query} OUTPUT_STRIP_TRAILING_WHITESPACE)
endforeach()
string(REGEX MATCH "^[0-9]+" llvm_major "${llvm_version}")
if(NOT llvm_major MATCHES "^(19|22)$")
  message(FATAL_ERROR "roofline needs LLVM 22 or 19, but ${LLVM_CONFIG} is "
    "${llvm_version}. Run tools/dev build, or set -DLLVM_CONFIG=PATH.")
endif()
find_library(LLVM_LIBRARY NAMES LLVM-${llvm_major} LLVM
  PATHS ${llvm_libdir} NO_DEFAULT_PATH REQUIRED)
find_library(CLANG_LIBRARY NAMES clang-cpp
  PATHS ${llvm_libdir} NO_DEFAULT_PATH REQUIRED)

add_library(roofline_llvm INTERFACE)
target_include_directories(roofline_llvm
  INTERFACE ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
target_include_directories(roofline_llvm SYSTEM INTERFACE ${llvm_includedir})
target_compile_options(roofline_llvm
  INTERFACE -Wall -Wextra -Wno-missing-field-initializers -fno-rtti
            $<$<BOOL:${ROOFLINE_WERROR}>:-Werror>)
# GCC 12 raises these falsely, inside std::string and std::vector.
target_compile_options(roofline_llvm INTERFACE
  "$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-maybe-uninitialized;-Wno-stringop-overflow>")
find_package(Threads REQUIRED)
target_link_libraries(roofline_llvm INTERFACE ${LLVM_LIBRARY} Threads::Threads)

add_library(roofline_clang INTERFACE)
target_link_libraries(roofline_clang INTERFACE ${CLANG_LIBRARY} roofline_llvm)
