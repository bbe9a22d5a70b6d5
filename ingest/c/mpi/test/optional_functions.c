/* Asks for a function of MPI 4, as a program does that is built for several versions of MPI. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>

/* Under other names, since the header may declare them. */
__attribute__((weak)) int of_mpi_1(void) __asm__("MPI_Ssend");
__attribute__((weak)) int of_mpi_4(void) __asm__("MPI_Send_c");

/* A relocation of data, which may be read-only by now. */
static int (*const volatile table[])(void) = {of_mpi_1, of_mpi_4};

static void ask(void) {
  printf("MPI 1: %d%d%d, MPI 4: %d%d%d\n", of_mpi_1 != NULL, table[0] != NULL,
         dlsym(RTLD_DEFAULT, "MPI_Ssend") != NULL, of_mpi_4 != NULL, table[1] != NULL,
         dlsym(RTLD_DEFAULT, "MPI_Send_c") != NULL);
}

int main(void) {
  ask();
  MPI_Init(NULL, NULL);
  ask();
  MPI_Barrier(MPI_COMM_WORLD);
  return MPI_Finalize();
}
