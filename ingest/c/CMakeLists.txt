cmake_minimum_required(VERSION 3.16)
project(Rankgrove VERSION 0.2.0 LANGUAGES C)

option(RANKGROVE_MPI "Build the MPI library" ON)
option(RANKGROVE_FORTRAN "Build the Fortran module if a compiler is found" ON)

include(CheckLanguage)
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

if(NOT CMAKE_BUILD_TYPE AND CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_INSTALL_RPATH "$ORIGIN")
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
find_package(Threads REQUIRED)
include(old_glibc.cmake)

function(rankgrove_library name exported_name)
  add_library(Rankgrove::${exported_name} ALIAS ${name})
  set_target_properties(${name} PROPERTIES EXPORT_NAME ${exported_name} SOVERSION 0)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  install(TARGETS ${name} EXPORT RankgroveTargets)
endfunction()

# Always shared: the program, the PMPI library and the Kokkos tool must find the same recorder.
add_library(rankgrove SHARED
  src/embedding.c src/python.c
  src/avro.c src/deltas.c src/fragment.c src/notes.c src/patterns.c src/process.c src/ranges.c
  src/call_ranges.c
  src/recorder.c src/regions.c src/settings.c src/spool.c src/text.c src/tree.c src/writer.c
  src/calls.c src/combined.c src/division.c src/frame_labels.c src/gaps.c src/open_node.c
  src/program.c src/sampled_threads.c src/samples.c src/sites.c src/threads.c
  src/endings.c src/interposed.c src/java_launcher.c src/signals.c
  src/ancestry.c src/job_name.c src/launch.c src/open_mpi_variables.c src/runs.c)
rankgrove_library(rankgrove rankgrove)
target_compile_definitions(rankgrove PRIVATE _GNU_SOURCE)
target_include_directories(rankgrove PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(rankgrove PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(rankgrove PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
# Its thread and its handlers outlive a dlclose, and a handler must not wait for the loader.
target_link_options(rankgrove PRIVATE LINKER:-z,nodelete LINKER:-z,now)
install(DIRECTORY include/ TYPE INCLUDE)

add_library(rankgrove_kokkos SHARED kokkos/tool.c)
rankgrove_library(rankgrove_kokkos kokkos)
target_link_libraries(rankgrove_kokkos PRIVATE rankgrove)

if(RANKGROVE_FORTRAN)
  check_language(Fortran)
endif()
if(RANKGROVE_FORTRAN AND CMAKE_Fortran_COMPILER)
  enable_language(Fortran)
  set(modules ${PROJECT_BINARY_DIR}/modules)
  add_library(rankgrove_fortran STATIC fortran/rankgrove.f90)
  rankgrove_library(rankgrove_fortran fortran)
  set_target_properties(rankgrove_fortran PROPERTIES
    Fortran_MODULE_DIRECTORY ${modules} POSITION_INDEPENDENT_CODE ON)
  target_include_directories(rankgrove_fortran PUBLIC $<BUILD_INTERFACE:${modules}>)
  target_link_libraries(rankgrove_fortran PUBLIC rankgrove)
  install(FILES ${modules}/rankgrove.mod TYPE INCLUDE)
endif()

add_subdirectory(unwind)
add_subdirectory(sampling)
add_subdirectory(mpi)
target_link_libraries(rankgrove PRIVATE rankgrove_unwind)
rankgrove_load_with_old_glibc(rankgrove)
rankgrove_load_with_old_glibc(rankgrove_kokkos)

add_executable(rankgrove_region_cost bench/region_cost.c)
target_compile_definitions(rankgrove_region_cost PRIVATE _GNU_SOURCE)
target_include_directories(rankgrove_region_cost PRIVATE src)
target_link_libraries(rankgrove_region_cost PRIVATE rankgrove)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/Rankgrove)
write_basic_package_version_file(RankgroveConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT RankgroveTargets NAMESPACE Rankgrove:: FILE RankgroveConfig.cmake
  DESTINATION ${package})
install(FILES ${PROJECT_BINARY_DIR}/RankgroveConfigVersion.cmake DESTINATION ${package})
