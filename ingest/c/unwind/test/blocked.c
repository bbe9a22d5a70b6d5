/* Threads of which only the program counter and the stack pointer are known. */
#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <ucontext.h>

#include "chains.h"
#include "unwind/memory.h"

static int wake_up[2];
static _Atomic long waiting_thread;

/* The C library's syscall saves neither the frame pointer nor the link register. */
FRAME static void wait_here(void) {
  static char byte;
  waiting_thread = syscall(SYS_gettid);
  CHECK(syscall(SYS_read, wake_up[0], &byte, 1) == 1);
}

FRAME static void last(const chain_link *self) {
  (void)self;
  wait_here();
}

FRAME static void nothing(const chain_link *self) {
  (void)self;
}

/* Leaves return addresses below the caller's frame, which all lead to it by the rules. */
FRAME static void litter(int depth) {
  const chain_link chain[] = {{plain}, {plain_twin}, {nothing}};
  depth > 0 ? litter(depth - 1) : chain->function(chain);
}

#define AMID_LITTER(name, declaration)                  \
  FRAME static void name(void) {                        \
    declaration;                                        \
    wait_here();                                        \
    __asm__ volatile("" : : "r"(variables) : "memory"); \
  }

AMID_LITTER(fixed_frame, char variables[2000])
AMID_LITTER(variable_frame, char variables[variable_bytes])
AMID_LITTER(huge_frame, char variables[variable_bytes + (1 << 20)])
AMID_LITTER(realigned_frame, _Alignas(64) char variables[2000])

/* With optimisation it leaves no frame. */
__attribute__((noinline)) void tail_caller(void) {
  variable_frame();
}

FRAME static void *direct_calls(void *unused) {
  variable_bytes = 2000;
  litter(20);
  fixed_frame();
  litter(20);
  variable_frame();
  litter(20);
  huge_frame();
  litter(20);
  realigned_frame();
  litter(20);
  tail_caller();
  return unused;
}

FRAME static void *indirect_calls(void *chain) {
  ((const chain_link *)chain)->function(chain);
  return NULL;
}

static void pause_briefly(void) {
  nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
}

#ifdef EMULATED
/* An emulator's /proc shows the emulator's registers, so a signal has to fetch the program's. */
static _Atomic uintptr_t signalled_pc, signalled_sp;

static void note_position(int number, siginfo_t *info, void *context) {
  (void)number, (void)info;
  signalled_sp = ((ucontext_t *)context)->uc_mcontext.sp;
  signalled_pc = ((ucontext_t *)context)->uc_mcontext.pc;
}

static bool find_position(uintptr_t *pc, uintptr_t *sp) {
  struct sigaction action = {.sa_sigaction = note_position, .sa_flags = SA_SIGINFO | SA_RESTART};
  signalled_pc = 0;
  CHECK(sigaction(SIGUSR1, &action, NULL) == 0);
  CHECK(syscall(SYS_tgkill, getpid(), waiting_thread, SIGUSR1) == 0);
  while (!signalled_pc) {
    pause_briefly();
  }
  *pc = signalled_pc;
  *sp = signalled_sp;
  const uint32_t system_call = 0xD4000001;
  return *(const uint32_t *)*pc == system_call;
}
#else
static bool find_position(uintptr_t *pc, uintptr_t *sp) {
  char path[64];
  long number;
  snprintf(path, sizeof path, "/proc/self/task/%ld/syscall", waiting_thread);
  FILE *file = fopen(path, "r");
  CHECK(file);
  int found = fscanf(file, "%ld %*x %*x %*x %*x %*x %*x %" SCNxPTR " %" SCNxPTR, &number, sp, pc);
  fclose(file);
  return found == 3 && number == SYS_read;
}
#endif

/* With no copy, a part of the stack, and most of it. Returns whether that took a search. */
static bool expect_and_wake(const char *expected) {
  static char copy[64 << 10];
  const size_t sizes[] = {0, 100, sizeof copy};
  uintptr_t pc, sp;
  while (!waiting_thread || !find_position(&pc, &sp)) {
    pause_briefly();
  }
  rg_stack stack = NEW_STACK(RG_STACK_FRAMES);
  for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
    rg_unwind_blocked(pc, sp, copy, rg_read_some(sp, copy, sizes[i]), &stack);
    CHECK_PATH(stack, expected);
  }
  waiting_thread = 0;
  CHECK(write(wake_up[1], "", 1) == 1);
  return stack.scanned;
}

/* Recursion by indirect calls looks like what a function's own earlier calls leave behind. */
static bool has_recursion(const chain_link *chain) {
  for (const chain_link *link = chain; link->function != last; link++) {
    for (const chain_link *outer = chain; outer < link; outer++) {
      if (outer->function == link->function) {
        return true;
      }
    }
  }
  return false;
}

/* Each has a new stack, since between indirect calls nothing tells an old chain from the live one.
 */
static void random_chains(void) {
  static _Alignas(4096) char memory[1 << 20];
  pthread_attr_t attributes;
  CHECK(pthread_attr_init(&attributes) == 0);
  CHECK(pthread_attr_setstack(&attributes, memory, sizeof memory) == 0);
  for (int round = 0; round < 100; round++) {
    chain_link chain[MAX_LINKS + 1];
    char expected[512] = "indirect_calls";
    pthread_t thread;
    make_chain(chain, last, strchr(expected, '\0'));
    if (has_recursion(chain)) {
      continue;
    }
    memset(memory, 0, sizeof memory);
    CHECK(pthread_create(&thread, &attributes, indirect_calls, chain) == 0);
    expect_and_wake(strcat(expected, " > last > wait_here"));
    CHECK(pthread_join(thread, NULL) == 0);
  }
}

int main(void) {
  pthread_t thread;
  rg_unwind_start();
  CHECK(pipe(wake_up) == 0 && pthread_create(&thread, NULL, direct_calls, NULL) == 0);
  int scans = expect_and_wake("direct_calls > fixed_frame > wait_here");
  scans += expect_and_wake("direct_calls > variable_frame > wait_here");
  scans += expect_and_wake("direct_calls > huge_frame > wait_here");
  scans += expect_and_wake("direct_calls > realigned_frame > wait_here");
  scans += expect_and_wake("direct_calls > variable_frame > wait_here");
  CHECK(pthread_join(thread, NULL) == 0);
  CHECK(scans >= 4);
  random_chains();
  return 0;
}
