#include "unwind/call_sites.h"

#include <pthread.h>
#include <string.h>
#include <ucontext.h>

#include "chains.h"

static rg_call_sites *sites;
static rg_stack stack = NEW_STACK(RG_STACK_FRAMES);
static uintptr_t limit = UINTPTR_MAX;
static uint64_t hash;

FRAME static void wrapper(const chain_link *self) {
  (void)self;
  hash = rg_call_site(sites, __builtin_return_address(0), limit, NULL);
  CHECK(rg_call_site(sites, __builtin_return_address(0), limit, &stack) == hash);
  rg_stack walked = NEW_STACK(RG_STACK_FRAMES);
  rg_unwind_here(__builtin_return_address(0), &walked);
  CHECK(limit != UINTPTR_MAX || walked.count == stack.count);
  CHECK(memcmp(walked.frames, stack.frames, stack.count * sizeof(rg_frame)) == 0);
}

/* The wrapper has the same return address and the same stack pointer under both. */
FRAME static void callers_with_equal_frames(void) {
  const chain_link chains[2][3] = {{{plain}, {large}, {wrapper}},
                                   {{plain_twin}, {large}, {wrapper}}};
  const char *const paths[] = {"main > callers_with_equal_frames > plain > large",
                               "main > callers_with_equal_frames > plain_twin > large"};
  uintptr_t addresses[2];
  for (int call = 0; call < 6; call++) {
    chains[call % 2]->function(chains[call % 2]);
    CHECK_PATH(stack, paths[call % 2]);
    addresses[call % 2] = stack.frames[0].stack_address;
  }
  CHECK(addresses[0] == addresses[1]);
}

FRAME static void random_chains(const char *outer_path) {
  enum { ROUNDS = 500 };
  static char paths[ROUNDS][256];
  static uint64_t hashes[ROUNDS];
  int repeats = 0;
  for (int round = 0; round < ROUNDS; round++) {
    chain_link chain[MAX_LINKS + 1];
    make_chain(chain, wrapper, stpcpy(paths[round], outer_path));
    chain->function(chain);
    CHECK_PATH(stack, paths[round]);
    hashes[round] = hash;
    for (int earlier = 0; earlier < round; earlier++) {
      CHECK((hashes[earlier] == hash) == (strcmp(paths[earlier], paths[round]) == 0));
      repeats += hashes[earlier] == hash;
    }
  }
  CHECK(repeats > 0);
}

FRAME static void region(const chain_link *self) {
  limit = (uintptr_t)__builtin_dwarf_cfa();
  self[1].function(self + 1);
  limit = UINTPTR_MAX;
}

static void frames_above_the_limit_do_not_count(void) {
  const chain_link chain[] = {{variable}, {region}, {plain}, {wrapper}};
  chain[0].function(&chain[0]);
  CHECK_PATH(stack, "region > plain");
  uint64_t first = hash;
  chain[1].function(&chain[1]);
  CHECK(hash == first);
}

FRAME static void in_coroutine(void) {
  random_chains("in_coroutine > random_chains");
}

FRAME static void *in_thread(void *unused) {
  static char memory[1 << 20];
  CHECK((sites = rg_call_sites_new()));
  random_chains("in_thread > random_chains");
  ucontext_t coroutine, back;
  CHECK(getcontext(&coroutine) == 0);
  coroutine.uc_stack = (stack_t){.ss_sp = memory, .ss_size = sizeof memory};
  coroutine.uc_link = &back;
  makecontext(&coroutine, in_coroutine, 0);
  CHECK(swapcontext(&back, &coroutine) == 0);
  rg_call_sites_free(sites);
  return unused;
}

FRAME static void recurse(int depth) {
  depth > 0 ? recurse(depth - 1) : wrapper(NULL);
}

FRAME int main(void) {
  rg_unwind_start();
  CHECK((sites = rg_call_sites_new()));
  callers_with_equal_frames();
  random_chains("main > random_chains");
  frames_above_the_limit_do_not_count();
  recurse(1000);
  CHECK(stack.complete && stack.omitted > 700);
  recurse(2 * RG_MAX_WALKED_FRAMES);
  CHECK(!stack.complete);
  rg_call_sites_free(sites);
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, in_thread, NULL) == 0 && pthread_join(thread, NULL) == 0);
  return 0;
}
