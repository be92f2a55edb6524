# Writes ns3/charging-generated.h: the two versions, and the text of the built-in cost tables.

set(project_file ${CMAKE_CURRENT_SOURCE_DIR}/pyproject.toml)
file(STRINGS ${project_file} version_line REGEX "^version = ")
string(REGEX REPLACE "^version = \"(.*)\"" "\\1" charging_version "${version_line}")
set(charging_ns3_version ${NS3_VER})

file(GLOB table_files CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/model/cost/tables/*.csv)
set(charging_tables "")
foreach(table_file ${table_files})
  get_filename_component(table_name ${table_file} NAME_WE)
  file(READ ${table_file} table_text)
  string(APPEND charging_tables "{\"${table_name}\", R\"csv(${table_text})csv\"},")
endforeach()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${project_file} ${table_files})
configure_file(
  utils/charging-generated.h.in ${CMAKE_HEADER_OUTPUT_DIRECTORY}/charging-generated.h @ONLY
)
