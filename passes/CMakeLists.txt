add_library(roofline_passes STATIC)
roofline_add_sources(roofline_passes EXCEPT ^OptPlugin)
target_link_libraries(roofline_passes PUBLIC roofline_model)

add_library(RooflinePasses MODULE OptPlugin.cpp)
target_link_libraries(RooflinePasses PRIVATE roofline_passes)
set_target_properties(RooflinePasses PROPERTIES PREFIX "")
