/*
 * flake.h
 *		The layout of a flake: [Unix ms:64][worker:48][sequence:16].
 */
#ifndef IDGEN_FLAKE_H
#define IDGEN_FLAKE_H

#include "format/bits128.h"

#define FLAKE_SEQUENCE_BITS 16
#define FLAKE_MAX_SEQUENCE ((1 << FLAKE_SEQUENCE_BITS) - 1)

static inline Bits128
flake_pack(uint64 unix_ms, uint64 worker, int sequence)
{
	return (Bits128){unix_ms, worker << FLAKE_SEQUENCE_BITS | sequence};
}

#endif /* IDGEN_FLAKE_H */
