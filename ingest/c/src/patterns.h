/* Which regions have their time ranges sent. One thread at a time adds; any may look up. */
#ifndef RG_PATTERNS_H
#define RG_PATTERNS_H

#include "text.h"

typedef struct rg_pattern {
  struct rg_pattern *_Atomic next;
  rg_text category; /* Empty for the region's label. */
  rg_text label;    /* A star stands for any text. */
} rg_pattern;

/* Takes "PATTERN,CATEGORY=PATTERN". They come after the known ones, or else before them. */
void rg_patterns_add(rg_text list, bool before_known);

bool rg_patterns_exist(void);

/* The first that matches, or NULL. */
const rg_pattern *rg_patterns_find(rg_text label);

#endif
