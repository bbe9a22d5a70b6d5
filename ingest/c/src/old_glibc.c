/*
 * Stands in for the functions that a recent glibc's headers call and an old one lacks, so that the
 * libraries also load in a container with an older system. They are hidden from the program.
 * See old_glibc.cmake.
 */
#include <dlfcn.h>
#include <fcntl.h>
#include <stdarg.h>
#include <sys/syscall.h>
#include <unistd.h>

/* From 2.33 on. On both processors, the kernel's structure is glibc's. */

int rg_stat(const char *path, void *status) __asm__("stat");
int rg_stat(const char *path, void *status) {
  return (int)syscall(SYS_newfstatat, AT_FDCWD, path, status, 0);
}

int rg_lstat(const char *path, void *status) __asm__("lstat");
int rg_lstat(const char *path, void *status) {
  return (int)syscall(SYS_newfstatat, AT_FDCWD, path, status, AT_SYMLINK_NOFOLLOW);
}

int rg_fstat(int descriptor, void *status) __asm__("fstat");
int rg_fstat(int descriptor, void *status) {
  return (int)syscall(SYS_fstat, descriptor, status);
}

/* glibc links this one statically, to a function that musl lacks. */

typedef void fork_handler(void);
__attribute__((weak)) int __register_atfork(fork_handler *, fork_handler *, fork_handler *, void *);

int pthread_atfork(fork_handler *before, fork_handler *in_parent, fork_handler *in_child) {
  if (__register_atfork) {
    return __register_atfork(before, in_parent, in_child, NULL);
  }
  return ((__typeof__(pthread_atfork) *)dlsym(RTLD_DEFAULT, "pthread_atfork"))(before, in_parent,
                                                                               in_child);
}

/* From 2.38 on, under other names because C23 lets them read binary numbers. */

#define WITHOUT_BINARY_NUMBERS(type, name)                         \
  type rg_plain_##name(const char *, char **, int) __asm__(#name); \
  type __isoc23_##name(const char *text, char **end, int base) {   \
    return rg_plain_##name(text, end, base);                       \
  }

WITHOUT_BINARY_NUMBERS(long, strtol)
WITHOUT_BINARY_NUMBERS(unsigned long, strtoul)
WITHOUT_BINARY_NUMBERS(unsigned long, strtoumax)

#define SCANNER(type, name)                                   \
  int __isoc99_v##name(type, const char *, va_list);          \
  int __isoc23_##name(type source, const char *format, ...) { \
    va_list values;                                           \
    va_start(values, format);                                 \
    int count = __isoc99_v##name(source, format, values);     \
    va_end(values);                                           \
    return count;                                             \
  }

SCANNER(const char *, sscanf)
SCANNER(void *, fscanf)
