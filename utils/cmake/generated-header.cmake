# Writes ns3/charging-generated.h: the two versions, and the text of the built-in tables.

set(project_file ${CMAKE_CURRENT_SOURCE_DIR}/pyproject.toml)
file(STRINGS ${project_file} version_line REGEX "^version = ")
string(REGEX REPLACE "^version = \"(.*)\"" "\\1" charging_version "${version_line}")
set(charging_ns3_version ${NS3_VER})

file(GLOB table_files CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/model/*/tables/*.csv)
set(charging_tables "")
foreach(table_file ${table_files})
  get_filename_component(table_name ${table_file} NAME_WE)
  if(table_file MATCHES "/coding/tables/[^/]*$")
    set(table_name coding/${table_name})
  endif()
  file(READ ${table_file} table_text)
  string(APPEND charging_tables "{\"${table_name}\", R\"csv(${table_text})csv\"},")
endforeach()

set(schemes_file ${CMAKE_CURRENT_SOURCE_DIR}/model/cost/schemes.csv)
file(READ ${schemes_file} charging_schemes)

set_property(
  DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${project_file} ${table_files} ${schemes_file}
)
configure_file(
  utils/charging-generated.h.in ${CMAKE_HEADER_OUTPUT_DIRECTORY}/charging-generated.h @ONLY
)

# The digest is made during the build, so that an edit does not make CMake configure all of ns-3.
file(GLOB_RECURSE digested CONFIGURE_DEPENDS examples/*.cc helper/*.cc helper/*.h model/*.cc model/*.h)
list(APPEND digested ${schemes_file})
set(digest_header ${CMAKE_HEADER_OUTPUT_DIRECTORY}/charging-source-digest.h)
add_custom_command(
  OUTPUT ${digest_header}
  COMMAND ${CMAKE_COMMAND} "-DSOURCES=${digested}" -DHEADER=${digest_header} -P
          ${CMAKE_CURRENT_LIST_DIR}/source-digest.cmake
  DEPENDS ${digested}
  VERBATIM
)
set_source_files_properties(model/base/charging-build-info.cc PROPERTIES OBJECT_DEPENDS ${digest_header})
