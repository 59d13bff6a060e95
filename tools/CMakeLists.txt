find_package(CLI11 REQUIRED)
find_path(CAIRO_INCLUDE_DIR cairo.h PATH_SUFFIXES cairo REQUIRED)
find_library(CAIRO_LIBRARY cairo REQUIRED)
find_package(ZLIB REQUIRED)

foreach(asset html/page.css html/page.js)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${asset})
  file(READ ${asset} text)
  file(CONFIGURE OUTPUT ${asset}.inc CONTENT "R\"asset(@text@)asset\"" @ONLY)
endforeach()

add_library(roofline_tools STATIC)
# The library for the language server protocol came with LLVM 22.
if(llvm_major LESS 22)
  set(left_out |^clangd/)
endif()
roofline_add_sources(roofline_tools EXCEPT ^main|^Options${left_out})
target_compile_definitions(roofline_tools PUBLIC
  ROOFLINE_VERSION="${PROJECT_VERSION}" ROOFLINE_LLVM_BINDIR="${llvm_bindir}")
target_include_directories(roofline_tools SYSTEM PUBLIC ${CAIRO_INCLUDE_DIR})
target_link_libraries(roofline_tools
  PUBLIC roofline_engine ${CAIRO_LIBRARY} PRIVATE ZLIB::ZLIB)

add_executable(roofline main.cpp Options.cpp)
set_target_properties(roofline PROPERTIES UNITY_BUILD ${ROOFLINE_UNITY})
target_link_libraries(roofline PRIVATE roofline_tools CLI11::CLI11)
# CLI11 is slow to optimise, and parses one line.
target_compile_options(roofline PRIVATE $<$<CONFIG:Release>:-O1>)
add_dependencies(roofline roofline_plugin)
