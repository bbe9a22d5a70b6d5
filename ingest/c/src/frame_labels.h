/* Which frames of a native stack a tree shows, and under what labels. Not for signal handlers. */
#ifndef RG_FRAME_LABELS_H
#define RG_FRAME_LABELS_H

#include "sites.h"
#include "text.h"

/* Outermost first. The texts are never freed. */
typedef struct {
  size_t count;
  rg_text labels[RG_STACK_FRAMES + 1];
} rg_frame_labels;

/*
 * The frames of a stack, given innermost first, that came after a region's entry, which may be
 * NULL. Ours and MPI's own are left out, but a sample keeps the MPI function that it is in.
 */
void rg_label_sample(const rg_function *functions, size_t count, bool complete,
                     const rg_site *region_entry, rg_frame_labels *out);
void rg_label_call_site(const rg_site *site, const rg_site *region_entry, rg_frame_labels *out);

/*
 * Whether a stack is in our wrapper of some MPI call, or in MPI's own binding of this one, such as
 * Fortran's.
 */
bool rg_is_around_call(const rg_function *functions, size_t count, rg_text label);

#endif
