# Checks the trees under the sanitizers, with a clock and stacks that the test sets.
cmake_minimum_required(VERSION 3.16)
project(RankgroveTreeTest LANGUAGES C)

set(library ${PROJECT_SOURCE_DIR}/../..)
set(parts avro calls combined deltas division fragment frame_labels open_node patterns samples sites
  spool text threads tree)
list(TRANSFORM parts REPLACE ".+" "${library}/src/\\0.c")
add_executable(tree_test examples.c main.c random_programs.c totals.c world.c ${parts})
target_compile_definitions(tree_test PRIVATE _GNU_SOURCE)
target_include_directories(tree_test PRIVATE ${library} ${library}/include ${library}/src)
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
target_compile_options(tree_test PRIVATE -g1 ${sanitizers})
target_link_options(tree_test PRIVATE ${sanitizers})
target_link_libraries(tree_test PRIVATE m pthread)
