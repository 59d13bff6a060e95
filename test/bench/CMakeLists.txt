add_executable(roofline-time-counting TimeCounting.cpp)
target_link_libraries(roofline-time-counting PRIVATE roofline_engine)
