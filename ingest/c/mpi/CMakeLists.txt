# The library needs no MPI to build: it finds the program's when that is first called.
if(NOT RANKGROVE_MPI OR NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
  return()
endif()

add_library(rankgrove_mpi SHARED
  wrappers.c abi.c absent.c bytes.c communicators.c errors.c handles.c lifetime.c linking.c
  recording.c requests.c
  ../src/interposed.c ../src/java_launcher.c)
rankgrove_library(rankgrove_mpi mpi)
target_compile_definitions(rankgrove_mpi PRIVATE _GNU_SOURCE)
target_include_directories(rankgrove_mpi PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(rankgrove_mpi PUBLIC rankgrove PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
# absent.c counts the symbols by the System V hash table. A program that finds all of its MPI
# functions here must still load its MPI.
target_link_options(rankgrove_mpi
  PRIVATE LINKER:--hash-style=both LINKER:-z,nodelete
  INTERFACE LINKER:--no-as-needed)
# Its hundreds of functions only store their arguments, and compile in half the time so.
set_source_files_properties(wrappers.c PROPERTIES COMPILE_OPTIONS -O1)

# The tests that need an MPI are built with its own compiler wrapper, by the module cli.
if(RANKGROVE_TESTS)
  add_executable(call_ranges_test test/call_ranges_test.c ../src/call_ranges.c)
  target_compile_definitions(call_ranges_test PRIVATE _GNU_SOURCE)
  target_include_directories(call_ranges_test PRIVATE .. ../src ../include)
  add_test(NAME call_ranges COMMAND call_ranges_test)
endif()
