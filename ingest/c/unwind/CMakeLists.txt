# Native stacks and their names. Its tests are a project of their own, in test/.
add_library(rankgrove_unwind OBJECT memory.c)
set_target_properties(rankgrove_unwind PROPERTIES
  POSITION_INDEPENDENT_CODE ON C_STANDARD 11 C_VISIBILITY_PRESET hidden)
target_compile_definitions(rankgrove_unwind PRIVATE _GNU_SOURCE)
# Its headers are included as "unwind/stack.h".
target_include_directories(rankgrove_unwind INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/..)
