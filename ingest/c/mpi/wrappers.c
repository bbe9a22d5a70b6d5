/*
 * Stands in for MPI's functions, under their MPI and their PMPI names. The second are what the
 * Fortran bindings call, with handles, statuses and MPI_IN_PLACE turned into those of C, so one
 * wrapper serves mpif.h, both modules, and every compiler's way to name a subroutine.
 */
#include "polling.h"

/* EACH(f, x, y) is f(x, 1), f(y, 2). */
#define EACH(f, ...)                                                                          \
  FOURTEENTH(__VA_ARGS__, EACH_13, EACH_12, EACH_11, EACH_10, EACH_9, EACH_8, EACH_7, EACH_6, \
             EACH_5, EACH_4, EACH_3, EACH_2, EACH_1, )                                        \
  (f, __VA_ARGS__)
#define FOURTEENTH(a, b, c, d, e, f, g, h, i, j, k, l, m, chosen, ...) chosen
#define EACH_1(f, a) f(a, 1)
#define EACH_2(f, a, b) EACH_1(f, a), f(b, 2)
#define EACH_3(f, a, b, c) EACH_2(f, a, b), f(c, 3)
#define EACH_4(f, a, b, c, d) EACH_3(f, a, b, c), f(d, 4)
#define EACH_5(f, a, b, c, d, e) EACH_4(f, a, b, c, d), f(e, 5)
#define EACH_6(f, a, b, c, d, e, g) EACH_5(f, a, b, c, d, e), f(g, 6)
#define EACH_7(f, a, b, c, d, e, g, h) EACH_6(f, a, b, c, d, e, g), f(h, 7)
#define EACH_8(f, a, b, c, d, e, g, h, i) EACH_7(f, a, b, c, d, e, g, h), f(i, 8)
#define EACH_9(f, a, b, c, d, e, g, h, i, j) EACH_8(f, a, b, c, d, e, g, h, i), f(j, 9)
#define EACH_10(f, a, b, c, d, e, g, h, i, j, k) EACH_9(f, a, b, c, d, e, g, h, i, j), f(k, 10)
#define EACH_11(f, a, b, c, d, e, g, h, i, j, k, l) \
  EACH_10(f, a, b, c, d, e, g, h, i, j, k), f(l, 11)
#define EACH_12(f, a, b, c, d, e, g, h, i, j, k, l, m) \
  EACH_11(f, a, b, c, d, e, g, h, i, j, k, l), f(m, 12)
#define EACH_13(f, a, b, c, d, e, g, h, i, j, k, l, m, n) \
  EACH_12(f, a, b, c, d, e, g, h, i, j, k, l, m), f(n, 13)

#define POSITION(role, number) [role] = number
#define PARAMETER(role, number) rg_word argument##number
#define ARGUMENT(role, number) argument##number

/* Many arguments have the role OTHER, whose position nobody asks for. */
#pragma GCC diagnostic ignored "-Woverride-init"

#define WRAPPER(exported, described, family, ...)                                              \
  RANKGROVE_API int exported(EACH(PARAMETER, __VA_ARGS__)) {                                   \
    static rg_symbol symbol = {.name = #exported};                                             \
    uintptr_t caller = (uintptr_t)__builtin_return_address(0);                                 \
    rg_call call = {&described, __builtin_frame_address(0), {0, EACH(ARGUMENT, __VA_ARGS__)}}; \
    return family == POLL || family == TEST ? rg_poll(call, &symbol, caller)                   \
                                            : rg_record_call(&call, &symbol, caller);          \
  }

#define DESCRIPTION(name, has_large_counts, family, ...) \
  static const rg_mpi_function about_##name = {          \
      #name, sizeof #name - 1, family, has_large_counts, {EACH(POSITION, __VA_ARGS__)}};

#define FUNCTION(name, has_large_counts, ...)      \
  DESCRIPTION(name, has_large_counts, __VA_ARGS__) \
  WRAPPER(name, about_##name, __VA_ARGS__)         \
  WRAPPER(P##name, about_##name, __VA_ARGS__)

#include "functions.h"

/*
 * Open MPI comes here for MPI_ERRORS_ARE_FATAL, and when its runtime fails. Its MPI_Abort does too,
 * but has been reported by then.
 */
DESCRIPTION(ompi_mpi_abort, false, FATAL_ERROR, COMM, EXIT_CODE)
WRAPPER(ompi_mpi_abort, about_ompi_mpi_abort, FATAL_ERROR, COMM, EXIT_CODE)
