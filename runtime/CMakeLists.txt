find_package(CUDAToolkit 12.4 QUIET)
if(NOT CUDAToolkit_FOUND)
  message(WARNING "CUDA 12.4 or later was not found, so 'roofline predict', "
    "'roofline run' and 'roofline measure' will not work. "
    "Set CUDAToolkit_ROOT to name one.")
  return()
endif()

add_library(roofline_cuda INTERFACE)
target_include_directories(roofline_cuda INTERFACE ${PROJECT_SOURCE_DIR})
target_include_directories(roofline_cuda SYSTEM INTERFACE ${CUDAToolkit_INCLUDE_DIRS})
target_compile_options(roofline_cuda
  INTERFACE -Wall -Wextra -Wno-missing-field-initializers
            $<$<BOOL:${ROOFLINE_WERROR}>:-Werror>)
target_link_libraries(roofline_cuda INTERFACE Threads::Threads ${CMAKE_DL_LIBS})

add_subdirectory(record)
add_subdirectory(standin)

find_path(CUPTI_INCLUDE_DIR cupti.h
  HINTS ${CUDAToolkit_INCLUDE_DIRS} ${CUDAToolkit_BIN_DIR}/../extras/CUPTI/include)
if(NOT CUPTI_INCLUDE_DIR OR NOT TARGET CUDA::cupti)
  message(WARNING "The CUDA toolkit has no CUPTI, so "
    "'roofline run' and 'roofline measure' will not work.")
  return()
endif()

add_library(roofline_cupti INTERFACE)
target_include_directories(roofline_cupti SYSTEM INTERFACE ${CUPTI_INCLUDE_DIR})
target_link_libraries(roofline_cupti INTERFACE roofline_cuda CUDA::cupti)

add_library(roofline_rt SHARED
  shim/Buffers.cpp
  shim/Injection.cpp
  shim/LaunchLog.cpp
  shim/Recorder.cpp)
target_link_libraries(roofline_rt PRIVATE roofline_record roofline_cupti)
# Its thread and its exit handler outlive any dlclose.
target_link_options(roofline_rt PRIVATE LINKER:-z,nodelete)

add_subdirectory(measure)
