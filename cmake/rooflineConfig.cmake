include("${CMAKE_CURRENT_LIST_DIR}/rooflineTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/../../../share/roofline/cmake/RooflineCheck.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/../../../share/roofline/cmake/RooflineEnable.cmake")
