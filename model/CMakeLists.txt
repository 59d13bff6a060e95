add_library(roofline_model STATIC
  Annotation.cpp
  Integer.cpp
  Launch.cpp
  ReadJson.cpp
  Report.cpp
  Settings.cpp
  Units.cpp
  Verdict.cpp
  WriteJson.cpp
  rules/Describe.cpp
  rules/MemoryBound.cpp
  rules/Rules.cpp
  rules/UnexpectedBound.cpp)
target_link_libraries(roofline_model PUBLIC roofline_specs)
