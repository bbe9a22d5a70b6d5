/* Stacks whose frames are known. */
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <time.h>
#include <ucontext.h>

#include "chains.h"

static rg_stack stack = NEW_STACK(RG_STACK_FRAMES), interrupted = NEW_STACK(RG_STACK_FRAMES);

FRAME static void look(void) {
  rg_unwind_here(NULL, &stack);
}

FRAME static void last(const chain_link *self) {
  (void)self;
  rg_unwind_here(__builtin_return_address(0), &stack);
}

FRAME static void every_kind_of_frame(void) {
  for (int round = 0; round < 300; round++) {
    chain_link chain[MAX_LINKS + 1];
    char expected[512] = "main > every_kind_of_frame";
    make_chain(chain, last, strchr(expected, '\0'));
    chain->function(chain);
    CHECK_PATH(stack, expected);
    CHECK(!stack.scanned);
  }
}

static uintptr_t frame_addresses[1001];

FRAME static void recurse(int depth) {
  frame_addresses[depth] = (uintptr_t)__builtin_dwarf_cfa();
  depth > 0 ? recurse(depth - 1) : look();
}

FRAME static void deep_stacks(void) {
  recurse(240);
  CHECK(stack.complete && stack.omitted == 0);
  for (int depth = 0; depth <= 240; depth++) {
    CHECK_TEXT(rg_function_name(stack.frames[1 + depth].function), "recurse");
    CHECK(stack.frames[1 + depth].stack_address == frame_addresses[depth]);
  }
  size_t others = stack.count - 241;

  recurse(1000);
  CHECK(stack.complete && stack.count == RG_STACK_FRAMES);
  CHECK(stack.count + stack.omitted == 1001 + others);
  CHECK_TEXT(rg_function_name(stack.frames[0].function), "look");
  for (size_t i = 1; i + others <= stack.count; i++) {
    size_t depth = i - 1 + (i < RG_STACK_FRAMES / 2 ? 0 : stack.omitted);
    CHECK(stack.frames[i].stack_address == frame_addresses[depth]);
  }
  rg_stack_drop_startup(&stack);
  CHECK_TEXT(rg_function_name(stack.frames[stack.count - 1].function), "main");
}

static void handle(int number, void (*handler)(int, siginfo_t *, void *)) {
  struct sigaction action = {.sa_sigaction = handler, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  CHECK(sigaction(number, &action, NULL) == 0);
}

FRAME static void inner_handler(int number, siginfo_t *info, void *context) {
  (void)number, (void)info;
  errno = EDOM;
  rg_unwind_context(context, &interrupted);
  look();
  CHECK(errno == EDOM);
}

FRAME static void outer_handler(int number, siginfo_t *info, void *context) {
  (void)number, (void)info, (void)context;
  raise(SIGUSR2);
}

FRAME static void nested_signals_on_their_own_stack(void) {
  static char memory[128 << 10];
  CHECK(sigaltstack(&(stack_t){.ss_sp = memory, .ss_size = sizeof memory}, NULL) == 0);
  handle(SIGUSR1, outer_handler);
  handle(SIGUSR2, inner_handler);
  raise(SIGUSR1);
  CHECK(sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL) == 0);
  CHECK_PATH(interrupted, "main > nested_signals_on_their_own_stack > outer_handler");
  CHECK_PATH(stack,
             "main > nested_signals_on_their_own_stack > outer_handler > inner_handler > look");
  CHECK(!stack.scanned);
}

FRAME static void *in_thread(void *unused) {
  look();
  return unused;
}

FRAME static void in_coroutine(void) {
  look();
}

static void threads_and_coroutines(void) {
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, in_thread, NULL) == 0 && pthread_join(thread, NULL) == 0);
  CHECK_PATH(stack, "in_thread > look");

  static char memory[64 << 10];
  ucontext_t coroutine, back;
  CHECK(getcontext(&coroutine) == 0);
  coroutine.uc_stack = (stack_t){.ss_sp = memory, .ss_size = sizeof memory};
  coroutine.uc_link = &back;
  makecontext(&coroutine, in_coroutine, 0);
  CHECK(swapcontext(&back, &coroutine) == 0);
  CHECK_PATH(stack, "in_coroutine > look");
}

typedef void foreign_function(void (*callback)(void));
foreign_function without_table, with_wrong_table;
extern const char without_table_end[];

static void skip_illegal_instruction(int number, siginfo_t *info, void *context) {
  (void)number, (void)info;
  rg_unwind_context(context, &interrupted);
#ifdef __x86_64__
  ((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP] += 4;
#else
  ((ucontext_t *)context)->uc_mcontext.pc += 4;
#endif
}

/* These cases are about the way through, and those of blocked.c about stale return addresses. */
FRAME static void clear_stack(void) {
  volatile char unused[8192] = {0};
  (void)unused;
}

FRAME static void through(foreign_function *function, const char *name) {
  char expected[256];
  clear_stack();
  function(NULL);
  snprintf(expected, sizeof expected, "main > foreign_code > through > %s", name);
  CHECK_PATH(interrupted, expected);
  clear_stack();
  function(look);
  CHECK_PATH(stack, strcat(expected, " > look"));
  CHECK(stack.scanned);
}

FRAME static void foreign_code(void) {
  handle(SIGILL, skip_illegal_instruction);
  through(without_table, "without_table");
  through(with_wrong_table, "with_wrong_table");

  size_t size = (size_t)(without_table_end - (const char *)without_table);
  char *code = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK(code != MAP_FAILED);
  memcpy(code, (const void *)without_table, size);
  CHECK(mprotect(code, size, PROT_READ | PROT_EXEC) == 0);
  __builtin___clear_cache(code, code + size);
  through((foreign_function *)code, "(unknown code)");
}

static void garbage(void) {
  static uintptr_t words[512];
  const uintptr_t starts[] = {0, UINTPTR_MAX - 400, (uintptr_t)words, (uintptr_t)variable,
                              (uintptr_t)getpid};
  enum { STARTS = sizeof starts / sizeof *starts, WORDS = sizeof words / sizeof *words };
  for (int round = 0; round < 40; round++) {
    for (size_t i = 0; i < WORDS; i++) {
      words[i] = starts[random_below(STARTS)] + random_below(400);
    }
    rg_stack small = NEW_STACK(3);
    rg_unwind_blocked(words[0], words[1], words, round % 2 ? sizeof words : 0, &small);
    CHECK(small.count <= 3);
  }
  rg_unwind_blocked((uintptr_t)plain, 8, NULL, 0, &stack);
  CHECK_PATH(stack, "? > plain");
}

#if defined(__x86_64__) && !defined(__SANITIZE_ADDRESS__)
enum { TRAP_FLAG = 0x100 };

static struct {
  rg_frame outer;
  size_t outer_count;
  int steps, wrong, in_vdso, in_loader, in_stub;
} trace;

/* The traced code holds no lock, so names are safe here. */
static void after_instruction(int number, siginfo_t *info, void *context) {
  (void)number, (void)info;
  rg_unwind_context(context, &interrupted);
  const rg_frame *outer = &interrupted.frames[interrupted.count - trace.outer_count];
  trace.steps++;
  if (!interrupted.complete || interrupted.scanned || interrupted.count < trace.outer_count ||
      memcmp(outer, &trace.outer, sizeof *outer) != 0) {
    fprintf(stderr, "at %llx: %s\n", ((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP],
            path_of(interrupted));
    trace.wrong++;
  }
  rg_function leaf = interrupted.frames[0].function;
  trace.in_vdso += strstr(rg_function_module(leaf), "vdso") != NULL;
  trace.in_loader += strstr(rg_function_module(leaf), "ld-") != NULL;
  trace.in_stub += strcmp(rg_function_name(leaf), "stacks@plt") == 0;
  if (trace.in_stub && interrupted.count == trace.outer_count) {
    ((ucontext_t *)context)->uc_mcontext.gregs[REG_EFL] &= ~TRAP_FLAG;
  }
}

/* The first call of each binds it. */
FRAME static void call_libraries(const chain_link *self) {
  (void)self;
  CHECK(time(NULL) > 0 && getppid() >= 0);
}

/* Prologues, epilogues, the procedure linkage table, lazy binding and the vDSO. */
FRAME static void every_instruction(void) {
  const chain_link chain[] = {{plain},          {variable},           {realigned},     {large},
                              {from_cold_part}, {realigned_variable}, {call_libraries}};
  rg_unwind_here(NULL, &stack);
  trace.outer = stack.frames[0];
  trace.outer_count = stack.count;
  handle(SIGTRAP, after_instruction);
  __builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() | TRAP_FLAG);
  chain->function(chain);
  __asm__ volatile("nop" ::: "memory");
  CHECK(trace.steps > 200 && trace.in_loader > 0 && trace.in_stub > 0);
  CHECK(trace.in_vdso > 0 || !getauxval(AT_SYSINFO_EHDR));
  CHECK(trace.wrong == 0);
}
#else
static void every_instruction(void) {}
#endif

#ifdef __ARM_FEATURE_SVE
/* The size of this frame depends on the processor's vector length. */
FRAME static void scalable_frame(void) {
  __SVFloat64_t vector;
  __asm__ volatile("" : : "r"(&vector) : "memory");
  look();
  CHECK_PATH(stack, "main > scalable_frame > look");
  CHECK(!stack.scanned);
}
#else
static void scalable_frame(void) {}
#endif

FRAME int main(void) {
  rg_unwind_start();
  every_kind_of_frame();
  deep_stacks();
  nested_signals_on_their_own_stack();
  threads_and_coroutines();
  foreign_code();
  garbage();
  scalable_frame();
  every_instruction();
  return 0;
}
