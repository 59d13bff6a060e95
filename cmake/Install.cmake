# The command finds its parts from its own place, so the folders are fixed. With
# the prefix /usr, "lib" is also where clang looks for a bare -fplugin=roofline.so.

set_target_properties(roofline_plugin PROPERTIES EXPORT_NAME plugin
  ROOFLINE_CLANG_MAJOR ${llvm_major} EXPORT_PROPERTIES ROOFLINE_CLANG_MAJOR)
add_executable(roofline::roofline ALIAS roofline)
add_library(roofline::plugin ALIAS roofline_plugin)
include(share/roofline/cmake/RooflineCheck.cmake)
include(share/roofline/cmake/RooflineEnable.cmake)

# The build tree has the same layout.
set(tree ${PROJECT_BINARY_DIR})
if(IS_SYMLINK ${tree}/share)
  file(REMOVE ${tree}/share)
endif()
file(MAKE_DIRECTORY ${tree}/share/doc ${tree}/bin)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/share/roofline ${tree}/share/roofline SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/docs ${tree}/share/doc/roofline SYMBOLIC)
file(CREATE_LINK roofline ${tree}/bin/roofline-clangd SYMBOLIC)

if(NOT CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  return()
endif()

install(TARGETS roofline roofline_plugin EXPORT rooflineTargets
  RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
install(TARGETS RooflinePasses DESTINATION lib)
if(TARGET roofline_standin)
  install(TARGETS roofline_standin DESTINATION lib)
endif()
if(TARGET roofline_rt)
  install(TARGETS roofline_rt roofline-measure DESTINATION lib)
endif()
install(FILES ${tree}/bin/roofline-clangd DESTINATION bin)
install(DIRECTORY share/roofline DESTINATION share)
install(DIRECTORY docs/ examples integrations DESTINATION share/doc/roofline)
install(FILES CHANGELOG.md DESTINATION share/doc/roofline)
# Links into the source tree would lead nowhere.
install(CODE [=[
  file(GLOB pages "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/share/doc/roofline/*.md")
  foreach(page IN LISTS pages)
    file(READ "${page}" text)
    string(REGEX REPLACE "\\]\\(\\.\\./(examples|integrations)" "](\\1" text "${text}")
    string(REGEX REPLACE "\\[([^][]*)\\]\\(\\.\\./[^)]*\\)" "\\1" text "${text}")
    string(REPLACE "](docs/" "](" text "${text}")
    file(WRITE "${page}" "${text}")
  endforeach()
]=])
install(FILES LICENSE DESTINATION share/doc/roofline RENAME copyright)
install(FILES share/completions/roofline.sh
  DESTINATION share/bash-completion/completions RENAME roofline)
install(FILES share/completions/_roofline DESTINATION share/zsh/vendor-completions)
install(FILES share/completions/roofline.fish DESTINATION share/fish/vendor_completions.d)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(rooflineConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT rooflineTargets NAMESPACE roofline:: DESTINATION lib/cmake/roofline)
install(FILES cmake/rooflineConfig.cmake ${tree}/rooflineConfigVersion.cmake
  DESTINATION lib/cmake/roofline)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The roofline developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Counts FLOPs and bytes in CUDA kernels at compile time")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "A Clang plugin and a command that say what limits a kernel, with no GPU.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps may miss libllvm, which it finds through a link.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-${llvm_major}, libllvm${llvm_major}")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS fonts-dejavu-core)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clangd, git")
include(CPack)
