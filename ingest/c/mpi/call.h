/*
 * How an MPI function is described, and its arguments are read, without any MPI's header.
 *
 * Every argument of a wrapped function is an integer or a pointer, which a 64-bit system passes in
 * one word. So a wrapper hands whole words on, and is right whatever the types of the handles are.
 */
#ifndef RG_MPI_CALL_H
#define RG_MPI_CALL_H

#include <stdbool.h>
#include <stdint.h>

/* In a poll's wrapper, the description is a constant, and so most of these vanish. */
#define RG_INLINE __attribute__((always_inline)) static inline

typedef uintptr_t rg_word;

enum { RG_MPI_SUCCESS = 0, RG_MAX_ARGUMENTS = 13 };

/* What an argument means. A plural is an array, and NEW, FREED and DONE are passed by address. */
typedef enum {
  OTHER,
  SEND_BUFFER,
  SEND_COUNT,
  SEND_COUNTS,
  SEND_TYPE,
  SEND_TYPES,
  RECEIVE_BUFFER,
  RECEIVE_COUNT,
  RECEIVE_COUNTS,
  RECEIVE_TYPE,
  RECEIVE_TYPES,
  PARTITION_COUNT,
  OPERATION,
  DESTINATION,
  SEND_TAG,
  SOURCE,
  RECEIVE_TAG,
  ROOT,
  COMM,
  NEW_COMM,
  FREED_COMM,
  WINDOW,
  NEW_WINDOW,
  FREED_WINDOW,
  OPEN_FILE,
  NEW_FILE,
  FREED_FILE,
  NEW_SESSION,
  FREED_SESSION,
  NEW_REQUEST,
  NEW_PERSISTENT_REQUEST,
  FREED_REQUEST,
  REQUEST_COUNT,
  REQUESTS,
  DONE_FLAG,
  DONE_COUNT,
  DONE_INDEX,
  DONE_INDICES,
  STATUS,
  STATUSES,
  EXIT_CODE,
  HANDLER,
  RG_ROLE_COUNT
} rg_role;

/* Functions of one family are recorded alike, and their bytes follow one rule. */
typedef enum {
  INITIALIZE,
  FINALIZE,
  ABORT,
  FATAL_ERROR, /* The library aborts by itself. */
  RENAME,      /* This and the next two cannot wait, and are not timed. */
  FREE_REQUEST,
  MAKE_HANDLER,
  POLL,
  TEST,
  WAIT,
  START,
  NO_DATA,
  MESSAGE,    /* A status tells what has arrived. */
  FIXED_SIZE, /* The arguments tell. */
  FETCH_AND_OP,
  COMPARE_AND_SWAP,
  /* The collectives, whose bytes depend on the communicator, come last. */
  BROADCAST,
  GATHER,
  SCATTER,
  ALLGATHER,
  ALLTOALL,
  REDUCE,
  ALLREDUCE,
  EXSCAN,
  REDUCE_SCATTER,
  NEIGHBOR_ALLGATHER,
  NEIGHBOR_ALLTOALL
} rg_family;

typedef struct {
  const char *name;
  uint8_t name_size, family;
  bool has_large_counts;
  uint8_t position[RG_ROLE_COUNT]; /* From 1, or 0 if no argument has the role. */
} rg_mpi_function;

/* One call. Argument 0 is 0, and stands for any that the function lacks. */
typedef struct {
  const rg_mpi_function *function;
  void *frame; /* Of the wrapper. */
  rg_word arguments[1 + RG_MAX_ARGUMENTS];
} rg_call;

RG_INLINE bool rg_has(const rg_call *call, rg_role role) {
  return call->function->position[role] != 0;
}

RG_INLINE rg_word rg_argument(const rg_call *call, rg_role role) {
  return call->arguments[call->function->position[role]];
}

RG_INLINE int rg_int_argument(const rg_call *call, rg_role role) {
  return (int)rg_argument(call, role);
}

RG_INLINE void *rg_pointer_argument(const rg_call *call, rg_role role) {
  return (void *)rg_argument(call, role);
}

/* Only for a role that the function has. */
RG_INLINE void rg_replace_argument(rg_call *call, rg_role role, void *value) {
  call->arguments[call->function->position[role]] = (rg_word)value;
}

/* A function ignores the words past its own arguments, which its caller removes. */
typedef int rg_real_function(rg_word, rg_word, rg_word, rg_word, rg_word, rg_word, rg_word, rg_word,
                             rg_word, rg_word, rg_word, rg_word, rg_word);

typedef int rg_real_poll(rg_word, rg_word, rg_word, rg_word, rg_word, rg_word);

RG_INLINE int rg_pass_on(const rg_call *call, rg_real_function *real) {
  const rg_word *a = call->arguments;
  if (call->function->family == POLL || call->function->family == TEST) {
    return ((rg_real_poll *)(void (*)(void))real)(a[1], a[2], a[3], a[4], a[5], a[6]);
  }
  return real(a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12], a[13]);
}

#endif
