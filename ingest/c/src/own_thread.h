/* Starts a thread of the library's. */
#ifndef RG_OWN_THREAD_H
#define RG_OWN_THREAD_H

#include <link.h>
#include <pthread.h>

static inline int rg_add_tls_bytes(struct dl_phdr_info *module, size_t size, void *bytes) {
  (void)size;
  for (int i = 0; i < module->dlpi_phnum; i++) {
    if (module->dlpi_phdr[i].p_type == PT_TLS) {
      *(size_t *)bytes += module->dlpi_phdr[i].p_memsz + module->dlpi_phdr[i].p_align;
    }
  }
  return 0;
}

/*
 * glibc takes the program's thread-local variables out of each stack, and leaves only a few KiB of
 * the default if they are large, as Fortran's threadprivate arrays are. Returns an error number.
 */
static inline int rg_create_own_thread(pthread_t *thread, void *(*run)(void *), void *argument) {
  size_t bytes = 1 << 20;
  dl_iterate_phdr(rg_add_tls_bytes, &bytes);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, bytes);
  int error = pthread_create(thread, &attributes, run, argument);
  pthread_attr_destroy(&attributes);
  return error;
}

#endif
