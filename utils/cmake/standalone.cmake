# Builds the module outside an ns-3 tree, by standing in for the two functions that it uses there.

include(${CMAKE_CURRENT_LIST_DIR}/find-ns3.cmake)

option(CHARGING_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(CHARGING_WERROR "Treat warnings as errors" OFF)
option(CHARGING_BATCHES "Compile files in batches, with precompiled headers" ON)
include(${CMAKE_CURRENT_LIST_DIR}/batches.cmake)

set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_COMPILE_OPTIONS_PIE ${CMAKE_CXX_COMPILE_OPTIONS_PIC}) # To share the precompiled headers.
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LINK_DEPENDS_NO_SHARED ON) # A change inside the library links no program anew.
set(CMAKE_HEADER_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/include/ns3)

find_program(CCACHE ccache)
if(CCACHE)
  # ccache caches nothing that uses a precompiled header unless it has these settings.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
endif()

include_directories(${PROJECT_BINARY_DIR}/include)
add_compile_definitions(NS3_LOG_ENABLE)
add_compile_options(-Wall $<$<BOOL:${CHARGING_WERROR}>:-Werror>)
if(CHARGING_BATCHES AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  add_compile_options(--param=ggc-min-heapsize=500000) # In kB. GCC then collects less garbage.
endif()
if(CHARGING_SANITIZE)
  set(sanitizing -O0 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_compile_definitions(NS3_ASSERT_ENABLE)
  add_compile_options(${sanitizing})
  add_link_options(-fsanitize=address,undefined)
elseif(NOT CMAKE_BUILD_TYPE)
  set(is_optimised ON)
  # Without these, each of ns-3's many small inline functions is called through a table.
  add_compile_options(-O2 -fno-plt -fno-semantic-interposition -fvisibility-inlines-hidden)
  add_link_options(-Wl,-Bsymbolic-functions)
endif()

# What a user's own program needs to compile and link against this build, one argument a line.
function(write_compiler_flags library)
  string(REPLACE "-core" "-*" any_module ${core_name})
  file(GLOB ns3_libraries ${ns3_library_dir}/${any_module})
  list(FILTER ns3_libraries EXCLUDE REGEX "-(test|visualizer)[^/]*$")
  # The PyPI build's ConfigStore and NetAnim refer to GTK, which only a window would call.
  string(
    JOIN "\n" flags -std=c++${CMAKE_CXX_STANDARD} -DNS3_LOG_ENABLE -I${PROJECT_BINARY_DIR}/include
    -I${ns3_include_dir} -Wl,--allow-shlib-undefined
    -L${CMAKE_LIBRARY_OUTPUT_DIRECTORY} -Wl,--no-as-needed -l${library} -Wl,--as-needed
    -l${library}-coding ${ns3_libraries}
    -Wl,-rpath,${CMAKE_LIBRARY_OUTPUT_DIRECTORY} -Wl,-rpath,${ns3_library_dir}
  )
  file(WRITE ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/compiler-flags.txt "${flags}\n")
endfunction()

# The compiler and its flags for a user's extension, one argument a line. An extension links
# nothing, since the program that loads it has the libraries, wherever a cluster's worker keeps them.
function(write_extension_command)
  separate_arguments(users_flags UNIX_COMMAND "${CMAKE_CXX_COMPILER_ARG1} ${CMAKE_CXX_FLAGS}")
  set(command ${CMAKE_CXX_COMPILER} ${users_flags} -std=c++${CMAKE_CXX_STANDARD} -fPIC
              -DNS3_LOG_ENABLE -Wall -Werror=return-type
  )
  if(CHARGING_SANITIZE)
    list(APPEND command -DNS3_ASSERT_ENABLE ${sanitizing})
  else()
    list(APPEND command -O1)
  endif()
  # As system headers, these stay out of the compiler's list of the user's own.
  foreach(folder ${PROJECT_BINARY_DIR}/include ${ns3_include_dir})
    if(NOT folder IN_LIST CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
      list(APPEND command -isystem ${folder})
    endif()
  endforeach()
  list(JOIN command "\n" lines)
  file(WRITE ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/extension-command.txt "${lines}\n")
endfunction()

function(build_lib)
  cmake_parse_arguments(
    ARG "" "LIBNAME" "SOURCE_FILES;HEADER_FILES;LIBRARIES_TO_LINK;TEST_SOURCES" ${ARGN}
  )
  # Like ns-3, put every public header into one ns3/ folder, and add one that includes them all.
  set(all_headers "")
  foreach(header ${ARG_HEADER_FILES})
    get_filename_component(name ${header} NAME)
    file(CONFIGURE OUTPUT ${CMAKE_HEADER_OUTPUT_DIRECTORY}/${name}
         CONTENT "#include \"${PROJECT_SOURCE_DIR}/${header}\"\n"
    )
    string(APPEND all_headers "#include \"ns3/${name}\"\n")
  endforeach()
  file(CONFIGURE OUTPUT ${CMAKE_HEADER_OUTPUT_DIRECTORY}/${ARG_LIBNAME}-module.h
       CONTENT "${all_headers}"
  )

  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  add_precompiled_headers()
  add_batches(SOURCES ${ARG_SOURCE_FILES} LIBRARIES ${ARG_LIBRARIES_TO_LINK})

  # Network coding is a library of its own, so that no other program waits for it.
  set(library ${ARG_LIBNAME})
  list(REMOVE_ITEM batches coding ${quick_batches})
  list(APPEND batches ${quick_batches}) # Of each template's copies, the linker keeps the first.
  list(TRANSFORM batches PREPEND batch-)
  add_library(${library} SHARED)
  target_link_libraries(${library} PRIVATE ${batches} PUBLIC ${ARG_LIBRARIES_TO_LINK})
  add_library(${library}-coding SHARED)
  target_link_libraries(${library}-coding PRIVATE batch-coding PUBLIC ${library})
  write_compiler_flags(${library})
  write_extension_command()

  set(lib${library} ${library})
  add_subdirectory(examples)
  target_link_libraries(charging-coding PRIVATE ${library}-coding)

  add_executable(charging-test-runner EXCLUDE_FROM_ALL utils/test-runner.cc ${ARG_TEST_SOURCES})
  target_link_libraries(charging-test-runner PRIVATE ${library}-coding)
  compile_quickly(charging-test-runner)
endfunction()

function(build_lib_example)
  cmake_parse_arguments(ARG "" "NAME" "SOURCE_FILES;LIBRARIES_TO_LINK" ${ARGN})
  add_executable(${ARG_NAME} ${ARG_SOURCE_FILES})
  target_link_libraries(${ARG_NAME} PRIVATE ${ARG_LIBRARIES_TO_LINK})
  compile_quickly(${ARG_NAME})
endfunction()
