add_subdirectory(reference)
