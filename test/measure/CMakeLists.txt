add_executable(roofline-measure-fake FakeCuda.cpp)
target_link_libraries(roofline-measure-fake PRIVATE roofline_measure_host)
