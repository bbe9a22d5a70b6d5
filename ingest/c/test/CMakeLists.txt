# The programs that the cli module's tests run. They use the installed package, as a user's would.
cmake_minimum_required(VERSION 3.16)
project(RankgroveTests LANGUAGES C)

include(CheckLanguage)
find_package(Rankgrove 0.1 REQUIRED)
find_package(Threads REQUIRED)

foreach(name app combined scenarios faults endings)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE Rankgrove::rankgrove Threads::Threads)
endforeach()

# The same scenarios without the library, to compare how they die.
add_executable(endings_unrecorded endings.c)
target_compile_definitions(endings_unrecorded PRIVATE UNRECORDED)
target_include_directories(endings_unrecorded PRIVATE ../include)
target_link_libraries(endings_unrecorded PRIVATE Threads::Threads)

add_executable(kokkos_events kokkos_events.c)
target_link_libraries(kokkos_events PRIVATE ${CMAKE_DL_LIBS})

if(TARGET Rankgrove::fortran)
  enable_language(Fortran)
  add_executable(fortran_regions regions.f90)
  target_link_libraries(fortran_regions PRIVATE Rankgrove::fortran)
endif()

find_package(MPI)
if(MPI_C_FOUND AND TARGET Rankgrove::mpi)
  add_subdirectory(../../../examples/mpi-stencil stencil)
  add_executable(mpi_regions mpi_regions.c)
  target_link_libraries(mpi_regions PRIVATE Rankgrove::rankgrove MPI::MPI_C)
  add_executable(mpi_naming mpi_naming.c)
  target_link_libraries(mpi_naming PRIVATE Rankgrove::mpi MPI::MPI_C)
  add_executable(mpi_spawn mpi_spawn.c)
  target_link_libraries(mpi_spawn PRIVATE MPI::MPI_C)
  add_executable(mpi_endings mpi_endings.c)
  target_link_libraries(mpi_endings PRIVATE MPI::MPI_C)
  if(MPI_Fortran_HAVE_F08_MODULE)
    add_executable(mpi_fortran mpi_calls.f90)
    target_link_libraries(mpi_fortran PRIVATE MPI::MPI_Fortran)
  endif()
endif()

# After MPI, which is slow to find for each language.
check_language(CXX)
if(CMAKE_CXX_COMPILER)
  enable_language(CXX)
  add_executable(scope_guard scope_guard.cpp)
  target_link_libraries(scope_guard PRIVATE Rankgrove::rankgrove)
endif()
