/*
 * speck.h
 *		The block cipher Speck64/128.
 */
#ifndef IDGEN_SPECK_H
#define IDGEN_SPECK_H

#define SPECK_KEY_BYTES 16
#define SPECK_ROUNDS 27

typedef struct SpeckKey
{
	uint32 round_keys[SPECK_ROUNDS];
} SpeckKey;

extern void speck_expand_key(const uint8 *bytes, SpeckKey *key);
extern uint64 speck_encrypt(const SpeckKey *key, uint64 block);
extern uint64 speck_decrypt(const SpeckKey *key, uint64 block);

#endif /* IDGEN_SPECK_H */
