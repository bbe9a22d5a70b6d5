#include "thread_table.h"

#include <stdatomic.h>

#include "cpu_clock.h"

static struct {
  _Atomic uint64_t serial; /* Odd while the rest describes a thread. */
  _Atomic pid_t id;
  rg_tree *_Atomic tree;
  _Atomic int64_t started_ns;
} slots[RG_MAX_SAMPLED_THREADS];

static _Atomic int end;
static int free_slots[RG_MAX_SAMPLED_THREADS], free_count;

int rg_thread_table_reserve(void) {
  if (free_count > 0) {
    return free_slots[--free_count];
  }
  return end < RG_MAX_SAMPLED_THREADS ? end++ : -1;
}

void rg_thread_table_publish(int slot, rg_tree *tree) {
  slots[slot].id = rg_thread_id();
  slots[slot].tree = tree;
  slots[slot].started_ns = rg_now_ns();
  slots[slot].serial++;
}

void rg_thread_table_release(int slot) {
  slots[slot].serial += slots[slot].serial % 2;
  free_slots[free_count++] = slot;
}

bool rg_thread_table_is_empty(void) {
  return free_count == end;
}

int rg_thread_table_end(void) {
  return end;
}

bool rg_thread_table_read(int slot, rg_sampled_thread *thread) {
  thread->serial = slots[slot].serial;
  thread->id = slots[slot].id;
  thread->tree = slots[slot].tree;
  thread->started_ns = slots[slot].started_ns;
  return thread->serial % 2 == 1 && thread->serial == slots[slot].serial;
}
