#include "embedding.h"

#include <stdio.h>

#include "hooks.h"
#include "process.h"

rankgrove_place rankgrove_internal_enter(const char *label, size_t bytes) {
  rankgrove_push_n(label, bytes);
  return rankgrove_here();
}

rankgrove_place rankgrove_internal_split(rankgrove_place place, const char **label, size_t *bytes) {
  *label = place->label.bytes;
  *bytes = place->label.size;
  return place->parent;
}

bool rankgrove_internal_is_recording(void) {
  return rg_running_writer() != NULL;
}

bool rankgrove_internal_identity(char *out, size_t size) {
  const rg_writer *writer = rg_running_writer();
  if (!writer || !writer->has_identity) {
    return false;
  }
  const rg_identity *identity = &writer->sender.identity;
  return snprintf(out, size, "%d\n%d\n%s\n%s\n%s", identity->rank, identity->rank_count,
                  writer->sender.source, identity->job, writer->spool.directory) < (int)size;
}

bool rankgrove_internal_restart(const char *job, int rank, int rank_count) {
  int root_holds = rg_own_tree ? rg_own_tree->root_holds - rg_own_tree->has_sampled_root : 0;
  if (!rg_end_life()) {
    return false;
  }
  rankgrove_set_job(job);
  if (rank >= 0) {
    rankgrove_set_rank(rank, rank_count);
  }
  for (; root_holds > 0; root_holds--) {
    rankgrove_internal_hold_root();
  }
  return true;
}
