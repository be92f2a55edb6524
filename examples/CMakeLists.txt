foreach(example charging-costs charging-line charging-manet charging-minimal)
  build_lib_example(
    NAME ${example}
    SOURCE_FILES ${example}.cc
    LIBRARIES_TO_LINK ${libadhoc-charging}
  )
endforeach()
