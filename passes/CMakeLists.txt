file(GLOB s CONFIGURE_DEPENDS */*.cpp *.cpp)
add_library(roofline_passes STATIC ${s})
target_link_libraries(roofline_passes PUBLIC roofline_model)
