/* Fills an rg_stack from its innermost frame outwards. */
#ifndef RG_FRAMES_H
#define RG_FRAMES_H

#include "stack.h"

static inline void rg_frames_begin(rg_stack *stack) {
  *stack = (rg_stack){.frames = stack->frames, .capacity = stack->capacity};
}

/* Once the stack is full, its outer half is a ring. */
static inline void rg_frames_add(rg_stack *stack, rg_frame frame) {
  size_t inner = stack->capacity / 2, outer = stack->capacity - inner;
  if (stack->count < stack->capacity) {
    stack->frames[stack->count++] = frame;
  } else if (outer > 0) {
    stack->frames[inner + stack->omitted++ % outer] = frame;
  }
}

static inline void rg_frames_reverse(rg_frame *frames, size_t count) {
  for (size_t i = 0; i < count / 2; i++) {
    rg_frame other = frames[count - 1 - i];
    frames[count - 1 - i] = frames[i];
    frames[i] = other;
  }
}

/* Puts that ring in order. */
static inline void rg_frames_end(rg_stack *stack, bool complete) {
  stack->complete = complete;
  if (stack->omitted > 0) {
    size_t inner = stack->capacity / 2, outer = stack->capacity - inner;
    size_t oldest = stack->omitted % outer;
    rg_frame *ring = stack->frames + inner;
    rg_frames_reverse(ring, oldest);
    rg_frames_reverse(ring + oldest, outer - oldest);
    rg_frames_reverse(ring, outer);
  }
}

#endif
