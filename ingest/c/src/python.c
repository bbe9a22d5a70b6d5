/*
 * What the Python package's sampler calls, by name, and the call sites of a Python program's MPI
 * calls. It uses only the interpreter's stable interface, and finds that in the process.
 */
#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "named_samples.h"
#include "threads.h"

/* The package's limit for the frames below a region, and more than any stack that is looked up. */
enum { MAX_LABELS = 256, MAX_FRAMES = 512 };

typedef struct python_object python_object;

static struct {
  void *(*own_thread)(void);
  int (*holds_gil)(void);
  int (*take_gil)(void);
  void (*release_gil)(int);
  python_object *(*frame)(void);
  python_object *(*caller)(python_object *);
  python_object *(*code)(python_object *);
  python_object *(*bytes)(const void *, ssize_t);
  python_object *(*item)(python_object *, python_object *);
  void *(*pointer)(python_object *);
  void (*hold)(python_object *);
  void (*release)(python_object *);
  void (*fetch_error)(python_object **, python_object **, python_object **);
  void (*restore_error)(python_object *, python_object *, python_object *);
  int (*error_matches)(python_object *);
  int (*call_soon)(int (*)(void *), void *);
  python_object **recursion_error;
} python;

/* Changed only with the GIL. */
static python_object *_Atomic call_sites;
static rg_tree *main_tree;
static _Atomic bool has_one_thread;

#define FIND(field, name) (*(void **)&python.field = dlsym(RTLD_DEFAULT, name))

static bool find_interpreter(void) {
  return FIND(own_thread, "PyGILState_GetThisThreadState") && FIND(holds_gil, "PyGILState_Check") &&
         FIND(take_gil, "PyGILState_Ensure") && FIND(release_gil, "PyGILState_Release") &&
         FIND(frame, "PyEval_GetFrame") && FIND(caller, "PyFrame_GetBack") &&
         FIND(code, "PyFrame_GetCode") && FIND(bytes, "PyBytes_FromStringAndSize") &&
         FIND(item, "PyObject_GetItem") && FIND(pointer, "PyLong_AsVoidPtr") &&
         FIND(hold, "Py_IncRef") && FIND(release, "Py_DecRef") &&
         FIND(fetch_error, "PyErr_Fetch") && FIND(restore_error, "PyErr_Restore") &&
         FIND(error_matches, "PyErr_ExceptionMatches") && FIND(call_soon, "Py_AddPendingCall") &&
         FIND(recursion_error, "PyExc_RecursionError");
}

static bool is_in_mpi4py(const void *address) {
  Dl_info module;
  return dladdr(address, &module) && module.dli_fname && strstr(module.dli_fname, "/mpi4py/");
}

/*
 * An extension that has released the GIL may hold a lock for which the GIL's next holder waits.
 * mpi4py never does, and the recorder's threads want no such lock.
 */
static bool may_take_gil(const void *return_address) {
  return python.own_thread() &&
         (has_one_thread || python.holds_gil() || is_in_mpi4py(return_address));
}

/* With the GIL. The key is the region, and then the code of each frame. */
static python_object *key_of_own_stack(rankgrove_place region) {
  const void *words[1 + MAX_FRAMES];
  words[0] = region;
  size_t count = 1;
  python_object *frame = python.frame();
  python.hold(frame);
  while (frame && count <= MAX_FRAMES) {
    python_object *code = python.code(frame), *caller = python.caller(frame);
    words[count++] = code;
    python.release(code);
    python.release(frame);
    frame = caller;
  }
  python.release(frame);
  return python.bytes(words, (ssize_t)(count * sizeof *words));
}

static struct { python_object *kind, *error; } deferred;

static int raise_deferred(void *unused) {
  (void)unused;
  python.restore_error(deferred.kind, deferred.error, NULL);
  deferred.kind = deferred.error = NULL;
  return -1;
}

/*
 * A new call site is named by Python code, in which the main thread runs pending signal handlers.
 * What they raise, such as KeyboardInterrupt, reaches the program after the MPI call.
 */
static void defer_error(void) {
  if (rg_thread_id() == getpid() && !deferred.kind &&
      !python.error_matches(*python.recursion_error)) {
    python_object *traceback;
    python.fetch_error(&deferred.kind, &deferred.error, &traceback);
    python.release(traceback);
    python.call_soon(raise_deferred, NULL);
  }
}

/* With the GIL. A destructor may call MPI while an exception is on its way. */
static const rg_named_stack *look_up(python_object *sites, rankgrove_place region) {
  python_object *kind, *error, *traceback;
  python.fetch_error(&kind, &error, &traceback);
  python.hold(sites);
  python_object *key = key_of_own_stack(region);
  python_object *site = key ? python.item(sites, key) : NULL;
  if (key && !site) {
    defer_error();
  }
  const rg_named_stack *stack = site ? python.pointer(site) : NULL;
  python.release(site);
  python.release(key);
  python.release(sites);
  python.restore_error(kind, error, traceback);
  return stack;
}

static const rg_named_stack *find_call_site(const void *return_address, rankgrove_place region) {
  if (!call_sites || !may_take_gil(return_address)) {
    return NULL;
  }
  int callers_errno = errno;
  int before = python.take_gil();
  const rg_named_stack *stack = call_sites ? look_up(call_sites, region) : NULL;
  python.release_gil(before);
  errno = callers_errno;
  return stack;
}

/* Each label ends with a zero byte. Returns how many there are. */
static size_t split(const char *labels, size_t bytes, rg_text *texts, const rg_text **pointers) {
  size_t count = 0;
  for (size_t at = 0; at < bytes && count < MAX_LABELS; at += texts[count++].size + 1) {
    texts[count] = rg_text_of(labels + at);
    pointers[count] = &texts[count];
  }
  return count;
}

/* The sites map a key of key_of_own_stack to a kept stack. They are never freed. */
RANKGROVE_API bool rankgrove_python_begin_sampling(python_object *sites) {
  main_tree = find_interpreter() ? rg_named_sampling_begin(find_call_site) : NULL;
  if (main_tree) {
    python.hold(sites);
    call_sites = sites;
  }
  return main_tree != NULL;
}

/* Due before the interpreter shuts down, since MPI_Finalize comes after that. */
RANKGROVE_API void rankgrove_python_end_sampling(void) {
  call_sites = NULL;
  main_tree = NULL;
}

RANKGROVE_API void rankgrove_python_set_one_thread(bool is_one) {
  has_one_thread = is_one;
}

/* A copy that is never freed. NULL if memory has run out. */
RANKGROVE_API const rg_named_stack *rankgrove_python_keep_stack(const char *labels, size_t bytes) {
  size_t count = 0;
  for (size_t at = 0; at < bytes; at++) {
    count += labels[at] == '\0';
  }
  rg_named_stack *stack =
      malloc(sizeof *stack + count * (sizeof(rg_text) + sizeof(void *)) + bytes);
  if (stack) {
    rg_text *texts = (rg_text *)(stack + 1);
    const rg_text **pointers = (const rg_text **)(texts + count);
    const char *copy = memcpy(pointers + count, labels, bytes);
    *stack = (rg_named_stack){split(copy, bytes, texts, pointers), pointers};
  }
  return stack;
}

RANKGROVE_API void rankgrove_python_add_sample(rg_tree *tree, rankgrove_place region,
                                               const char *labels, size_t bytes, int64_t running_ns,
                                               int64_t blocked_ns) {
  rg_text texts[MAX_LABELS];
  const rg_text *pointers[MAX_LABELS];
  rg_named_stack stack = {split(labels, bytes, texts, pointers), pointers};
  rg_add_named_sample(tree, region, stack, running_ns, blocked_ns);
}

RANKGROVE_API rg_tree *rankgrove_python_begin_thread(pid_t thread_id) {
  return thread_id == getpid() ? main_tree : rg_named_thread_begin(thread_id);
}

RANKGROVE_API void rankgrove_python_end_thread(rg_tree *tree) {
  rg_named_thread_end(tree);
}

RANKGROVE_API rankgrove_place rankgrove_python_main_region(void) {
  return main_tree ? rg_region_of(main_tree) : NULL;
}

RANKGROVE_API rankgrove_place rankgrove_python_region_of(const rg_tree *tree) {
  return rg_region_of(tree);
}

RANKGROVE_API bool rankgrove_python_is_in_call(const rg_tree *tree) {
  return rg_is_in_call(tree);
}

RANKGROVE_API int64_t rankgrove_python_call_ns(const rg_tree *tree) {
  return rg_call_ns(tree);
}
