/*
 * An MPI of no known kind, with handles of 64 bits; or, with STUBS, the serial stubs that some
 * solvers bring, which have no PMPI names. A call returns a digest of its arguments.
 */
#include <stdio.h>

static int is_initialized;

int MPI_Init(int *argc, char ***argv) {
  is_initialized = !argc && !argv;
  return 0;
}

int MPI_Finalize(void) {
  return 0;
}

int MPI_Sendrecv(long a, long b, long c, long d, long e, long f, long g, long h, long i, long j,
                 long k, long l) {
  long sum = a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j + 11 * k;
#ifdef STUBS
  sum = -sum;
#endif
  return (int)((sum + 12 * l) >> 40);
}

int MPI_Test(long request, long flag, long status) {
  return (int)((request + flag + status) >> 40);
}

#ifndef STUBS
int PMPI_Initialized(int *flag) {
  *flag = is_initialized;
  return 0;
}

int PMPI_Comm_rank(void) {
  return puts("asked with a handle of another MPI");
}

int PMPI_Get_library_version(char *text, int *length) {
  *length = sprintf(text, "Other \t MPI 1.0 \nand more");
  return 0;
}
#endif
