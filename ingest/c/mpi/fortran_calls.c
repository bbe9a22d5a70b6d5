/*
 * Stands in for MPI's subroutines in Fortran, which in Open MPI bypass the functions of C. Every
 * argument is an address that is passed on; the length of a text follows the others.
 */
#include "wrapping.h"

#define ADDRESS(type, name) void *name

#define SUBROUTINE(symbol, Name, parameters, arguments, afterwards) \
  void p##symbol parameters;                                        \
  RANKGROVE_API void symbol parameters {                            \
    TIME_CALL(Name, p##symbol arguments)                            \
    afterwards;                                                     \
  }

/* The first is for mpif.h and the module mpi, the second for the module mpi_f08. */
#ifdef RG_HAS_MPI_F08
#define SUBROUTINES(name, ...) \
  SUBROUTINE(mpi_##name##_, __VA_ARGS__) SUBROUTINE(mpi_##name##_f08_, __VA_ARGS__)
#else
#define SUBROUTINES(name, ...) SUBROUTINE(mpi_##name##_, __VA_ARGS__)
#endif

SUBROUTINES(init, Init, (void *error), (error), rg_mpi_start())
SUBROUTINES(init_thread, Init_thread, (void *required, void *provided, void *error),
            (required, provided, error), rg_mpi_start())
SUBROUTINES(finalize, Finalize, (void *error), (error), rg_mpi_stop())

#define ABORT(symbol)                                                     \
  void p##symbol(void *communicator, int *code, void *error);             \
  RANKGROVE_API void symbol(void *communicator, int *code, void *error) { \
    rankgrove_internal_report_abort(*code);                               \
    p##symbol(communicator, code, error);                                 \
  }

ABORT(mpi_abort_)
#ifdef RG_HAS_MPI_F08
ABORT(mpi_abort_f08_)
#endif

#define TIMED(Name, name, ...)                                       \
  SUBROUTINES(name, Name, (EACH(ADDRESS, __VA_ARGS__), void *error), \
              (EACH(NAME_ONLY, __VA_ARGS__), error), )
#define TIMED_WITH_TEXT(Name, name, ...)                                            \
  SUBROUTINES(name, Name, (EACH(ADDRESS, __VA_ARGS__), void *error, size_t length), \
              (EACH(NAME_ONLY, __VA_ARGS__), error, length), )

#include "calls.h"
