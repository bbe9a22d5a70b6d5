#ifndef CHECK_H
#define CHECK_H

#include <stdio.h>
#include <unistd.h>

/* Unlike assert, this stays in an optimised build. */
#define CHECK(condition)                                                       \
  do {                                                                         \
    if (!(condition)) {                                                        \
      fprintf(stderr, "%s:%d: %s is false\n", __FILE__, __LINE__, #condition); \
      _exit(1);                                                                \
    }                                                                          \
  } while (0)

#endif
