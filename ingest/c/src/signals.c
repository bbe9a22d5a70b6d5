#include "signals.h"

#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include "clock.h"
#include "hooks.h"

/* The program's handlers run on this stack too. Untouched pages cost no memory. */
enum { STACK_BYTES = 1 << 20, GUARD_BYTES = 1 << 16 };
enum { SIGNAL_FRAME_BYTES = 2048, YIELD_MS = 3000 };

/* glibc's sigaction, past ours in interposed.c. Without it, no signal is watched. */
__attribute__((weak)) int __sigaction(int, const struct sigaction *, struct sigaction *);

#define NAMED(number) [number] = #number
static const char *const NAMES[NSIG] = {
    NAMED(SIGHUP),  NAMED(SIGINT),  NAMED(SIGQUIT), NAMED(SIGILL),  NAMED(SIGTRAP),
    NAMED(SIGABRT), NAMED(SIGBUS),  NAMED(SIGFPE),  NAMED(SIGUSR1), NAMED(SIGSEGV),
    NAMED(SIGUSR2), NAMED(SIGPIPE), NAMED(SIGALRM), NAMED(SIGTERM), NAMED(SIGXCPU),
    NAMED(SIGXFSZ), NAMED(SIGPROF), NAMED(SIGPWR),  NAMED(SIGSYS),  NAMED(SIGVTALRM)};

/* What the program has asked for. A new action goes into the copy that handlers are not reading. */
static struct {
  struct sigaction copies[2];
  _Atomic int current;
} actions[NSIG];

static void (*_Atomic prepare_report)(void);
static void (*_Atomic report_signal)(const char *name);
static _Atomic pid_t watched_process, dying_process;
static _Atomic bool aborting;
static RG_HANDLER_LOCAL char *_Atomic own_stack; /* Above its guard. */
static RG_HANDLER_LOCAL size_t own_stack_bytes;
static RG_HANDLER_LOCAL stack_t replaced_stack; /* The program's, if its size is not 0. */

static void on_signal(int number, siginfo_t *info, void *context);

/* False in a child, which after vfork even shares this memory. */
static bool is_watched(void) {
  return watched_process != 0 && watched_process == getpid();
}

static bool is_ours(const struct sigaction *action) {
  return action->sa_sigaction == on_signal;
}

static bool is_crash(int number) {
  return number == SIGSEGV || number == SIGBUS || number == SIGFPE || number == SIGILL ||
         number == SIGABRT;
}

static struct sigaction installed_action(int number) {
  struct sigaction action = {.sa_handler = SIG_IGN};
  __sigaction(number, NULL, &action);
  return action;
}

static struct sigaction programs_action(int number) {
  return actions[number].copies[actions[number].current];
}

/* Other handlers are left alone: if one restores the default to die by it, we are told. */
static bool needs_wrapping(int number, const struct sigaction *action) {
  if (is_ours(action) || action->sa_handler == SIG_IGN) {
    return false;
  }
  /* The first process of a container ignores signals for which it has no handler. */
  return is_crash(number) ||
         (getpid() != 1 && (action->sa_handler == SIG_DFL || action->sa_flags & SA_RESETHAND));
}

static void wrap(int number) {
  struct sigaction own = installed_action(number);
  if (!is_watched() || !needs_wrapping(number, &own)) {
    return;
  }
  int next = !actions[number].current;
  actions[number].copies[next] = own;
  actions[number].current = next;

  struct sigaction ours = own, replaced;
  if (own.sa_handler == SIG_DFL) {
    sigfillset(&ours.sa_mask);
    ours.sa_flags = SA_RESTART;
  }
  ours.sa_sigaction = on_signal;
  ours.sa_flags |= SA_SIGINFO | (number == SIGSEGV ? SA_ONSTACK : 0);
  if (__sigaction(number, &ours, &replaced) == 0 && replaced.sa_handler != own.sa_handler &&
      !is_ours(&replaced)) {
    /* Another thread has set an action meanwhile. */
    __sigaction(number, &replaced, NULL);
  }
}

static void report_death(int number) {
  if (prepare_report) {
    prepare_report();
  }
  if (report_signal) {
    report_signal(NAMES[number]);
  }
}

/*
 * The signal is sent again with its details, and arrives once the handler has returned, so a core
 * dump shows the fault itself. Without a context, it arrives here.
 */
static void die(int number, siginfo_t *info, ucontext_t *context) {
  sigset_t set;
  sigfillset(&set);
  sigprocmask(SIG_BLOCK, &set, NULL);
  if (is_watched()) {
    if (atomic_exchange(&dying_process, getpid()) == getpid()) {
      rg_signals_yield();
    }
    report_death(number);
  }
  __sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
  if (context && syscall(SYS_rt_tgsigqueueinfo, getpid(), syscall(SYS_gettid), number, info) == 0) {
    /* The mask to which ppoll or sigsuspend returns may block it. */
    sigdelset(&context->uc_sigmask, number);
  } else {
    sigdelset(&set, number);
    sigprocmask(SIG_SETMASK, &set, NULL);
    raise(number);
  }
}

static uintptr_t stack_pointer(const ucontext_t *context) {
#if defined(__x86_64__)
  return (uintptr_t)context->uc_mcontext.gregs[REG_RSP];
#elif defined(__aarch64__)
  return context->uc_mcontext.sp;
#elif defined(__powerpc64__)
  return context->uc_mcontext.gp_regs[1];
#else
  return (uintptr_t)context;
#endif
}

/* The call is invalid and changes nothing, but the kernel first tries to read the address. */
static bool has_overflowed(const ucontext_t *context) {
  uintptr_t frame = stack_pointer(context) - SIGNAL_FRAME_BYTES;
  return syscall(SYS_rt_sigprocmask, -1, frame, NULL, NSIG / 8) != 0 && errno == EFAULT;
}

static void run_handler(const struct sigaction *own, int number, siginfo_t *info, void *context) {
  if (own->sa_flags & SA_SIGINFO) {
    own->sa_sigaction(number, info, context);
  } else {
    own->sa_handler(number);
  }
  int handlers_errno = errno;
  if (number == SIGABRT && aborting && is_watched()) {
    /* abort goes on to restore the default in a way that we cannot see. */
    report_death(number);
  } else if (installed_action(number).sa_handler == SIG_DFL) {
    wrap(number);
  }
  errno = handlers_errno;
}

/*
 * Where interposed.c is not in effect, as after dlopen, a later handler may pass a signal on to
 * this one, perhaps with only its number.
 */
static void on_signal(int number, siginfo_t *info, void *context) {
  int callers_errno = errno;
  struct sigaction own = programs_action(number);
  struct sigaction installed = installed_action(number);
  bool was_reset = installed.sa_handler == SIG_DFL;
  bool from_kernel = is_ours(&installed) || (was_reset && own.sa_flags & SA_RESETHAND);
  if (own.sa_handler == SIG_DFL) {
    if (is_ours(&installed) || was_reset || is_crash(number)) {
      die(number, info, is_ours(&installed) ? context : NULL);
    }
  } else if (number == SIGSEGV && from_kernel && !(own.sa_flags & SA_ONSTACK) &&
             has_overflowed(context)) {
    /* Without us the handler would have had no stack, and not have run. */
    die(number, info, context);
  } else {
    if (was_reset) {
      wrap(number);
    }
    errno = callers_errno;
    run_handler(&own, number, info, context);
    return;
  }
  errno = callers_errno;
}

/* A JVM takes faults in normal running, on the thread's own stack. Its crashes end in abort. */
static bool belongs_to_jvm(const struct sigaction *action) {
  Dl_info place;
  return action->sa_handler != SIG_DFL && dladdr((void *)action->sa_handler, &place) &&
         place.dli_fname && strstr(place.dli_fname, "libjvm");
}

/* A second call finds nothing to wrap, and so does not wait for the loader's lock. */
static void watch(void) {
  if (!__sigaction) {
    return;
  }
  watched_process = getpid();
  for (int number = 1; number < NSIG; number++) {
    if (NAMES[number]) {
      struct sigaction action = installed_action(number);
      if (needs_wrapping(number, &action) && !belongs_to_jvm(&action)) {
        wrap(number);
      }
    }
  }
}

void rg_signals_watch(void (*report)(const char *name)) {
  report_signal = report;
  watch();
}

void rg_signals_watch_early(void (*before_report)(void)) {
  prepare_report = before_report;
  watch();
}

void rg_signals_yield(void) {
  for (int waited_ms = 0; dying_process == getpid() && waited_ms < YIELD_MS; waited_ms++) {
    rg_sleep_ns(RG_NS_PER_MS);
  }
}

void rankgrove_internal_after_sigaction(int number, bool changed, struct sigaction *former) {
  if (number > 0 && number < NSIG && NAMES[number] && watched_process != 0) {
    int callers_errno = errno;
    if (former && is_ours(former)) {
      *former = programs_action(number);
    }
    if (changed) {
      wrap(number);
    }
    errno = callers_errno;
  }
}

void rankgrove_internal_before_abort(void) {
  aborting = true;
}

/* The system call, past our sigaltstack in interposed.c. */
static bool set_stack(stack_t wanted) {
  return syscall(SYS_sigaltstack, &wanted, NULL) == 0;
}

static stack_t present_stack(void) {
  stack_t present = {.ss_flags = SS_DISABLE};
  syscall(SYS_sigaltstack, NULL, &present);
  return present;
}

static stack_t programs_stack(void) {
  return replaced_stack.ss_size > 0 ? replaced_stack : (stack_t){.ss_flags = SS_DISABLE};
}

static bool use_own_stack(void) {
  return own_stack && set_stack((stack_t){.ss_sp = own_stack, .ss_size = own_stack_bytes});
}

static void map_own_stack(size_t bytes) {
  char *memory = mmap(NULL, GUARD_BYTES + bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (memory != MAP_FAILED) {
    mprotect(memory, GUARD_BYTES, PROT_NONE);
    own_stack_bytes = bytes;
    own_stack = memory + GUARD_BYTES;
  }
}

void rg_signal_stack_add(void) {
  if (!own_stack) {
    map_own_stack(STACK_BYTES);
    if (present_stack().ss_flags & SS_DISABLE) {
      use_own_stack();
    }
  }
}

void rg_signal_stack_remove(void) {
  char *stack = own_stack;
  if (stack && (present_stack().ss_sp != stack || set_stack(programs_stack()))) {
    own_stack = NULL;
    munmap(stack - GUARD_BYTES, GUARD_BYTES + own_stack_bytes);
  }
}

char *rg_signal_stack_top(void) {
  char *stack = own_stack;
  return stack ? stack + own_stack_bytes : NULL;
}

size_t rg_signal_stack_bytes(void) {
  return own_stack ? own_stack_bytes : 0;
}

/* Some libraries make a coroutine by raising one of these signals on its stack, and need that. */
static bool may_make_coroutine(void) {
  return __sigaction &&
         (installed_action(SIGUSR1).sa_flags | installed_action(SIGUSR2).sa_flags) & SA_ONSTACK;
}

bool rg_signal_stack_take_over(void) {
  stack_t present = present_stack();
  if (!own_stack || present.ss_sp == own_stack) {
    return own_stack != NULL;
  }
  if (may_make_coroutine()) {
    return false;
  }
  if (present.ss_size > own_stack_bytes / 2) {
    rg_signal_stack_remove();
    map_own_stack(present.ss_size + STACK_BYTES);
  }
  replaced_stack = present;
  return use_own_stack();
}

void rg_signal_stack_hide(bool changed, stack_t *former) {
  if (own_stack && former && former->ss_sp == own_stack) {
    int in_use = replaced_stack.ss_size > 0 ? former->ss_flags & SS_ONSTACK : 0;
    *former = programs_stack();
    former->ss_flags |= in_use;
  }
  if (changed && own_stack && present_stack().ss_flags & SS_DISABLE) {
    replaced_stack.ss_size = 0;
    use_own_stack();
  }
}
