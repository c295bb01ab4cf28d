/*
 * speck.c
 *		The block cipher Speck64/128.
 *
 * Beaulieu and others define it in "The SIMON and SPECK Families of Lightweight
 * Block Ciphers" (2013).  Its block is exactly a bigint.  Neither PostgreSQL
 * nor OpenSSL provides it.
 */
#include "postgres.h"

#include "compat.h"

#include "port/pg_bitutils.h"
#include "port/pg_bswap.h"

#include "format/speck.h"

static inline void
apply_round(uint32 *x, uint32 *y, uint32 round_key)
{
	*x = (pg_rotate_right32(*x, 8) + *y) ^ round_key;
	*y = pg_rotate_left32(*y, 3) ^ *x;
}

/* The bytes are the paper's words l2, l1, l0 and k0, each big-endian. */
void
speck_expand_key(const uint8 *bytes, SpeckKey *key)
{
	uint32 words[4];
	uint32 l2;
	uint32 l1;
	uint32 l0;
	uint32 k;

	memcpy(words, bytes, sizeof(words));
	l2 = pg_ntoh32(words[0]);
	l1 = pg_ntoh32(words[1]);
	l0 = pg_ntoh32(words[2]);
	k = pg_ntoh32(words[3]);

	for (uint32 round = 0; round < SPECK_ROUNDS; round++)
	{
		uint32 next = l0;

		key->round_keys[round] = k;
		apply_round(&next, &k, round);
		l0 = l1;
		l1 = l2;
		l2 = next;
	}
}

/* The block's high half is the paper's x, and its low half y. */
uint64
speck_encrypt(const SpeckKey *key, uint64 block)
{
	uint32 x = block >> 32;
	uint32 y = (uint32) block;

	for (int round = 0; round < SPECK_ROUNDS; round++)
		apply_round(&x, &y, key->round_keys[round]);
	return (uint64) x << 32 | y;
}

uint64
speck_decrypt(const SpeckKey *key, uint64 block)
{
	uint32 x = block >> 32;
	uint32 y = (uint32) block;

	for (int round = SPECK_ROUNDS - 1; round >= 0; round--)
	{
		y = pg_rotate_right32(y ^ x, 3);
		x = pg_rotate_left32((x ^ key->round_keys[round]) - y, 8);
	}
	return (uint64) x << 32 | y;
}
