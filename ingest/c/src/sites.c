#include "sites.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "unwind/call_sites.h"

/* A recursive program can have any number of stacks. */
enum { BUCKET_COUNT = 2048, MAX_SITES = 20000, MAX_PROCESS_MIB = 32 };

struct rg_sites {
  rg_call_sites *cache; /* Both are made at first use, which most threads never come to. */
  rg_site **buckets;
  size_t count;
};

static _Atomic size_t process_bytes;

rg_sites *rg_sites_new(void) {
  return calloc(1, sizeof(rg_sites));
}

void rg_sites_end_thread(rg_sites *sites) {
  if (sites->cache) {
    rg_call_sites_free(sites->cache);
    sites->cache = NULL;
  }
}

static bool prepare(rg_sites *sites) {
  int callers_errno = errno;
  sites->buckets = sites->buckets ? sites->buckets : calloc(BUCKET_COUNT, sizeof *sites->buckets);
  sites->cache = sites->buckets ? rg_call_sites_new() : NULL;
  errno = callers_errno;
  return sites->cache != NULL;
}

/* Out of line, so that only a new site takes the frames' room on the program's stack. */
__attribute__((noinline)) static rg_site *add(rg_sites *sites, const void *return_address,
                                              uint64_t hash) {
  rg_frame frames[RG_STACK_FRAMES];
  rg_stack stack = {.frames = frames, .capacity = RG_STACK_FRAMES};
  rg_call_site(sites->cache, return_address, UINTPTR_MAX, &stack);
  rg_stack_drop_startup(&stack);
  size_t bytes = sizeof(rg_site) + stack.count * sizeof(rg_function);
  int callers_errno = errno;
  rg_site *site = malloc(bytes);
  errno = callers_errno;
  if (site) {
    rg_site **bucket = &sites->buckets[hash % BUCKET_COUNT];
    *site = (rg_site){hash, *bucket, stack.complete, stack.count};
    for (size_t i = 0; i < stack.count; i++) {
      site->functions[i] = frames[i].function;
    }
    *bucket = site;
    sites->count++;
    process_bytes += bytes;
  }
  return site;
}

const rg_site *rg_site_here(rg_sites *sites, const void *return_address) {
  if (!sites->cache && !prepare(sites)) {
    return NULL;
  }
  uint64_t hash = rg_call_site(sites->cache, return_address, UINTPTR_MAX, NULL);
  for (rg_site *site = sites->buckets[hash % BUCKET_COUNT]; site; site = site->next_in_bucket) {
    if (site->hash == hash) {
      return site;
    }
  }
  bool has_room = sites->count < MAX_SITES && process_bytes < (size_t)MAX_PROCESS_MIB << 20;
  return has_room ? add(sites, return_address, hash) : NULL;
}
