# Machine code for each family, since a driver that is older than the toolkit
# cannot compile its PTX. sm_86 needs its own to use all its fp32 lanes.
set(architectures
  -gencode=arch=compute_75,code=sm_75
  -gencode=arch=compute_80,code=[sm_80,sm_86]
  -gencode=arch=compute_89,code=sm_89
  -gencode=arch=compute_90,code=[sm_90,compute_90])
if(CUDAToolkit_VERSION VERSION_LESS 13)
  list(APPEND architectures -gencode=arch=compute_70,code=sm_70)
endif()
if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.8)
  list(APPEND architectures -gencode=arch=compute_90,code=[sm_100,sm_120])
endif()
add_custom_command(OUTPUT Kernels.o
  COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -std=c++17 ${architectures}
          -Wno-deprecated-gpu-targets -Xcompiler=-fPIC -I${PROJECT_SOURCE_DIR}
          -c ${CMAKE_CURRENT_SOURCE_DIR}/Kernels.cu -o Kernels.o
  DEPENDS Kernels.cu Benchmarks.def Benchmarks.h
  VERBATIM)

# Apart from CUDA's library, so that the tests can put a fake in its place.
add_library(roofline_measure_host OBJECT
  Device.cpp Rates.cpp WriteYaml.cpp main.cpp)
# As with nvcc's own command line, whose host compiler may be old.
set_target_properties(roofline_measure_host PROPERTIES CXX_STANDARD 17)
target_include_directories(roofline_measure_host PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(roofline_measure_host
  SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
target_compile_options(roofline_measure_host
  PUBLIC -Wall -Wextra $<$<BOOL:${ROOFLINE_WERROR}>:-Werror>)

add_executable(roofline-measure ${CMAKE_CURRENT_BINARY_DIR}/Kernels.o)
target_link_libraries(roofline-measure
  PRIVATE roofline_measure_host CUDA::cudart_static rt)
set_target_properties(roofline-measure PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
