find_package(GTest REQUIRED)

add_executable(roofline-unit-tests
  GpuTest.cpp
  ImportTest.cpp
  LatticeTest.cpp
  ModelTest.cpp
  PlotTest.cpp
  PluginSupportTest.cpp
  PtxParserTest.cpp)
target_link_libraries(roofline-unit-tests
  PRIVATE roofline_passes roofline_plugin_support roofline_tools GTest::gtest_main)
