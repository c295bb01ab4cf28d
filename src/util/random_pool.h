/*
 * random_pool.h
 *		Strong random bits, fetched in bulk.
 */
#ifndef IDGEN_RANDOM_POOL_H
#define IDGEN_RANDOM_POOL_H

extern uint64 random_word(void);

#endif /* IDGEN_RANDOM_POOL_H */
