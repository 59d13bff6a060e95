find_package(GTest REQUIRED)

add_executable(roofline-unit-tests
  GpuTest.cpp
  LatticeTest.cpp
  ModelTest.cpp
  PluginSupportTest.cpp
  PtxParserTest.cpp)
target_link_libraries(roofline-unit-tests
  PRIVATE roofline_passes roofline_plugin_support GTest::gtest_main)
