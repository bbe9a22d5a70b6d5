/*
 * Call stacks of native code, from the .eh_frame tables that every module has for exceptions.
 *
 * But for rg_unwind_start, all of this is safe in a signal handler: it waits for no lock, allocates
 * nothing, keeps errno, and takes up to 10 KiB of stack. What may be unmapped it reads through the
 * kernel, so it needs no stack bounds, and neither a wrong table nor a dlclose can make it fault.
 */
#ifndef RG_STACK_H
#define RG_STACK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/*
 * A function's module and its place there. It is never 0, holds for the life of the process, and
 * outlasts a dlclose. Several may have one name: see function_names.h.
 */
typedef uint64_t rg_function;

/* Code outside of every module, such as a JIT compiler's. */
#define RG_UNKNOWN_CODE ((rg_function)1)

typedef struct {
  rg_function function;
  /*
   * The caller's stack pointer at the call (DWARF's CFA). It is constant while the frame lives, and
   * above the frame's variables. It grows outwards, except where a signal stack ends.
   */
  uintptr_t stack_address;
} rg_frame;

/* A capacity that holds nearly every real stack, and the depth at which a walk gives up. */
enum { RG_STACK_FRAMES = 256, RG_MAX_WALKED_FRAMES = 4096 };

/* The caller sets frames and capacity. The rest is the result. */
typedef struct {
  rg_frame *frames; /* The innermost first. */
  size_t capacity;
  size_t count;
  size_t omitted; /* A stack that does not fit keeps both ends, and loses this many between them. */
  bool complete;  /* It reaches the start of the thread or coroutine. Else outer frames are lost. */
  bool scanned;   /* A return address was found by searching the stack, not by a table. */
} rg_stack;

/* Call it before all else here. Further calls do nothing. A forked child needs none. */
void rg_unwind_start(void);

/*
 * Looks for loaded and unloaded modules, in about ten reads if there are none. A walk does so by
 * itself, but the cache of call sites relies on a call about every 100 ms, from any thread.
 */
void rg_unwind_refresh(void);

/* The stack that a signal interrupted. The context is the third argument of its handler. */
void rg_unwind_context(const void *context, rg_stack *stack);

/*
 * The calling thread's stack. It begins with the function that return_address lies in, such as a
 * wrapper's __builtin_return_address(0), or with the caller if that is NULL.
 */
void rg_unwind_here(const void *return_address, rg_stack *stack);

/*
 * The stack of a thread that is blocked in a system call. The copy holds copy_size bytes from sp
 * upwards. What lies beyond is read in place, so copy_size may be 0.
 */
void rg_unwind_blocked(uintptr_t pc, uintptr_t sp, const void *copy, size_t copy_size,
                       rg_stack *stack);

/* Drops the C library's frames above main, or above the function of a thread or coroutine. */
void rg_stack_drop_startup(rg_stack *stack);

#endif
