add_executable(roofline-fake-program FakeCupti.cpp FakeProgram.cpp)
target_link_libraries(roofline-fake-program PRIVATE roofline_cupti ${CMAKE_DL_LIBS})
set_target_properties(roofline-fake-program PROPERTIES ENABLE_EXPORTS ON)
