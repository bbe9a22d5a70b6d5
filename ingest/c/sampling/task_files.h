/* What /proc tells of another thread of this process, without disturbing it. */
#ifndef RG_TASK_FILES_H
#define RG_TASK_FILES_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/*
 * Gives the calling thread an empty table of descriptors, if the kernel allows. The program then
 * never finds a number taken by these files, and cannot close one of them.
 */
void rg_leave_shared_descriptors(void);

/* Both are 0 if the kernel does not tell, as in a process that is not dumpable. */
typedef struct {
  uintptr_t pc, sp;
} rg_blocked_at;

/* False if the thread runs, waits for a CPU or has ended. */
bool rg_task_is_blocked(pid_t thread_id, rg_blocked_at *place);

/* How long it has waited for a CPU, up to when it last got one. -1 if the kernel does not count. */
int64_t rg_task_queued_ns(pid_t thread_id);

#endif
