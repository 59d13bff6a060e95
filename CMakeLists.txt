cmake_minimum_required(VERSION 3.20)
project(roofline VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(ROOFLINE_TESTS "Build the tests" OFF)
option(ROOFLINE_WERROR "Treat compiler warnings as errors" OFF)

include(cmake/Llvm.cmake)

add_subdirectory(specs)
add_subdirectory(model)
add_subdirectory(passes)
add_subdirectory(plugin)
add_subdirectory(runtime)
add_subdirectory(tools)
if(ROOFLINE_TESTS)
  add_subdirectory(test)
endif()

# The build tree has the layout of an installation: bin, lib and share.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/share ${PROJECT_BINARY_DIR}/share SYMBOLIC)
