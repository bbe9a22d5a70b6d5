/* Stands in for MPI's functions in C, and reaches the real ones by their PMPI names. */
#include <mpi.h>
#include <stdatomic.h>

#include "wrapping.h"

static _Atomic bool started;
static _Thread_local bool inside;

__attribute__((constructor)) static void announce(void) {
  rankgrove_internal_await_mpi();
}

void rg_mpi_start(void) {
  int initialized, rank, rank_count;
  if (PMPI_Initialized(&initialized) == MPI_SUCCESS && initialized &&
      !atomic_exchange(&started, true)) {
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    PMPI_Comm_size(MPI_COMM_WORLD, &rank_count);
    rankgrove_internal_start_mpi(rank, rank_count);
    rankgrove_internal_hold_root();
  }
}

void rg_mpi_stop(void) {
  if (atomic_exchange(&started, false)) {
    rankgrove_internal_release_root();
  }
}

bool rg_mpi_enter(const char *name, size_t bytes) {
  if (inside || !started) {
    return false;
  }
  inside = true;
  rankgrove_push_n(name, bytes);
  return true;
}

void rg_mpi_leave(void) {
  rankgrove_pop();
  inside = false;
}

RANKGROVE_API int MPI_Init(int *argc, char ***argv) {
  int result = PMPI_Init(argc, argv);
  rg_mpi_start();
  return result;
}

RANKGROVE_API int MPI_Init_thread(int *argc, char ***argv, int required, int *provided) {
  int result = PMPI_Init_thread(argc, argv, required, provided);
  rg_mpi_start();
  return result;
}

RANKGROVE_API int MPI_Finalize(void) {
  TIME_CALL(Finalize, int result = PMPI_Finalize())
  rg_mpi_stop();
  return result;
}

#define DECLARED(type, name) type name
#define TIMED(Name, name, ...)                                              \
  RANKGROVE_API int MPI_##Name(EACH(DECLARED, __VA_ARGS__)) {               \
    TIME_CALL(Name, int result = PMPI_##Name(EACH(NAME_ONLY, __VA_ARGS__))) \
    return result;                                                          \
  }
#define TIMED_WITH_TEXT TIMED

#include "calls.h"
