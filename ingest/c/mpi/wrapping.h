/* What the wrappers for C and for Fortran share. */
#ifndef RG_WRAPPING_H
#define RG_WRAPPING_H

#include "hooks.h"

/* After MPI_Init, whether or not it worked. A second call does nothing. */
void rg_mpi_start(void);

/* After MPI_Finalize. A second call does nothing. */
void rg_mpi_stop(void);

/*
 * Enters a call's region and returns true, unless MPI has not started or the thread is inside a
 * call already: some libraries build MPI-IO and their Fortran interface on the calls of C.
 */
bool rg_mpi_enter(const char *name, size_t bytes);
void rg_mpi_leave(void);

#define TIME_CALL(Name, statement)                                    \
  bool entered = rg_mpi_enter("MPI_" #Name, sizeof "MPI_" #Name - 1); \
  statement;                                                          \
  if (entered) {                                                      \
    rg_mpi_leave();                                                   \
  }

/* EACH(f, int, double) is f(int, a2), f(double, a1), for up to 12 types. */
#define EACH(f, ...)                                                                         \
  THIRTEENTH(__VA_ARGS__, EACH_12, EACH_11, EACH_10, EACH_9, EACH_8, EACH_7, EACH_6, EACH_5, \
             EACH_4, EACH_3, EACH_2, EACH_1, )                                               \
  (f, __VA_ARGS__)
#define THIRTEENTH(a, b, c, d, e, f, g, h, i, j, k, l, chosen, ...) chosen
#define EACH_1(f, type) f(type, a1)
#define EACH_2(f, type, ...) f(type, a2), EACH_1(f, __VA_ARGS__)
#define EACH_3(f, type, ...) f(type, a3), EACH_2(f, __VA_ARGS__)
#define EACH_4(f, type, ...) f(type, a4), EACH_3(f, __VA_ARGS__)
#define EACH_5(f, type, ...) f(type, a5), EACH_4(f, __VA_ARGS__)
#define EACH_6(f, type, ...) f(type, a6), EACH_5(f, __VA_ARGS__)
#define EACH_7(f, type, ...) f(type, a7), EACH_6(f, __VA_ARGS__)
#define EACH_8(f, type, ...) f(type, a8), EACH_7(f, __VA_ARGS__)
#define EACH_9(f, type, ...) f(type, a9), EACH_8(f, __VA_ARGS__)
#define EACH_10(f, type, ...) f(type, a10), EACH_9(f, __VA_ARGS__)
#define EACH_11(f, type, ...) f(type, a11), EACH_10(f, __VA_ARGS__)
#define EACH_12(f, type, ...) f(type, a12), EACH_11(f, __VA_ARGS__)

#define NAME_ONLY(type, name) name

#endif
