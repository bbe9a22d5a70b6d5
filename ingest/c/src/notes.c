#include "notes.h"

#include <stdlib.h>

/* Two maps of this size stay within what a fragment may carry, even if repair triples them. */
enum { MAX_BYTES = 32768 };

struct rg_note {
  struct rg_note *next;
  size_t name_size, value_size;
  char name_and_value[];
};

void rg_notes_put(rg_notes *notes, rg_text name, rg_text value) {
  struct rg_note **link = &notes->first;
  while (*link && ((*link)->name_size != name.size ||
                   memcmp((*link)->name_and_value, name.bytes, name.size) != 0)) {
    link = &(*link)->next;
  }
  struct rg_note *old = *link;
  size_t bytes = notes->bytes + name.size + value.size - (old ? name.size + old->value_size : 0);
  struct rg_note *note = bytes <= MAX_BYTES ? malloc(sizeof *note + name.size + value.size) : NULL;
  if (!note) {
    rg_warn("ignoring '%.*s': parameters and metadata may take %d bytes each", (int)name.size,
            name.bytes, MAX_BYTES);
    return;
  }
  note->next = old ? old->next : NULL;
  note->name_size = name.size;
  note->value_size = value.size;
  memcpy(mempcpy(note->name_and_value, name.bytes, name.size), value.bytes, value.size);
  *link = note;
  notes->count += !old;
  notes->bytes = bytes;
  notes->changes++;
  free(old);
}

static const struct rg_note *encode_note(const struct rg_note *note, rg_buffer *out) {
  rg_avro_string(out, (rg_text){note->name_and_value, note->name_size});
  rg_avro_string(out, (rg_text){note->name_and_value + note->name_size, note->value_size});
  return note->next;
}

void rg_notes_encode(const rg_notes *notes, rg_buffer *out) {
  const struct rg_note *note = notes->first;
  RG_AVRO_ARRAY(out, i, notes->count, note = encode_note(note, out));
}
