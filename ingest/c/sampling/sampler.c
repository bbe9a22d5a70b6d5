/* Starts sampling when the library is loaded, and follows the process's threads until it ends. */
#include <errno.h>
#include <stdlib.h>

#include "cpu_clock.h"
#include "exec_check.h"
#include "executable.h"
#include "handler.h"
#include "interposition.h"
#include "launch.h"
#include "observer.h"
#include "probation.h"
#include "program.h"
#include "signals.h"
#include "thread_table.h"
#include "timers.h"
#include "unwind/stack.h"

enum { DEFAULT_RATE = 100, MAX_RATE = 1000 };

#if defined(__GLIBC__) && (defined(__x86_64__) || defined(__aarch64__))
static const bool IS_SUPPORTED = true;
#else
static const bool IS_SUPPORTED = false;
#endif

static _Atomic pid_t sampled_process;
static pthread_key_t thread_end;

/* Guards what follows, and changes to the table of threads. A forked child never takes it. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static rg_background *observer;
static int stop_count;

static RG_HANDLER_LOCAL struct {
  rg_tree *tree; /* NULL unless the thread is sampled. */
  int slot;
  int ignore_count;
} own;

/* False in a child, which has no timers and no threads of ours, and after vfork shares memory. */
static bool is_sampling(void) {
  return sampled_process != 0 && sampled_process == getpid();
}

static void ignore_new_threads(bool ignore) {
  own.ignore_count += ignore ? 1 : -1;
}

static int lock_sampler(void) {
  int cancel_state;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
  pthread_mutex_lock(&lock);
  return cancel_state;
}

/*
 * Our threads end before the last sampled one. Otherwise they would keep a process alive whose main
 * thread has left by pthread_exit, or run its exit handlers without its descriptors.
 */
static void adjust_own_threads_and_unlock(int cancel_state) {
  rg_background *threads[] = {observer, rg_probation_thread()};
  ignore_new_threads(true);
  for (size_t i = 0; i < sizeof threads / sizeof *threads && threads[i]; i++) {
    if (stop_count == 0 && !rg_thread_table_is_empty()) {
      rg_background_start(threads[i]);
    } else {
      rg_background_stop(threads[i]);
    }
  }
  ignore_new_threads(false);
  pthread_mutex_unlock(&lock);
  pthread_setcancelstate(cancel_state, NULL);
}

static bool reserve_slot(void) {
  int cancel_state = lock_sampler();
  own.slot = rg_thread_table_reserve();
  adjust_own_threads_and_unlock(cancel_state);
  return own.slot >= 0;
}

static void release_slot(void) {
  int cancel_state = lock_sampler();
  rg_thread_table_release(own.slot);
  adjust_own_threads_and_unlock(cancel_state);
}

static void adjust_timer(void) {
  if (rg_signal_stack_take_over()) {
    rg_timer_start();
  } else {
    rg_timer_stop();
  }
}

static void sample_this_thread(rg_tree *tree) {
  own.tree = tree;
  pthread_setspecific(thread_end, tree);
  rg_signal_stack_add();
  rg_handler_attach(tree);
  rg_thread_table_publish(own.slot, tree);
  adjust_timer();
}

static void end_thread(void *unused) {
  (void)unused;
  if (is_sampling()) {
    own.tree = NULL;
    rg_timer_stop();
    rg_handler_attach(NULL);
    release_slot();
    rg_sampled_thread_end();
    rg_signal_stack_remove();
  }
}

/* The locale is still C. */
static int64_t period_ns_of(rg_text setting) {
  char *end;
  double rate = strtod(setting.bytes, &end);
  if (end != setting.bytes + setting.size || !(rate >= 1 && rate <= MAX_RATE)) {
    int used = rate > MAX_RATE ? MAX_RATE : DEFAULT_RATE;
    rg_warn("RANKGROVE_SAMPLE is '%s', not 0 or samples a second from 1 to %d; using %d",
            setting.bytes, MAX_RATE, used);
    rate = used;
  }
  return (int64_t)((double)RG_NS_PER_SEC / rate);
}

static bool is_off(rg_text setting) {
  char *end;
  return strtod(setting.bytes, &end) == 0 && end == setting.bytes + setting.size;
}

static void before_exit(void) {
  rankgrove_internal_end_probation();
  if (is_sampling()) {
    rg_probation_end_without_thread();
  }
}

static void start(void) {
  static const rg_sampler_hooks hooks = {.ignore_new_threads = ignore_new_threads,
                                         .before_exit = before_exit};
  rg_text setting = rg_variable("RANKGROVE_SAMPLE");
  if (is_off(setting) || !rg_probation_begin()) {
    return;
  }
  if (!IS_SUPPORTED || !rg_program_has_glibc()) {
    rg_warn("ignoring RANKGROVE_SAMPLE; native sampling needs glibc on x86-64 or AArch64");
    return;
  }
  if (rg_is_behind_thread_sanitizer()) {
    rg_warn(
        "ignoring RANKGROVE_SAMPLE; link ThreadSanitizer dynamically, and preload this library");
    return;
  }
  int64_t period_ns = period_ns_of(setting);
  rg_unwind_start();
  rg_tree *tree = pthread_key_create(&thread_end, end_thread) ? NULL : rg_sampling_begin(&hooks);
  if (tree) {
    rg_timers_set_period(period_ns);
    observer = rg_observer_new(period_ns);
    rg_signals_watch_early(rankgrove_internal_end_probation);
    reserve_slot();
    if (observer->is_started && rg_handler_install()) {
      sampled_process = getpid();
      sample_this_thread(tree);
    } else {
      release_slot();
      rg_warn("cannot start a thread or set a signal handler, so this process is not sampled");
    }
  }
}

/* The constructor of another library, such as a threaded BLAS, may start threads before ours runs.
 */
__attribute__((constructor)) static void start_once(void) {
  static _Atomic bool has_run;
  if (!has_run && rg_thread_id() == getpid()) {
    has_run = true;
    int callers_errno = errno;
    start();
    errno = callers_errno;
  }
}

/* What an MPI call starts is MPI's, and so is what that starts in turn. */
bool rankgrove_internal_samples_new_thread(void) {
  start_once();
  return own.tree && own.ignore_count == 0 && is_sampling() && rg_wants_stack(own.tree);
}

void rankgrove_internal_begin_thread(void) {
  int callers_errno = errno;
  if (!own.tree && reserve_slot()) {
    rg_tree *tree = rg_sampled_thread_begin();
    if (tree) {
      sample_this_thread(tree);
    } else {
      release_slot();
    }
  }
  errno = callers_errno;
}

static void change_stop_count(int change, void (*change_flusher)(void)) {
  if (is_sampling()) {
    int callers_errno = errno;
    int cancel_state = lock_sampler();
    stop_count += change;
    adjust_own_threads_and_unlock(cancel_state);
    change_flusher();
    errno = callers_errno;
  }
}

void rankgrove_internal_stop_own_threads(void) {
  change_stop_count(1, rg_pause_flusher);
}

void rankgrove_internal_restart_own_threads(void) {
  change_stop_count(-1, rg_resume_flusher);
}

/*
 * A rank that turns into another program has finished. One that is on probation was a wrapper. If
 * the exec fails against all signs, a failure is still reported, as after any finish.
 */
void rankgrove_internal_before_exec(const char *file, bool searches_path, char *const arguments[],
                                    char *const variables[]) {
  if (is_sampling()) {
    int callers_errno = errno;
    rg_timer_stop();
    if (rg_has_started_recording() &&
        rg_exec_will_work(file, searches_path, arguments, variables)) {
      rankgrove_finish();
    }
    errno = callers_errno;
  }
}

static void resume_sampled_thread(void) {
  if (own.tree && is_sampling()) {
    int callers_errno = errno;
    adjust_timer();
    errno = callers_errno;
  }
}

void rankgrove_internal_after_failed_exec(void) {
  resume_sampled_thread();
}

void rankgrove_internal_before_sigaltstack(bool changes) {
  if (changes && is_sampling()) {
    rg_timer_stop();
  }
}

void rankgrove_internal_after_sigaltstack(bool changed, stack_t *former) {
  int callers_errno = errno;
  rg_signal_stack_hide(changed, former);
  errno = callers_errno;
  if (changed) {
    resume_sampled_thread();
  }
}

void rankgrove_internal_end_probation(void) {
  if (is_sampling() && !rg_has_started_recording()) {
    int callers_errno = errno;
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    rg_probation_end();
    pthread_setcancelstate(cancel_state, NULL);
    errno = callers_errno;
  }
}
