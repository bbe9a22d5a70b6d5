#include "world.h"

#include <stdio.h>
#include <stdlib.h>

#include "../check.h"
#include "process.h"
#include "sample_queue.h"
#include "unwind/call_sites.h"
#include "unwind/function_names.h"

int64_t now_ns;
void (*on_clock_reading)(void);
rg_function stack[MAX_DEPTH];
size_t depth;

RG_THREAD_LOCAL rg_tree *rg_own_tree;
rg_call_site_finder *_Atomic rg_named_call_sites;

static rg_sampling process_sampling;

/* How much of the stack the interpreter's sampler leaves out, for each open region. */
static size_t entry_depths[MAX_DEPTH + 1], open_count;

int clock_gettime(clockid_t clock, struct timespec *out) {
  void (*step)(void) = clock == CLOCK_MONOTONIC ? on_clock_reading : NULL;
  if (step) {
    on_clock_reading = NULL;
    step();
    on_clock_reading = step;
  }
  *out = rg_timespec(clock == CLOCK_MONOTONIC_COARSE ? now_ns - now_ns % TICK_NS : now_ns);
  return 0;
}

rg_tree *rg_claim_tree(void) {
  return NULL;
}

static const rg_text *text_of(rg_function function) {
  static rg_text *texts[IN_OUR_WRAPPER + 1];
  if (!texts[function]) {
    char *name;
    CHECK(asprintf(&name, function == PMPI_WTIME ? "PMPI_Wtime" : "f%d", (int)function) > 0);
    CHECK((texts[function] = malloc(sizeof(rg_text))));
    *texts[function] = rg_text_of(name);
  }
  return texts[function];
}

const char *name_of(rg_function function) {
  return text_of(function)->bytes;
}

const char *rg_function_name(rg_function function) {
  return name_of(function);
}

const char *rg_function_module(rg_function function) {
  return function == IN_OUR_LIBRARY   ? "librankgrove.so.0"
         : function == IN_OUR_WRAPPER ? "librankgrove_mpi.so.0"
         : function >= PMPI_WTIME     ? "libmpi.so.40"
                                      : "solver";
}

void rg_stack_drop_startup(rg_stack *walked) {
  (void)walked;
}

rg_call_sites *rg_call_sites_new(void) {
  return (rg_call_sites *)stack;
}

void rg_call_sites_free(rg_call_sites *sites) {
  (void)sites;
}

static uint64_t hash_from(size_t first) {
  uint64_t hash = 1;
  for (size_t i = first; i < depth; i++) {
    hash = (hash + stack[i]) * UINT64_C(0xD6E8FEB86659FD93);
    hash ^= hash >> 29;
  }
  return hash | 1;
}

static void walk(rg_stack *out) {
  for (size_t i = 0; i < depth; i++) {
    out->frames[i].function = stack[depth - 1 - i];
  }
  out->count = depth;
  out->complete = true;
}

uint64_t rg_call_site(rg_call_sites *sites, const void *return_address, uintptr_t outer_limit,
                      rg_stack *out) {
  (void)sites, (void)return_address, (void)outer_limit;
  if (out) {
    walk(out);
  }
  return hash_from(0);
}

static const rg_named_stack *named_stack(const void *return_address, rankgrove_place region) {
  (void)return_address, (void)region;
  static struct known {
    uint64_t hash;
    struct known *next;
    rg_named_stack stack;
    const rg_text *labels[MAX_DEPTH];
  } * buckets[1024];
  size_t first = entry_depths[open_count];
  uint64_t hash = hash_from(first);
  struct known *known = buckets[hash % 1024];
  while (known && known->hash != hash) {
    known = known->next;
  }
  if (!known) {
    CHECK((known = malloc(sizeof *known)));
    *known = (struct known){hash, buckets[hash % 1024], {depth - first, known->labels}, {0}};
    for (size_t i = first; i < depth; i++) {
      known->labels[i - first] = text_of(stack[i]);
    }
    buckets[hash % 1024] = known;
  }
  return &known->stack;
}

void begin_process(rg_sampling sampling, bool is_main) {
  /* Trees are never freed, so all stay within a leak checker's reach. */
  static rg_threads processes[4096];
  static size_t process_count;
  CHECK(process_count < sizeof processes / sizeof *processes);
  rg_threads *threads = &processes[process_count++];
  now_ns = 1000 * MS;
  depth = open_count = 0;
  process_sampling = sampling;
  CHECK(!sampling || rg_threads_begin_sampling(threads, sampling));
  CHECK((rg_own_tree = rg_threads_hold(threads, getpid() + !is_main, RG_THE_THREAD, now_ns)));
  rg_named_call_sites = sampling == RG_NAMED_SAMPLES ? named_stack : NULL;
  if (sampling == RG_NATIVE_SAMPLES) {
    CHECK((rg_own_tree->sites = rg_sites_new()) && rg_sample_queue_add_to(rg_own_tree));
  } else if (!sampling) {
    rg_tree_hold_root(rg_own_tree, 1);
  }
}

void go_to(const char *functions) {
  for (depth = 0; *functions; depth++) {
    stack[depth] = strtoul(functions, (char **)&functions, 10);
  }
}

void push(const char *label) {
  entry_depths[++open_count] = depth;
  rg_tree_enter(rg_own_tree, rg_text_of(label), stack);
}

void pop(void) {
  open_count--;
  rg_tree_leave(rg_own_tree);
}

/* A frame record, whose second word is the return address. */
static void *own_frame(void) {
  static uintptr_t frame[2];
  frame[1] = (uintptr_t)hash_from(0) >> 16;
  return frame;
}

void enter_call(const char *label, const rg_envelope *envelope) {
  CHECK(rankgrove_internal_enter_call(label, strlen(label), own_frame(), envelope));
}

void enter_poll(const char *label, const rg_envelope *envelope) {
  CHECK(rg_enter_poll(label, strlen(label), own_frame(), envelope));
}

void sample(int64_t running_ns, int64_t blocked_ns) {
  rg_tree *tree = rg_own_tree;
  if (process_sampling == RG_NATIVE_SAMPLES) {
    rg_frame frames[MAX_DEPTH];
    rg_stack walked = {.frames = frames, .capacity = MAX_DEPTH};
    if (rg_wants_stack(tree)) {
      walk(&walked);
    }
    if (running_ns > 0) {
      rg_add_running_sample(tree, &walked, running_ns);
    } else {
      rg_add_blocked_sample(tree, &walked, blocked_ns);
    }
  } else if (process_sampling == RG_NAMED_SAMPLES && !rg_is_in_call(tree)) {
    rg_add_named_sample(tree, rg_region_of(tree), *named_stack(NULL, NULL), running_ns, blocked_ns);
  }
}
