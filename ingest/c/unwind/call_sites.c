/*
 * A thread keeps each return address that it has met, with the layout of its frame and the caller
 * that it had last. The next frame's place thus follows from this one's without a search, and the
 * return address on the stack only has to confirm it.
 */
#include "call_sites.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "frames.h"
#include "hashing.h"
#include "step.h"

enum { MAX_SITES = 8192, BUCKET_BITS = 12, MAX_YIELDS = 1000 };

/* As saved_bytes, it fits in no frame, so that the frame takes the general way. */
#define IRREGULAR INT32_MAX

typedef struct site {
  uintptr_t pc;
  struct site *last_caller; /* Never NULL. */
  /* The CFA is sp or fp plus an offset. The others are from the CFA, and 0 for "unchanged". */
  int32_t cfa_offset, return_offset, fp_offset, bp_offset;
  int32_t saved_bytes; /* How far below the CFA those reach. */
  bool uses_fp;
  rg_rule rule;
  struct site *next_in_bucket;
} site;

struct rg_call_sites {
  unsigned modules_version;
  size_t count;
  site *own; /* Of rg_call_site's frame. */
  /* The thread's stack, and how far down it is known to be mapped. */
  uintptr_t stack_bottom, stack_top, mapped_bottom;
  site nowhere;
  site *buckets[1 << BUCKET_BITS];
  site sites[MAX_SITES];
};

static void forget_sites(rg_call_sites *sites) {
  sites->modules_version = rg_modules_version;
  sites->count = 0;
  sites->own = &sites->nowhere;
  for (size_t i = 0; i < 1 << BUCKET_BITS; i++) {
    sites->buckets[i] = NULL;
  }
}

rg_call_sites *rg_call_sites_new(void) {
  rg_unwind_start();
  rg_call_sites *sites = malloc(sizeof *sites);
  if (!sites) {
    return NULL;
  }
  void *bottom = NULL;
  size_t size = 0;
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
    pthread_attr_getstack(&attributes, &bottom, &size);
    pthread_attr_destroy(&attributes);
  }
  sites->stack_bottom = (uintptr_t)bottom;
  sites->stack_top = sites->mapped_bottom = (uintptr_t)bottom + size;
  sites->nowhere = (site){.pc = UINTPTR_MAX,
                          .last_caller = &sites->nowhere,
                          .saved_bytes = IRREGULAR,
                          .rule.kind = RG_UNDECIDED};
  forget_sites(sites);
  return sites;
}

void rg_call_sites_free(rg_call_sites *sites) {
  free(sites);
}

/*
 * Up to where the stack can be read directly. On a coroutine's stack that is only the page. Without
 * a limit on its size, the main thread's stack is said to reach down to the heap, hence the check.
 */
__attribute__((noinline)) static uintptr_t find_readable_end(rg_call_sites *sites, uintptr_t sp) {
  uintptr_t page_bytes = (uintptr_t)getpagesize(), page = sp - sp % page_bytes;
  if (sp >= sites->stack_bottom && sp < sites->stack_top) {
    int former_errno = errno;
    if (msync((void *)page, sites->mapped_bottom - page, MS_ASYNC) == 0) {
      sites->mapped_bottom = page;
      return sites->stack_top;
    }
    errno = former_errno;
    sites->stack_bottom = page + page_bytes;
  }
  return page + page_bytes;
}

static bool read_offset(site *at, rg_formula formula, unsigned number, int32_t *out) {
  if (rg_is_saved(formula) && formula.offset <= -(int32_t)sizeof(uintptr_t) &&
      formula.offset > -IRREGULAR) {
    *out = formula.offset;
    at->saved_bytes = -*out > at->saved_bytes ? -*out : at->saved_bytes;
    return true;
  }
  return rg_is_sum_of(formula, number) && formula.offset == 0;
}

static site describe(uintptr_t pc, rg_rule rule) {
  site at = {.pc = pc, .cfa_offset = rule.cfa.offset, .rule = rule};
  at.uses_fp = rg_is_sum_of(rule.cfa, RG_FP);
  if (rule.kind != RG_HAS_TABLE || !(at.uses_fp || rg_is_sum_of(rule.cfa, RG_SP)) ||
      !read_offset(&at, rule.return_address, RG_CONSTANT, &at.return_offset) ||
      !read_offset(&at, rule.fp, RG_FP, &at.fp_offset) ||
      !read_offset(&at, rule.bp, RG_BP, &at.bp_offset)) {
    at.uses_fp = false;
    at.cfa_offset = 0;
    at.saved_bytes = IRREGULAR;
  }
  return at;
}

/* Unlike a signal handler, this can wait for a thread that is reading the list of modules. */
static rg_rule find_rule(uintptr_t pc, bool interrupted) {
  for (int yields = 0;; yields++) {
    rg_module_view view = {0};
    rg_rule rule = rg_rule_at(&view, pc, interrupted);
    if (rule.kind != RG_UNDECIDED || yields == MAX_YIELDS) {
      return rule;
    }
    sched_yield();
  }
}

__attribute__((noinline)) static site *find_site(rg_call_sites *sites, uintptr_t pc,
                                                 bool interrupted) {
  site **bucket = &sites->buckets[rg_hash_word(0, pc) >> (64 - BUCKET_BITS)];
  for (site *at = *bucket; at; at = at->next_in_bucket) {
    if (at->pc == pc) {
      return at;
    }
  }
  rg_rule rule = find_rule(pc, interrupted);
  if (rule.kind == RG_UNDECIDED || sites->count == MAX_SITES) {
    return &sites->nowhere;
  }
  site *made = &sites->sites[sites->count++];
  *made = describe(pc, rule);
  made->last_caller = &sites->nowhere;
  made->next_in_bucket = *bucket;
  return *bucket = made;
}

/* Moves to the caller by any rule. A register that is not known is 0, which leads nowhere. */
__attribute__((noinline)) static rg_outcome step_generally(const site *at, rg_walk *walk,
                                                           rg_position *position) {
  rg_registers registers, caller;
  rg_registers_at(*position, false, &registers);
  rg_outcome outcome = rg_apply_rule(walk, &at->rule, &registers, &caller, &position->sp);
  if (outcome == RG_AT_CALLER) {
    position->pc = caller.pc;
    position->fp = rg_is_known(&caller, RG_FP) ? caller.values[RG_FP] : 0;
    position->bp = rg_is_known(&caller, RG_BP) ? caller.values[RG_BP] : 0;
  }
  return outcome;
}

/* Inlined twice, so that the loop without a stack keeps everything in registers. */
__attribute__((always_inline)) static inline uint64_t walk_sites(rg_call_sites *sites,
                                                                 rg_position now,
                                                                 uintptr_t first_pc,
                                                                 uintptr_t outer_limit,
                                                                 rg_stack *stack) {
  uintptr_t end = now.sp >= sites->mapped_bottom && now.sp < sites->stack_top
                      ? sites->stack_top
                      : find_readable_end(sites, now.sp);
  uintptr_t start = now.sp;
  rg_walk walk;
  bool has_walk = false;
  if (sites->own->pc != now.pc) {
    sites->own = find_site(sites, now.pc, true);
  }
  site *at = sites->own;
  uint64_t hash = 0;
  rg_outcome outcome = RG_AT_CALLER;
  for (int walked = 0; walked < RG_MAX_WALKED_FRAMES; walked++) {
    first_pc = now.pc == first_pc ? 0 : first_pc;
    uintptr_t cfa = now.sp + (uintptr_t)at->cfa_offset;
    if (__builtin_expect(at->uses_fp, 0)) {
      cfa = now.fp + (uintptr_t)at->cfa_offset;
    }
    if (__builtin_expect(cfa <= end && cfa >= now.sp + (uintptr_t)at->saved_bytes, 1)) {
      now.sp = cfa;
      now.pc = rg_plain_address(rg_stack_word(cfa + (uintptr_t)at->return_offset));
      now.fp = at->fp_offset ? rg_stack_word(cfa + (uintptr_t)at->fp_offset) : now.fp;
      now.bp = at->bp_offset ? rg_stack_word(cfa + (uintptr_t)at->bp_offset) : now.bp;
    } else if (at->rule.kind > RG_NO_TABLE) {
      outcome = at->rule.kind == RG_COROUTINE_START || !now.pc ? RG_OUTERMOST : RG_LOST;
      break;
    } else if (at->rule.return_address.base == RG_UNDEFINED && rg_is_sum_of(at->rule.cfa, RG_SP)) {
      now.sp += (uintptr_t)at->rule.cfa.offset;
      outcome = RG_OUTERMOST;
    } else {
      if (!has_walk) {
        rg_walk_start(&walk, start, (const void *)start, end - start);
        has_walk = true;
      }
      rg_position moved = now;
      outcome = step_generally(at, &walk, &moved);
      now = moved;
      end = now.sp < start || now.sp > end ? 0 : end; /* It has left what can be read directly. */
    }
    if (!first_pc) {
      if (now.sp > outer_limit) {
        outcome = RG_OUTERMOST;
        break;
      }
      hash = rg_hash_word(hash, at->rule.function);
      if (stack) {
        rg_frames_add(stack, (rg_frame){at->rule.function, now.sp});
      }
    }
    if (outcome != RG_AT_CALLER) {
      break;
    }
    if (__builtin_expect(at->last_caller->pc != now.pc, 0)) {
      at->last_caller = find_site(sites, now.pc, false);
    }
    at = at->last_caller;
  }
  if (stack) {
    rg_frames_end(stack, !first_pc && (outcome == RG_OUTERMOST || outcome == RG_NULL_RETURN));
  }
  return hash ? hash : 1;
}

__attribute__((noinline)) uint64_t rg_call_site(rg_call_sites *sites, const void *return_address,
                                                uintptr_t outer_limit, rg_stack *stack) {
  if (sites->modules_version != atomic_load_explicit(&rg_modules_version, memory_order_relaxed) ||
      sites->count > MAX_SITES - RG_MAX_WALKED_FRAMES / 2) {
    forget_sites(sites);
  }
  uintptr_t first_pc =
      rg_plain_address((uintptr_t)(return_address ? return_address : __builtin_return_address(0)));
  rg_position here = rg_this_position();
  if (!stack) {
    return walk_sites(sites, here, first_pc, outer_limit, NULL);
  }
  rg_frames_begin(stack);
  return walk_sites(sites, here, first_pc, outer_limit, stack);
}
