# Makes the stand-alone build quick. Most of a file's time goes into ns-3's headers, and into
# templates that other files need too. So files are compiled in batches, with precompiled headers.

# A file goes into the first batch whose pattern it matches.
set(batches coding core scenario helper parts links charging protocols)
set(pattern_coding "/coding-[^/]*$")
set(pattern_core "^model/base/|charging-(clean-file|csv-row|movement-file|hash|key-pair|cpu|traffic|packet-tracker|packet-records|node-probe|broadcast-probe|totals|delay-sketch|record-tag)\\.cc$")
set(pattern_scenario "^helper/scenario/|-(loss-sources|radio-traces)\\.cc$")
set(pattern_helper "^helper/|^model/cost/")
set(pattern_parts "^model/(billing|cheats|crypto|ledger)/|-(protocol|behaviour|membership|certificate-cache|policy|aodv-signer|route-signer|filter|proof-fetcher|energy-model)\\.cc$")
set(pattern_links "^model/(link|radio|messages|routing)/")
set(pattern_charging "^model/(ipv4|protocol|security|signing|identity|packet)/")
set(pattern_protocols ".")

# A run spends little of its time in these, so optimising them would not repay the wait.
set(quick_batches scenario helper parts)

# ./run lists here the files that are being edited. Each is then compiled alone.
set(edited_list ${PROJECT_BINARY_DIR}/edited.txt)
if(NOT EXISTS ${edited_list})
  file(TOUCH ${edited_list})
endif()
file(STRINGS ${edited_list} edited)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${edited_list})

function(add_precompiled_headers)
  if(CHARGING_BATCHES)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cc CONTENT "")
    add_library(precompiled OBJECT ${PROJECT_BINARY_DIR}/empty.cc)
    target_link_libraries(precompiled PRIVATE ${libcore})
    target_precompile_headers(precompiled PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/precompiled.h)
  endif()
endfunction()

function(use_precompiled_headers target)
  if(CHARGING_BATCHES)
    target_precompile_headers(${target} REUSE_FROM precompiled)
  endif()
endfunction()

# The least optimisation that can share the precompiled headers. Under it GCC raises false alarms.
function(compile_quickly target)
  use_precompiled_headers(${target})
  if(is_optimised)
    target_compile_options(${target} PRIVATE -Og $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
  endif()
endfunction()

# Makes an object library, batch-NAME, of each batch of the SOURCES.
function(add_batches)
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
  foreach(batch ${batches})
    set(sources ${ARG_SOURCES})
    list(FILTER sources INCLUDE REGEX "${pattern_${batch}}")
    list(REMOVE_ITEM ARG_SOURCES ${sources})
    add_library(batch-${batch} OBJECT ${sources})
    target_link_libraries(batch-${batch} PRIVATE ${ARG_LIBRARIES})
    # The unique id is a macro with another value in each file. Here it renames each one's logger.
    set_target_properties(
      batch-${batch} PROPERTIES UNITY_BUILD ${CHARGING_BATCHES} UNITY_BUILD_BATCH_SIZE 0
                                UNITY_BUILD_UNIQUE_ID g_log
    )
    if(batch IN_LIST quick_batches)
      compile_quickly(batch-${batch})
    else()
      use_precompiled_headers(batch-${batch})
    endif()
  endforeach()
  # The build information holds a digest of all sources, and so changes with every edit.
  set_source_files_properties(
    model/base/charging-build-info.cc ${edited} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  )
endfunction()
