file(GLOB example_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/*.cc)
foreach(example_source ${example_sources})
  get_filename_component(example ${example_source} NAME_WE)
  build_lib_example(
    NAME ${example}
    SOURCE_FILES ${example}.cc
    LIBRARIES_TO_LINK ${libadhoc-charging}
  )
endforeach()
