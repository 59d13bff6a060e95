add_library(roofline_model STATIC
  Advice.cpp
  Annotation.cpp
  Comparison.cpp
  Integer.cpp
  Launch.cpp
  Levels.cpp
  Placement.cpp
  ReadJson.cpp
  Report.cpp
  Roofs.cpp
  Settings.cpp
  Standing.cpp
  Units.cpp
  Verdict.cpp
  WriteJson.cpp
  rules/BankConflict.cpp
  rules/CacheBound.cpp
  rules/Describe.cpp
  rules/DoublePromotion.cpp
  rules/LocalMemory.cpp
  rules/MemoryBound.cpp
  rules/Rules.cpp
  rules/Uncoalesced.cpp
  rules/UnexpectedBound.cpp
  rules/Waste.cpp)
target_link_libraries(roofline_model PUBLIC roofline_specs)
