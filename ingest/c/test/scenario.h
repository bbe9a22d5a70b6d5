#ifndef SCENARIO_H
#define SCENARIO_H

#include <rankgrove.h>
#include <string.h>

#include "check.h"

typedef struct {
  const char *name;
  void (*run)(void);
} scenario;

#define SCENARIO(name) \
  { #name, name }

static int run_scenario(const scenario *all, const char *name) {
  while (all->name && strcmp(all->name, name) != 0) {
    all++;
  }
  CHECK(all->name);
  all->run();
  return 0;
}

static void laps(const char *label, int count) {
  for (int i = 0; i < count; i++) {
    rankgrove_push(label);
    rankgrove_pop();
  }
}

#endif
