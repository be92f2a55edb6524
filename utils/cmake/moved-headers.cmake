# For each public header, ns-3 writes a stub that includes it, and never rewrites that stub. After
# an upgrade that moved the header, the stub would point nowhere, so it is removed here.

file(GLOB stubs ${CMAKE_HEADER_OUTPUT_DIRECTORY}/charging-*.h)
foreach(stub ${stubs})
  set(header ${stub}) # Some releases make a link instead.
  if(EXISTS ${stub})
    file(STRINGS ${stub} first_line LIMIT_COUNT 1)
    if(first_line MATCHES "^#include \"(/.*)\"$")
      set(header ${CMAKE_MATCH_1})
    endif()
  endif()
  if(NOT EXISTS ${header})
    file(REMOVE ${stub})
  endif()
endforeach()
