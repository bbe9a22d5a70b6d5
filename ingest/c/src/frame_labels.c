#include "frame_labels.h"

#include <stdio.h>

#include "unwind/function_names.h"

static bool starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool is_ours(const char *module) {
  return starts_with(module, "librankgrove");
}

static bool is_mpi(const char *module) {
  static const char *const names[] = {"libmpi.", "libmpi_", "libmpifort", "libmpich", "libmpicxx"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
    if (starts_with(module, names[i])) {
      return true;
    }
  }
  return false;
}

/* MPI_Wtime is another name of PMPI_Wtime, and the one that the program used. */
static const char *mpi_name_of(rg_function function) {
  const char *name = rg_function_name(function);
  return starts_with(name, "PMPI_") ? name + 1 : name;
}

static void label(const rg_function *functions, size_t count, bool complete, bool keeps_mpi,
                  rg_frame_labels *out) {
  out->count = 0;
  if (count > 0 && !complete) {
    out->labels[out->count++] = rg_text_of("(unknown callers)");
  }
  /* A thread starts in a function of ours. */
  while (complete && count > 0 && is_ours(rg_function_module(functions[count - 1]))) {
    count--;
  }
  while (count-- > 0) {
    const char *module = rg_function_module(functions[count]);
    if (is_ours(module)) {
      return;
    }
    if (is_mpi(module)) {
      if (keeps_mpi) {
        out->labels[out->count++] = rg_text_of(mpi_name_of(functions[count]));
      }
      return;
    }
    out->labels[out->count++] = rg_text_of(rg_function_name(functions[count]));
  }
}

/*
 * By name and not by stack address: a region is often entered in a helper, such as a constructor
 * or Kokkos's hook, whose frame lay deeper than those that do the region's work.
 */
static void drop_frames_of(const rg_site *entry, rg_frame_labels *stack) {
  if (!entry) {
    return;
  }
  rg_frame_labels before;
  label(entry->functions, entry->count, entry->complete, false, &before);
  size_t shared = 0;
  while (shared < before.count && shared < stack->count &&
         before.labels[shared].bytes == stack->labels[shared].bytes) {
    shared++;
  }
  stack->count -= shared;
  memmove(stack->labels, stack->labels + shared, stack->count * sizeof *stack->labels);
}

void rg_label_sample(const rg_function *functions, size_t count, bool complete,
                     const rg_site *region_entry, rg_frame_labels *out) {
  label(functions, count, complete, true, out);
  drop_frames_of(region_entry, out);
}

void rg_label_call_site(const rg_site *site, const rg_site *region_entry, rg_frame_labels *out) {
  label(site->functions, site->count, site->complete, false, out);
  drop_frames_of(region_entry, out);
}

bool rg_is_around_call(const rg_function *functions, size_t count, rg_text label) {
  char name[64];
  size_t prefix = strlen("MPI");
  snprintf(name, sizeof name, "%.*s", (int)(label.size - prefix), label.bytes + prefix);
  /* The outermost may be the function of ours in which a thread starts. */
  for (size_t i = 0; i + 1 < count; i++) {
    const char *module = rg_function_module(functions[i]);
    if (starts_with(module, "librankgrove_mpi") ||
        (is_mpi(module) && strcasestr(rg_function_name(functions[i]), name))) {
      return true;
    }
  }
  return false;
}
