# The unwinder's tests, for ctest. They need nothing else of the library, and so can be built with
# sanitizers, for another processor, or against another C library.
cmake_minimum_required(VERSION 3.16)
project(RankgroveUnwindTests LANGUAGES C)

set(CMAKE_C_STANDARD 11)
find_package(Threads REQUIRED)
enable_testing()
add_subdirectory(.. unwind)
add_compile_definitions(_GNU_SOURCE)
if(CMAKE_CROSSCOMPILING_EMULATOR)
  add_compile_definitions(EMULATED)
endif()
add_compile_options(-O2 -fomit-frame-pointer)

include_directories(../..)

add_library(expectations OBJECT expectations.c)

function(unwind_test name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE rankgrove_unwind expectations)
  add_test(NAME ${name} COMMAND ${name})
endfunction()

unwind_test(stacks stacks.c chains.c foreign_code.c)
target_link_options(stacks PRIVATE LINKER:-z,lazy)
unwind_test(blocked blocked.c chains.c)
unwind_test(blocked_with_frame_pointers blocked.c chains.c)
target_compile_options(blocked_with_frame_pointers PRIVATE -fno-omit-frame-pointer)
target_link_options(blocked_with_frame_pointers PRIVATE -no-pie)
unwind_test(call_sites call_sites.c chains.c)
unwind_test(loading loading.c)
add_test(NAME loading_under_seccomp COMMAND loading refused)
set_tests_properties(loading_under_seccomp PROPERTIES SKIP_RETURN_CODE 77)
unwind_test(names names.c)
target_compile_definitions(names PRIVATE HAS_STATIC_DEMANGLER=$<BOOL:${RANKGROVE_STATIC_DEMANGLER}>)
unwind_test(stripped stripped.c)
target_link_options(stripped PRIVATE -s)
unwind_test(stripped_at_fixed_address stripped.c)
target_link_options(stripped_at_fixed_address PRIVATE -s -no-pie)
unwind_test(damage damage.c)

function(plugin name inner frame_bytes)
  add_library(${name} MODULE plugin.c)
  target_compile_definitions(${name} PRIVATE INNER=${inner} FRAME_BYTES=${frame_bytes})
  target_link_options(${name} PRIVATE ${ARGN})
endfunction()

plugin(one in_one 200 LINKER:--build-id)
plugin(two in_two 600 LINKER:--build-id)
plugin(one_without_id in_one 200 LINKER:--build-id=none)
plugin(two_without_id in_two 600 LINKER:--build-id=none LINKER:-Ttext-segment=0x30000000)
plugin(placed in_placed 200 LINKER:-Ttext-segment=0x31000000)

foreach(name one one_without_id)
  add_custom_command(TARGET ${name} POST_BUILD
    COMMAND ${CMAKE_OBJCOPY} --only-keep-debug lib${name}.so ${name}.debug
    COMMAND ${CMAKE_OBJCOPY} --strip-all --add-gnu-debuglink=${name}.debug
      lib${name}.so ${name}.stripped)
endforeach()

# For LD_PRELOAD into any program.
add_library(against_libgcc MODULE EXCLUDE_FROM_ALL against_libgcc.c)
target_link_libraries(against_libgcc PRIVATE rankgrove_unwind)
target_link_options(against_libgcc PRIVATE LINKER:-z,now)

add_executable(workload EXCLUDE_FROM_ALL workload.c chains.c)
target_link_libraries(workload PRIVATE rankgrove_unwind expectations m)

add_executable(unwind_cost EXCLUDE_FROM_ALL unwind_cost.c)
target_link_libraries(unwind_cost PRIVATE rankgrove_unwind)
