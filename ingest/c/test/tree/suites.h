#ifndef SUITES_H
#define SUITES_H

void check_examples(void);

/* Runs the random program of this seed under each kind of sampling and of flushing. */
void check_random_program(unsigned seed);

#endif
