/* A plug-in that is linked with other_mpi.c. Like mpi4py, it looks for functions of MPI 4. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>

int MPI_Init(int *, char ***);
int MPI_Finalize(void);
int MPI_Sendrecv(long, long, long, long, long, long, long, long, long, long, long, long);
int MPI_Test(long, long, long);
__attribute__((weak)) int MPI_Send_c(void);

void start(void) {
  MPI_Init(NULL, NULL);
}

/* The values are no addresses, so a wrapper that read through one would crash. */
void call(void) {
  long n = 1L << 40;
  int sum = MPI_Sendrecv(n, n, n, n, n, n, n, n, n, n, n, n);
  printf("%d %d %s\n", sum, MPI_Test(n, n, n),
         MPI_Send_c || dlsym(RTLD_DEFAULT, "MPI_Send_c") ? "has MPI 4" : "lacks MPI 4");
}

void stop(void) {
  MPI_Finalize();
}
