#include "handler.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include "cpu_clock.h"
#include "interposition.h"
#include "signals.h"
#include "unwind/stack.h"

/* ThreadSanitizer must see a handler being set, so that it can delay it past its own code. */
#ifdef __SANITIZE_THREAD__
#define SAMPLE_SIGNAL SIGRTMAX
#else
#define SAMPLE_SIGNAL 33
#endif

typedef void handler_function(int number, siginfo_t *info, void *context);

/* As the system call takes it. glibc's sigaction refuses this signal. */
typedef struct {
  handler_function *handler;
  unsigned long flags;
  void (*restorer)(void);
  uint64_t mask;
} kernel_action;

static handler_function *_Atomic glibcs_handler;
static _Atomic bool installed;

static RG_HANDLER_LOCAL struct {
  rg_tree *_Atomic tree;
  int64_t sampled_until_cpu_ns;
  _Atomic bool followed_eintr;
} own;

static bool returns_eintr(const ucontext_t *context) {
#if defined(__x86_64__)
  return context->uc_mcontext.gregs[REG_RAX] == -EINTR;
#elif defined(__aarch64__)
  return (int64_t)context->uc_mcontext.regs[0] == -EINTR;
#else
  return !context;
#endif
}

/* The function returns to this stack, so a register that it must preserve keeps the old pointer. */
static void call_on_stack(void (*function)(void *), void *argument, char *top) {
#if defined(__x86_64__)
  __asm__ volatile("mov %%rsp, %%rbx\n mov %2, %%rsp\n call *%1\n mov %%rbx, %%rsp"
                   : "+D"(argument), "+S"(function), "+d"(top)
                   :
                   : "rax", "rbx", "rcx", "r8", "r9", "r10", "r11", "xmm0", "xmm1", "xmm2", "xmm3",
                     "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12",
                     "xmm13", "xmm14", "xmm15", "memory", "cc");
#elif defined(__aarch64__)
  register void *x0 __asm__("x0") = argument;
  register void (*x1)(void *) __asm__("x1") = function;
  register char *x2 __asm__("x2") = top;
  __asm__ volatile("mov x19, sp\n mov sp, x2\n blr x1\n mov sp, x19"
                   : "+r"(x0), "+r"(x1), "+r"(x2)
                   :
                   : "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", "x12", "x13", "x14",
                     "x15", "x16", "x17", "x18", "x19", "x30", "v0", "v1", "v2", "v3", "v4", "v5",
                     "v6", "v7", "v16", "v17", "v18", "v19", "v20", "v21", "v22", "v23", "v24",
                     "v25", "v26", "v27", "v28", "v29", "v30", "v31", "memory", "cc");
#else
  (void)top;
  function(argument);
#endif
}

/* Its frames must not be part of the handler's, which may be on a signal stack of Go's. */
__attribute__((noinline)) static void take_sample(void *context) {
  int callers_errno = errno;
  rg_tree *tree = own.tree;
  rg_frame frames[RG_STACK_FRAMES];
  rg_stack stack = {.frames = frames, .capacity = RG_STACK_FRAMES};
  if (rg_wants_stack(tree)) {
    rg_unwind_context(context, &stack);
  }
  int64_t cpu_ns = rg_cpu_clock_ns(CLOCK_THREAD_CPUTIME_ID);
  rg_add_running_sample(tree, &stack, cpu_ns - own.sampled_until_cpu_ns);
  own.sampled_until_cpu_ns = cpu_ns;
  errno = callers_errno;
}

static void on_signal(int number, siginfo_t *info, void *context) {
  if (info->si_code != SI_TIMER || info->si_value.sival_ptr != &installed) {
    if (glibcs_handler) {
      glibcs_handler(number, info, context);
    }
    return;
  }
  own.followed_eintr = returns_eintr(context);
  char *top = rg_signal_stack_top();
  if (!own.tree || !top) {
    return;
  }
  if ((uintptr_t)top - (uintptr_t)__builtin_frame_address(0) < rg_signal_stack_bytes()) {
    take_sample(context);
  } else {
    call_on_stack(take_sample, context, top);
  }
}

/* Every signal waits while the handler runs: none may find it half done, or run on its stack. */
bool rg_handler_install(void) {
#ifdef __SANITIZE_THREAD__
  struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART};
  sigfillset(&action.sa_mask);
  installed = sigaction(SAMPLE_SIGNAL, &action, NULL) == 0;
#else
  kernel_action action;
  if (syscall(SYS_rt_sigaction, SAMPLE_SIGNAL, NULL, &action, sizeof action.mask) == 0 &&
      action.flags & SA_SIGINFO) {
    glibcs_handler = action.handler;
    action.handler = on_signal;
    action.flags |= SA_ONSTACK | SA_RESTART;
    action.mask = UINT64_MAX;
    installed = syscall(SYS_rt_sigaction, SAMPLE_SIGNAL, &action, NULL, sizeof action.mask) == 0;
  }
#endif
  return installed;
}

void rg_handler_describe_signal(struct sigevent *event) {
  event->sigev_signo = SAMPLE_SIGNAL;
  event->sigev_value.sival_ptr = (void *)&installed;
}

void rg_handler_attach(rg_tree *tree) {
  own.tree = NULL;
  own.sampled_until_cpu_ns = rg_cpu_clock_ns(CLOCK_THREAD_CPUTIME_ID);
  own.tree = tree;
}

bool rankgrove_internal_has_overtaken_signal(const sigset_t *mask) {
  sigset_t pending;
  if (mask && atomic_exchange(&own.followed_eintr, false) && sigpending(&pending) == 0) {
    for (int number = 1; number < NSIG; number++) {
      if (sigismember(&pending, number) == 1 && sigismember(mask, number) == 0) {
        return true;
      }
    }
  }
  return false;
}
