/* Functions with each kind of frame that compilers make. Each calls the next link of a chain. */
#ifndef CHAINS_H
#define CHAINS_H

#include <stddef.h>

#include "expectations.h"

typedef struct chain_link {
  void (*function)(const struct chain_link *self);
} chain_link;

void plain(const chain_link *self);
void plain_twin(const chain_link *self);
void large(const chain_link *self);
void variable(const chain_link *self);
void realigned(const chain_link *self);
void realigned_variable(const chain_link *self);
void from_cold_part(const chain_link *self);

/* The size of the next variable frames. */
extern volatile size_t variable_bytes;

enum { MAX_LINKS = 8 };

/* Fills in random links and then the last, and writes their names as " > a > b". */
void make_chain(chain_link chain[MAX_LINKS + 1], void (*last)(const chain_link *), char *path);

#endif
