add_subdirectory(fuzz)
add_subdirectory(reference)
add_subdirectory(unit)
if(TARGET roofline_rt)
  add_subdirectory(measure)
  add_subdirectory(shim)
endif()

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
