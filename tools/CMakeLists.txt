find_package(CLI11 REQUIRED)

add_executable(roofline
  Compile.cpp
  Sources.cpp
  Table.cpp
  Toolchain.cpp
  analyze/Analyze.cpp
  analyze/ComparisonView.cpp
  analyze/ExplainView.cpp
  analyze/TextView.cpp
  calc/Calc.cpp
  calc/ListGpus.cpp
  flags/Flags.cpp
  main.cpp
  measure/Measure.cpp
  report/Join.cpp
  report/ReportCommand.cpp
  report/TimesView.cpp
  report/TraceReader.cpp
  run/Manifest.cpp
  run/Run.cpp
  run/TraceFolder.cpp)
target_compile_definitions(roofline PRIVATE
  ROOFLINE_VERSION="${PROJECT_VERSION}" ROOFLINE_LLVM_BINDIR="${llvm_bindir}")
target_link_libraries(roofline PRIVATE roofline_model CLI11::CLI11)
add_dependencies(roofline roofline_plugin)
