/* The calls that work on the calling thread's tree. After its first, they take no lock. */
#include "hooks.h"
#include "process.h"

static rg_tree *own_tree(void) {
  return rg_own_tree ? rg_own_tree : rg_claim_tree();
}

static void push(const char *label, size_t bytes, const void *return_address) {
  rg_tree *tree = own_tree();
  if (tree) {
    size_t size = bytes < RG_MAX_LABEL_BYTES ? bytes : RG_MAX_LABEL_BYTES;
    rg_tree_enter(tree, label ? (rg_text){label, size} : rg_text_of("null"), return_address);
  }
}

void rankgrove_push(const char *label) {
  push(label, label ? strnlen(label, RG_MAX_LABEL_BYTES) : 0, __builtin_return_address(0));
}

void rankgrove_push_n(const char *label, size_t bytes) {
  push(label, bytes, __builtin_return_address(0));
}

void rankgrove_pop(void) {
  if (rg_own_tree) {
    rg_tree_leave(rg_own_tree);
  }
}

rankgrove_place rankgrove_here(void) {
  return rg_own_tree ? RG_OWN(rg_own_tree->current) : NULL;
}

void rankgrove_attach(rankgrove_place place) {
  rg_tree *tree = own_tree();
  if (tree) {
    rg_tree_attach(tree, place);
  }
}

void rankgrove_internal_hold_root(void) {
  rg_await_naming();
  rg_tree *tree = own_tree();
  if (tree) {
    rg_tree_hold_root(tree, 1);
  }
}

void rankgrove_internal_release_root(void) {
  /* A sampled root stays open, even if MPI ends on another thread than it began on. */
  if (rg_own_tree && rg_own_tree->root_holds > rg_own_tree->has_sampled_root) {
    rg_tree_hold_root(rg_own_tree, -1);
  }
}
