/* What the program's files say that it is going to do. */
#ifndef RG_PROGRAM_H
#define RG_PROGRAM_H

#include <stdbool.h>

/* A library that was built with glibc may be preloaded into a program that has musl. */
bool rg_program_has_glibc(void);

/* Whether an MPI library was loaded with the program. */
bool rg_program_has_mpi(void);

/* Whether a dynamic symbol of the executable has this in its name. Takes the loader's lock. */
bool rg_program_refers_to(const char *symbol);

#endif
