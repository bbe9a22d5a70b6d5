#ifndef RG_LABELS_H
#define RG_LABELS_H

enum { RG_LABEL_BYTES = 256 };

/* Writes a symbol's name as its source has it, whatever the language. The symbol is changed. */
void rg_label_of_symbol(char *symbol, char label[RG_LABEL_BYTES]);

#endif
