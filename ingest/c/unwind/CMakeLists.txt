# Native stacks and their names. Its tests are a project of their own, in test/.
add_library(rankgrove_unwind OBJECT
  memory.c module.c modules.c
  machine_aarch64.c machine_other.c machine_x86_64.c
  dwarf.c eh_frame.c expression.c rules.c
  call_sites.c scan.c stack.c step.c
  demangling.c elf_file.c function_names.c labels.c symbols.c)
set_target_properties(rankgrove_unwind PROPERTIES
  POSITION_INDEPENDENT_CODE ON C_STANDARD 11 C_VISIBILITY_PRESET hidden)
target_compile_definitions(rankgrove_unwind PRIVATE _GNU_SOURCE)
# A walk from the calling thread begins in the middle of a function of this library.
target_compile_options(rankgrove_unwind PRIVATE -fasynchronous-unwind-tables)
target_link_libraries(rankgrove_unwind PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
# Its headers are included as "unwind/stack.h".
target_include_directories(rankgrove_unwind INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/..)

# GCC's demangler is plain C. A hidden copy of it serves programs that have no libstdc++.
if(NOT DEFINED RANKGROVE_STATIC_DEMANGLER)
  include(CheckFunctionExists)
  set(CMAKE_REQUIRED_LINK_OPTIONS -shared LINKER:-z,defs)
  set(CMAKE_REQUIRED_FLAGS -fPIC)
  set(CMAKE_REQUIRED_LIBRARIES -l:libsupc++.a)
  check_function_exists(__cxa_demangle RANKGROVE_STATIC_DEMANGLER)
endif()
if(RANKGROVE_STATIC_DEMANGLER)
  target_compile_definitions(rankgrove_unwind PRIVATE RG_HAS_STATIC_DEMANGLER)
  target_link_libraries(rankgrove_unwind PUBLIC -l:libsupc++.a)
  target_link_options(rankgrove_unwind INTERFACE LINKER:--exclude-libs,libsupc++.a)
endif()
