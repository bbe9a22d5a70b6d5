/*
 * Tells whether a call has failed. Its result does not: MPICH 5 returns MPI_SUCCESS once an error
 * handler of the program has run. So each such handler is called through one of ours.
 */
#ifndef RG_MPI_ERRORS_H
#define RG_MPI_ERRORS_H

#include "call.h"
#include "own_tree.h"

extern RG_THREAD_LOCAL bool rg_has_handled_error;

/* Before a call that makes an error handler. */
void rg_watch_error_handler(rg_call *call);

typedef struct {
  int result;
  bool has_succeeded;
} rg_outcome;

RG_INLINE rg_outcome rg_try(const rg_call *call, rg_real_function *real) {
  rg_has_handled_error = false;
  int result = rg_pass_on(call, real);
  return (rg_outcome){result, result == RG_MPI_SUCCESS && !rg_has_handled_error};
}

#endif
