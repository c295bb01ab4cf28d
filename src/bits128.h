/*
 * bits128.h
 *		A UUID or flake as a number, and a MAC address as part of one.
 */
#ifndef IDGEN_BITS128_H
#define IDGEN_BITS128_H

#include "port/pg_bswap.h"
#include "utils/inet.h"
#include "utils/uuid.h"

#define MAC_MASK ((UINT64CONST(1) << 48) - 1)

/* No network card has this bit set, so it marks an address as made up. */
#define MAC_MULTICAST (UINT64CONST(1) << 40)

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

static inline uint64
mac_to_number(const macaddr *mac)
{
	return (uint64) mac->a << 40 | (uint64) mac->b << 32 | (uint64) mac->c << 24 |
		   (uint64) mac->d << 16 | (uint64) mac->e << 8 | mac->f;
}

/* Takes the low 48 bits. */
static inline macaddr
mac_from_number(uint64 number)
{
	return (macaddr){number >> 40, number >> 32, number >> 24,
					 number >> 16, number >> 8,	 number};
}

static inline Datum
mac_number_to_datum(uint64 number)
{
	macaddr *result = palloc(sizeof(macaddr));

	*result = mac_from_number(number);
	return MacaddrPGetDatum(result);
}

#endif /* IDGEN_BITS128_H */
