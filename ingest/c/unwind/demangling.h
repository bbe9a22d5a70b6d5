#ifndef RG_DEMANGLING_H
#define RG_DEMANGLING_H

#include <stddef.h>

/*
 * Writes the qualified name of a C++ function, without parameters or return type. Template
 * arguments become <...>, from the inside out, until it fits. The symbol is changed meanwhile.
 */
void rg_demangle(char *symbol, char *out, size_t capacity);

#endif
