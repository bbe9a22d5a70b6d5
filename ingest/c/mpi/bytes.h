/*
 * The bytes that a call takes from its send buffers and puts into its receive buffers.
 *
 * Only for a call that has succeeded, and then only the arguments that MPI had to check are read:
 * asking about a bad datatype would raise an error that the program has not caused.
 */
#ifndef RG_MPI_BYTES_H
#define RG_MPI_BYTES_H

#include "communicators.h"

typedef struct {
  int64_t sent, received;
} rg_bytes;

/* Leaves out what only a status tells. */
rg_bytes rg_bytes_of_call(const rg_call *call, const rg_communicator *communicator);

int64_t rg_bytes_of_status(const void *status);

#endif
