add_executable(roofline-fit-time FitTime.cpp)
target_link_libraries(roofline-fit-time PRIVATE roofline_model)
