#include "memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

/* For emulators and seccomp filters. It keeps no descriptor, which the program might close. */
static size_t copy_through_pipe(uintptr_t address, char *out, size_t size) {
  int ends[2];
  if (syscall(SYS_pipe2, ends, O_CLOEXEC | O_NONBLOCK) != 0) {
    return 0;
  }
  size_t done = 0;
  while (done < size) {
    size_t in_page = RG_PAGE_BYTES - (address + done) % RG_PAGE_BYTES;
    long part = (long)(in_page < size - done ? in_page : size - done);
    if (syscall(SYS_write, ends[1], address + done, part) != part ||
        syscall(SYS_read, ends[0], out + done, part) != part) {
      break;
    }
    done += (size_t)part;
  }
  syscall(SYS_close, ends[0]);
  syscall(SYS_close, ends[1]);
  return done;
}

size_t rg_read_some(uintptr_t address, void *out, size_t size) {
  static _Atomic bool refused;
  int former_errno = errno;
  long done = -1;
  if (!atomic_load_explicit(&refused, memory_order_relaxed)) {
    struct iovec to = {out, size}, from = {(void *)address, size};
    /* By the thread's id, since the process's names no memory once the main thread has exited. */
    done = syscall(SYS_process_vm_readv, syscall(SYS_gettid), &to, 1L, &from, 1L, 0L);
    if (done < 0 && (errno == ENOSYS || errno == EPERM || errno == EACCES)) {
      refused = true;
    }
  }
  if (done < 0) {
    done = refused ? (long)copy_through_pipe(address, out, size) : 0;
  }
  errno = former_errno;
  return (size_t)done;
}

bool rg_read_string(uintptr_t address, char *out, size_t capacity) {
  enum { STEP = 256 };
  size_t done = 0;
  while (done < capacity - 1) {
    size_t left = capacity - 1 - done;
    size_t size = rg_read_some(address + done, out + done, left < STEP ? left : STEP);
    if (memchr(out + done, '\0', size)) {
      return true;
    }
    if (size == 0) {
      break;
    }
    done += size;
  }
  out[done] = '\0';
  return false;
}

bool rg_window_read(rg_window *window, uintptr_t address, void *out, size_t size) {
  size_t offset = address % RG_WINDOW_BYTES;
  if (offset + size > RG_WINDOW_BYTES) {
    return rg_read(address, out, size);
  }
  if (window->start != address - offset) {
    window->start = address - offset;
    if (!rg_read(window->start, window->bytes, RG_WINDOW_BYTES)) {
      rg_window_clear(window);
      return false;
    }
  }
  memcpy(out, window->bytes + offset, size);
  return true;
}
