cmake_minimum_required(VERSION 3.16)
project(Stencil LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
find_package(MPI REQUIRED)
find_package(Rankgrove REQUIRED)

# With regions of its own, and its MPI calls timed under them.
add_executable(stencil stencil.c)
target_compile_definitions(stencil PRIVATE WITH_REGIONS)
target_link_libraries(stencil PRIVATE Rankgrove::mpi MPI::MPI_C)

# It knows nothing of Rankgrove; run it under LD_PRELOAD. Samples would show only main, if its
# functions were inlined.
add_executable(stencil_plain stencil.c)
target_compile_options(stencil_plain PRIVATE -fno-inline)
target_link_libraries(stencil_plain PRIVATE MPI::MPI_C)
