# Apart, so that a unit test can link it without Clang.
add_library(roofline_election STATIC Election.cpp)
target_link_libraries(roofline_election PUBLIC roofline_support)

add_library(roofline_plugin MODULE)
roofline_add_sources(roofline_plugin EXCEPT ^Election)
target_link_libraries(roofline_plugin
  PRIVATE roofline_election roofline_engine roofline_clang ${CMAKE_DL_LIBS})
target_link_options(roofline_plugin PRIVATE LINKER:--no-undefined,-z,initfirst)
set_target_properties(roofline_plugin PROPERTIES OUTPUT_NAME roofline PREFIX "")
