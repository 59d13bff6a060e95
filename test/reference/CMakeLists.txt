add_executable(roofline-reference
  Arguments.cpp
  Builtins.cpp
  Decoder.cpp
  Interpreter.cpp
  Launch.cpp
  Main.cpp
  Memory.cpp
  Values.cpp)
target_link_libraries(roofline-reference PRIVATE roofline_llvm)
