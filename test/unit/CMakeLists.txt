find_package(GTest REQUIRED)

add_executable(roofline-unit-tests)
roofline_add_sources(roofline-unit-tests)
target_link_libraries(roofline-unit-tests
  PRIVATE roofline_election roofline_tools GTest::gtest_main)
target_compile_options(roofline-unit-tests PRIVATE $<$<CONFIG:Release>:-O1>)
