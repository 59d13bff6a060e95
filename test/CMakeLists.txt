add_subdirectory(fuzz)
add_subdirectory(reference)
add_subdirectory(unit)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
