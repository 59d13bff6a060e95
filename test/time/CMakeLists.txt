find_package(CUDAToolkit REQUIRED)
add_executable(roofline-occupancy-oracle OccupancyOracle.cpp)
target_include_directories(roofline-occupancy-oracle SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(roofline-occupancy-oracle PRIVATE roofline_model)
