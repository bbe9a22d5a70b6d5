# Checks the trees and the ranges of MPI calls under the sanitizers.
cmake_minimum_required(VERSION 3.16)
project(RankgroveTreeTest LANGUAGES C)

set(library ${PROJECT_SOURCE_DIR}/../..)
set(parts avro calls combined deltas division fragment frame_labels gaps open_node patterns samples
  sites spool text threads tree)
list(TRANSFORM parts REPLACE ".+" "${library}/src/\\0.c")
add_compile_definitions(_GNU_SOURCE)
include_directories(${library} ${library}/include ${library}/src)
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
add_compile_options(-g1 ${sanitizers})
add_link_options(${sanitizers})

add_executable(call_ranges_test ${library}/mpi/test/call_ranges_test.c ${library}/src/call_ranges.c)
add_executable(tree_test examples.c main.c random_programs.c totals.c world.c ${parts})
target_link_libraries(tree_test PRIVATE m pthread)
