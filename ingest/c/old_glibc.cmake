# A preloaded library that needs a newer glibc than a program's keeps that program from starting,
# and a job may enter a container with any system. So the libraries load with glibc 2.17 or later.
#
# From 2.32 on, glibc has new versions of functions that they call. They are therefore linked without
# it, which leaves their references without a version. Such a reference gets a function's oldest
# version, so they must not call one that has changed, as pthread_cond_wait has.
# test/unsafe_glibc_calls.sh checks that.
include(CheckCSourceCompiles)
check_c_source_compiles([[
  #include <features.h>
  #if !__GLIBC_PREREQ(2, 32) || !__LP64__ || !(__x86_64__ || __aarch64__)
  #error
  #endif
  int main(void) { return 0; }]] RANKGROVE_HAS_RECENT_GLIBC)

function(rankgrove_load_with_old_glibc library)
  # A sanitizer needs the libraries that the compiler would add.
  if(RANKGROVE_HAS_RECENT_GLIBC AND NOT CMAKE_C_FLAGS MATCHES "-fsanitize|--coverage")
    target_sources(${library} PRIVATE ${PROJECT_SOURCE_DIR}/src/old_glibc.c)
    # A DT_RUNPATH here would hide the DT_RPATH by which a program may bring its own glibc.
    target_link_options(${library} PRIVATE -nodefaultlibs LINKER:--disable-new-dtags)
    # An old glibc has its threads and dlsym in these two.
    target_link_libraries(${library} PRIVATE
      -Wl,--no-as-needed,-l:libpthread.so.0,-l:libdl.so.2 gcc)
  endif()
endfunction()
