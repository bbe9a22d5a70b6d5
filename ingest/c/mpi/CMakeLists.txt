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
rankgrove_load_with_old_glibc(rankgrove_mpi)
# absent.c counts the symbols by the System V hash table. A program that finds all of its MPI
# functions here must still load its MPI.
target_link_options(rankgrove_mpi
  PRIVATE LINKER:--hash-style=both LINKER:-z,nodelete
  INTERFACE LINKER:--no-as-needed)
# -O3 takes long over its hundreds of small functions, and a poll notices every indirection.
set_source_files_properties(wrappers.c PROPERTIES COMPILE_OPTIONS "-O2;-fno-plt")
