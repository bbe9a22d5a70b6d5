#include "eh_frame.h"

#include "expression.h"

/* DW_CFA_*. The last three hold an operand in their low six bits. */
enum {
  NOP,
  SET_LOC,
  ADVANCE_LOC1,
  ADVANCE_LOC2,
  ADVANCE_LOC4,
  OFFSET_EXTENDED,
  RESTORE_EXTENDED,
  UNDEFINED,
  SAME_VALUE,
  REGISTER,
  REMEMBER_STATE,
  RESTORE_STATE,
  DEF_CFA,
  DEF_CFA_REGISTER,
  DEF_CFA_OFFSET,
  DEF_CFA_EXPRESSION,
  EXPRESSION,
  OFFSET_EXTENDED_SF,
  DEF_CFA_SF,
  DEF_CFA_OFFSET_SF,
  VAL_OFFSET,
  VAL_OFFSET_SF,
  VAL_EXPRESSION,
  NEGATE_RA_STATE_WITH_PC = 0x2C,
  NEGATE_RA_STATE,
  GNU_ARGS_SIZE,
  GNU_NEGATIVE_OFFSET_EXTENDED,
  ADVANCE_LOC = 0x40,
  OFFSET = 0x80,
  RESTORE = 0xC0,
};

/* The first bounds the time that a damaged length can cost. */
enum { MAX_ENTRY_BYTES = 1 << 20, MAX_REMEMBERED = 8, MAX_AUGMENTATION = 8 };

enum { RETURN_ADDRESS, FP, BP, UNTRACKED, COLUMNS };

typedef struct {
  rg_formula cfa, columns[COLUMNS];
  uint64_t cfa_register, cfa_offset; /* They outlast an expression, as in libgcc. */
} table_row;

/* A common information entry. */
typedef struct {
  uint64_t code_unit, data_unit, return_column;
  unsigned pointer_encoding;
  bool has_augmentation_data;
  uintptr_t instructions, end;
} cie;

typedef struct {
  rg_dwarf *in;
  const cie *common;
  uintptr_t pc, location;
  table_row row, initial, remembered[MAX_REMEMBERED];
  size_t remembered_count;
} interpreter;

static size_t column_of(const interpreter *state, uint64_t number) {
  if (number == state->common->return_column) {
    return RETURN_ADDRESS;
  }
  return number == RG_FP ? FP : number == RG_BP ? BP : UNTRACKED;
}

static void define_cfa(table_row *row, uint64_t number, uint64_t offset) {
  row->cfa_register = number;
  row->cfa_offset = offset;
  row->cfa = rg_formula_of(RG_SUM, number, offset);
}

static rg_formula read_register_rule(interpreter *state, unsigned operation, uint64_t number) {
  rg_dwarf *in = state->in;
  uint64_t unit = state->common->data_unit;
  switch (operation) {
    case OFFSET:
    case OFFSET_EXTENDED:
      return rg_formula_of(RG_LOAD, RG_CFA, rg_dwarf_uleb(in) * unit);
    case OFFSET_EXTENDED_SF:
      return rg_formula_of(RG_LOAD, RG_CFA, rg_dwarf_sleb(in) * unit);
    case GNU_NEGATIVE_OFFSET_EXTENDED:
      return rg_formula_of(RG_LOAD, RG_CFA, -rg_dwarf_uleb(in) * unit);
    case VAL_OFFSET:
      return rg_formula_of(RG_SUM, RG_CFA, rg_dwarf_uleb(in) * unit);
    case VAL_OFFSET_SF:
      return rg_formula_of(RG_SUM, RG_CFA, rg_dwarf_sleb(in) * unit);
    case RESTORE:
    case RESTORE_EXTENDED:
      return state->initial.columns[column_of(state, number)];
    case UNDEFINED:
      return (rg_formula){.base = RG_UNDEFINED};
    case SAME_VALUE:
      return rg_formula_of(RG_SUM, number, 0);
    case REGISTER:
      return rg_formula_of(RG_SUM, rg_dwarf_uleb(in), 0);
    case EXPRESSION:
      return rg_read_expression(in, RG_GIVES_ADDRESS, state->pc);
    case VAL_EXPRESSION:
      return rg_read_expression(in, RG_GIVES_VALUE, state->pc);
    default:
      in->failed = true;
      return (rg_formula){.base = RG_UNSUPPORTED};
  }
}

static void execute(interpreter *state) {
  rg_dwarf *in = state->in;
  const cie *common = state->common;
  table_row *row = &state->row;
  unsigned byte = (unsigned)rg_dwarf_unsigned(in, 1), operation = byte < 0x40 ? byte : byte & 0xC0;
  uint64_t number = byte & 0x3F;
  switch (operation) {
    case NOP:
    case NEGATE_RA_STATE: /* Every return address has its signature removed. */
    case NEGATE_RA_STATE_WITH_PC:
      break;
    case GNU_ARGS_SIZE:
      rg_dwarf_uleb(in);
      break;
    case SET_LOC:
      state->location = rg_dwarf_pointer(in, common->pointer_encoding);
      break;
    case ADVANCE_LOC:
      state->location += number * common->code_unit;
      break;
    case ADVANCE_LOC1:
    case ADVANCE_LOC2:
    case ADVANCE_LOC4:
      state->location +=
          rg_dwarf_unsigned(in, 1u << (operation - ADVANCE_LOC1)) * common->code_unit;
      break;
    case REMEMBER_STATE:
      if (state->remembered_count == MAX_REMEMBERED) {
        in->failed = true;
      } else {
        state->remembered[state->remembered_count++] = *row;
      }
      break;
    case RESTORE_STATE:
      if (state->remembered_count == 0) {
        in->failed = true;
      } else {
        *row = state->remembered[--state->remembered_count];
      }
      break;
    case DEF_CFA:
      number = rg_dwarf_uleb(in);
      define_cfa(row, number, rg_dwarf_uleb(in));
      break;
    case DEF_CFA_SF:
      number = rg_dwarf_uleb(in);
      define_cfa(row, number, rg_dwarf_sleb(in) * common->data_unit);
      break;
    case DEF_CFA_REGISTER:
      define_cfa(row, rg_dwarf_uleb(in), row->cfa_offset);
      break;
    case DEF_CFA_OFFSET:
      define_cfa(row, row->cfa_register, rg_dwarf_uleb(in));
      break;
    case DEF_CFA_OFFSET_SF:
      define_cfa(row, row->cfa_register, rg_dwarf_sleb(in) * common->data_unit);
      break;
    case DEF_CFA_EXPRESSION:
      row->cfa = rg_read_expression(in, RG_GIVES_CFA, state->pc);
      break;
    default:
      number = operation < ADVANCE_LOC ? rg_dwarf_uleb(in) : number;
      row->columns[column_of(state, number)] = read_register_rule(state, operation, number);
  }
}

static void execute_up_to_pc(interpreter *state, uintptr_t start, uintptr_t end) {
  state->in->at = start;
  state->in->end = end;
  while (rg_dwarf_has_more(state->in) && state->location <= state->pc) {
    execute(state);
  }
}

/* Reads an entry's length, and keeps further reads within it. */
static void open_entry(rg_dwarf *in, uintptr_t address) {
  in->at = address;
  in->end = UINTPTR_MAX;
  uint64_t size = rg_dwarf_unsigned(in, 4);
  if (size == UINT32_MAX) {
    size = rg_dwarf_unsigned(in, 8);
  }
  in->failed |= size > MAX_ENTRY_BYTES;
  in->end = in->at + size;
}

static cie read_cie(rg_dwarf *in, uintptr_t address) {
  cie common = {0};
  open_entry(in, address);
  uint64_t id = rg_dwarf_unsigned(in, 4), version = rg_dwarf_unsigned(in, 1);
  char augmentation[MAX_AUGMENTATION + 1] = {0};
  size_t length = 0;
  while (length < MAX_AUGMENTATION && (augmentation[length] = (char)rg_dwarf_unsigned(in, 1))) {
    length++;
  }
  common.has_augmentation_data = augmentation[0] == 'z';
  in->failed |= id != 0 || (version != 1 && version != 3 && version != 4) ||
                length == MAX_AUGMENTATION || (length > 0 && !common.has_augmentation_data);
  in->at += version == 4 ? 2 : 0; /* The sizes of an address and a segment. */
  common.code_unit = rg_dwarf_uleb(in);
  common.data_unit = rg_dwarf_sleb(in);
  common.return_column = version == 1 ? rg_dwarf_unsigned(in, 1) : rg_dwarf_uleb(in);
  common.instructions = common.has_augmentation_data ? rg_dwarf_block(in) : in->at;
  common.end = in->end;
  for (size_t i = 1; i < length; i++) {
    if (augmentation[i] == 'R') {
      common.pointer_encoding = (unsigned)rg_dwarf_unsigned(in, 1);
    } else if (augmentation[i] == 'P') {
      rg_dwarf_pointer(in, rg_dwarf_unsigned(in, 1) & RG_PE_FORMAT);
    } else if (augmentation[i] == 'L') {
      in->at++;
    }
  }
  return common;
}

static bool read_fde(rg_dwarf *in, uintptr_t address, uintptr_t pc, rg_rule *rule,
                     uintptr_t *function_start) {
  open_entry(in, address);
  uintptr_t field = in->at, end = in->end;
  cie common = read_cie(in, field - rg_dwarf_unsigned(in, 4));
  in->at = field + 4;
  in->end = end;
  uintptr_t start = rg_dwarf_pointer(in, common.pointer_encoding);
  uint64_t size = rg_dwarf_pointer(in, common.pointer_encoding & RG_PE_FORMAT);
  uintptr_t instructions = common.has_augmentation_data ? rg_dwarf_block(in) : in->at;
  if (in->failed || pc < start || pc - start >= size) {
    return false;
  }
  interpreter state = {.in = in, .common = &common, .pc = pc, .location = start};
  define_cfa(&state.row, RG_UNDEFINED, 0);
  state.row.columns[RETURN_ADDRESS] = rg_formula_of(RG_SUM, common.return_column, 0);
  state.row.columns[FP] = rg_formula_of(RG_SUM, RG_FP, 0);
  state.row.columns[BP] = rg_formula_of(RG_SUM, RG_BP, 0);
  state.initial = state.row;
  execute_up_to_pc(&state, common.instructions, common.end);
  state.initial = state.row;
  execute_up_to_pc(&state, instructions, end);
  rule->cfa = state.row.cfa;
  rule->return_address = state.row.columns[RETURN_ADDRESS];
  rule->fp = state.row.columns[FP];
  rule->bp = state.row.columns[BP];
  *function_start = start;
  return !in->failed;
}

/* The frame description entry of the last function that starts at or before pc, or 0. */
static uintptr_t find_fde(rg_dwarf *in, uintptr_t index, uintptr_t pc) {
  enum { PAIR_BYTES = 8 }; /* A function's start and its entry, both relative to the index. */
  uint64_t version = rg_dwarf_unsigned(in, 1), section_encoding = rg_dwarf_unsigned(in, 1);
  uint64_t count_encoding = rg_dwarf_unsigned(in, 1), pair_encoding = rg_dwarf_unsigned(in, 1);
  rg_dwarf_pointer(in, section_encoding & RG_PE_FORMAT);
  uint64_t low = 0, high = rg_dwarf_pointer(in, (unsigned)count_encoding);
  uintptr_t pairs = in->at, found = 0;
  if (in->failed || version != 1 || pair_encoding != (RG_PE_DATA_RELATIVE | RG_PE_SIGNED_4) ||
      high > (in->end - pairs) / PAIR_BYTES) {
    return 0;
  }
  while (low < high && !in->failed) {
    uint64_t middle = (low + high) / 2;
    in->at = pairs + middle * PAIR_BYTES;
    if (index + rg_dwarf_signed(in, 4) <= pc) {
      found = index + rg_dwarf_signed(in, 4);
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return found;
}

rg_lookup rg_read_eh_frame(const rg_eh_frame *tables, uintptr_t pc, rg_rule *rule,
                           uintptr_t *function_start) {
  rg_dwarf in = {.at = tables->index,
                 .end = tables->index + tables->index_size,
                 .mapped_start = tables->mapped_start,
                 .mapped_end = tables->mapped_end};
  rg_window_clear(&in.window);
  uintptr_t fde = find_fde(&in, tables->index, pc);
  if (fde && read_fde(&in, fde, pc, rule, function_start)) {
    return RG_FOUND;
  }
  return in.unreadable ? RG_UNREADABLE : RG_NOT_FOUND;
}
