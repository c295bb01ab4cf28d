/*
 * bits128.h
 *		A UUID or flake as a number.
 */
#ifndef IDGEN_BITS128_H
#define IDGEN_BITS128_H

#include "port/pg_bswap.h"
#include "utils/uuid.h"

#include "util/mac.h"

typedef struct Bits128
{
	uint64 high;
	uint64 low;
} Bits128;

/* Reads 16 big-endian bytes, which need not be aligned. */
static inline Bits128
bits_from_bytes(const void *bytes)
{
	uint64 words[2];

	memcpy(words, bytes, sizeof(words));
	return (Bits128){pg_ntoh64(words[0]), pg_ntoh64(words[1])};
}

static inline void
bits_to_bytes(Bits128 bits, void *bytes)
{
	uint64 words[] = {pg_hton64(bits.high), pg_hton64(bits.low)};

	memcpy(bytes, words, sizeof(words));
}

/* A uuid or a flake: the two types store the same bytes. */
static inline Datum
bits_to_datum(Bits128 bits)
{
	pg_uuid_t *result = palloc(sizeof(pg_uuid_t));

	bits_to_bytes(bits, result->data);
	return UUIDPGetDatum(result);
}

#define PG_GETARG_BITS(n) bits_from_bytes(PG_GETARG_UUID_P(n)->data)
#define PG_RETURN_BITS(bits) return bits_to_datum(bits)

#endif /* IDGEN_BITS128_H */
