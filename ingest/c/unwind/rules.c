#include "rules.h"

#include <string.h>

#include "eh_frame.h"
#include "hashing.h"
#include "machine.h"

enum { SLOT_BITS = 14, RULE_WORDS = (sizeof(rg_rule) + 7) / 8 };

/*
 * Keyed by a module and an address in it, so that no dlclose outdates it. The sequence is odd
 * during a write. Whoever meets that does without the slot.
 */
typedef struct {
  _Alignas(64) _Atomic uint64_t sequence;
  _Atomic uint64_t key, words[RULE_WORDS];
} slot;

static slot cache[1 << SLOT_BITS];

static bool recall(slot *place, uint64_t key, rg_rule *out) {
  uint64_t sequence = place->sequence, words[RULE_WORDS];
  if (sequence % 2 || place->key != key) {
    return false;
  }
  for (size_t i = 0; i < RULE_WORDS; i++) {
    words[i] = atomic_load_explicit(&place->words[i], memory_order_acquire);
  }
  memcpy(out, words, sizeof *out);
  return place->sequence == sequence;
}

static void remember(slot *place, uint64_t key, const rg_rule *rule) {
  uint64_t sequence = place->sequence, words[RULE_WORDS] = {0};
  if (sequence % 2 || !atomic_compare_exchange_strong(&place->sequence, &sequence, sequence + 1)) {
    return;
  }
  memcpy(words, rule, sizeof *rule);
  place->key = key;
  for (size_t i = 0; i < RULE_WORDS; i++) {
    atomic_store_explicit(&place->words[i], words[i], memory_order_release);
  }
  place->sequence = sequence + 2;
}

/* What the instructions around pc say, without a table. */
static rg_code_kind kind_of_code(uintptr_t pc, bool interrupted) {
  uintptr_t target;
  if (rg_is_signal_return(pc)) {
    return RG_SIGNAL_RETURN;
  }
  return interrupted || rg_follows_call(pc, &target) ? RG_NO_TABLE : RG_NOT_CODE;
}

static rg_eh_frame tables_of(const rg_mapping *mapping) {
  rg_extent index = mapping->module->frame_index, segment = mapping->module->frame_segment;
  rg_eh_frame tables = {.index = mapping->bias + index.address, .index_size = index.size};
  if (rg_is_permanent(mapping)) {
    tables.mapped_start = mapping->bias + segment.address;
    tables.mapped_end = tables.mapped_start + segment.size;
  }
  return tables;
}

/* Returns whether the rule can be kept. Its function is at first the instruction. */
static bool read_rule(const rg_mapping *mapping, uintptr_t pc, bool interrupted, rg_rule *rule) {
  /* Most new addresses are those of a sample in the program's own code, and need no look at it. */
  bool is_ordinary = interrupted && rg_is_permanent(mapping) && !mapping->module->is_c_library &&
                     !mapping->module->is_vdso;
  rule->kind = is_ordinary ? RG_NO_TABLE : kind_of_code(pc, interrupted);
  rg_eh_frame tables = tables_of(mapping);
  uintptr_t instruction = rule->kind == RG_NO_TABLE && !interrupted ? pc - 1 : pc, start;
  rg_lookup lookup = rg_read_eh_frame(&tables, instruction, rule, &start);
  if (rule->kind == RG_NO_TABLE && lookup == RG_FOUND) {
    rule->function = rg_function_in(mapping->number, start - mapping->bias);
    rule->kind = RG_HAS_TABLE;
  }
  /* A coroutine returns into assembly, such as that of makecontext. */
  if (rule->kind == RG_NOT_CODE && (lookup == RG_NOT_FOUND || mapping->module->is_c_library)) {
    rule->kind = RG_COROUTINE_START;
  }
  /* Code may look like none because it was unloaded for a moment. */
  bool is_certain =
      rule->kind == RG_HAS_TABLE || rule->kind == RG_NO_TABLE || rg_is_permanent(mapping);
  return is_certain && lookup != RG_UNREADABLE && rg_is_still_mapped(mapping);
}

rg_rule rg_rule_at(rg_module_view *view, uintptr_t pc, bool interrupted) {
  uintptr_t instruction = interrupted ? pc : pc - 1;
  rg_mapping mapping;
  if (!rg_find_mapping(view, instruction, &mapping)) {
    rg_code_kind kind = kind_of_code(pc, interrupted);
    if (kind != RG_NO_TABLE || !rg_find_overlooked_mapping(view, instruction, &mapping)) {
      return (rg_rule){.function = RG_UNKNOWN_CODE,
                       .kind = kind == RG_NO_TABLE && view->outdated ? RG_UNDECIDED : kind};
    }
  }
  rg_function inside = rg_function_in(mapping.number, instruction - mapping.bias);
  uint64_t key = interrupted ? inside | RG_INSIDE_FUNCTION : inside;
  slot *place = &cache[rg_hash_word(0, key) >> (64 - SLOT_BITS)];
  rg_rule rule;
  if (recall(place, key, &rule)) {
    return rule;
  }
  rule = (rg_rule){.function = inside | RG_INSIDE_FUNCTION};
  if (read_rule(&mapping, pc, interrupted, &rule)) {
    remember(place, key, &rule);
  }
  return rule;
}
