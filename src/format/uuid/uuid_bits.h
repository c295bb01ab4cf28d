/*
 * uuid_bits.h
 *		Where RFC 9562 puts the version, the variant and the time.
 *
 * The high word of a UUID is [48 bits][version:4][12 bits], and the low word is
 * [variant:2][62 bits].  We call the 60 bits around the version the payload.
 */
#ifndef IDGEN_UUID_BITS_H
#define IDGEN_UUID_BITS_H

#include "format/bits128.h"

/* Versions 1 and 6 count ticks of 100 ns from 1582-10-15. */
#define TICKS_PER_USEC 10
#define UNIX_EPOCH_TICKS INT64CONST(122192928000000000)

#define UUID_CLOCK_SEQUENCE_MASK 0x3FFF

/* In version 7's payload, this many bits follow the Unix milliseconds. */
#define V7_FRACTION_BITS 12
#define V7_END_MS (INT64CONST(1) << 48)

/* Uses the low 60 bits of the payload and the low 62 of "low". */
static inline Bits128
uuid_pack(int version, uint64 payload, uint64 low)
{
	return (Bits128){(payload >> 12) << 16 | version << 12 | (payload & 0xFFF),
					 UINT64CONST(2) << 62 | (low & (PG_UINT64_MAX >> 2))};
}

static inline uint64
uuid_payload(Bits128 uuid)
{
	return (uuid.high >> 16) << 12 | (uuid.high & 0xFFF);
}

/* The first 48 bits, which are Unix milliseconds in version 7 and in a ULID. */
static inline int64
uuid_leading_ms(Bits128 uuid)
{
	return (int64) (uuid.high >> 16);
}

/* Version 1 stores the low 32 bits of its time, the next 16, then the top 12. */
static inline uint64
v1_payload_from_ticks(uint64 ticks)
{
	return (ticks & 0xFFFFFFFF) << 28 | (ticks >> 32 & 0xFFFF) << 12 |
		   (ticks >> 48 & 0xFFF);
}

static inline uint64
v1_ticks_from_payload(uint64 payload)
{
	return (payload & 0xFFF) << 48 | (payload >> 12 & 0xFFFF) << 32 |
		   payload >> 28;
}

#endif /* IDGEN_UUID_BITS_H */
