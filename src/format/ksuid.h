/*
 * ksuid.h
 *		KSUID: [seconds:32][payload:128], as 27 digits of base62.
 */
#ifndef IDGEN_KSUID_H
#define IDGEN_KSUID_H

#include "format/bits128.h"

/* In Unix seconds. */
#define KSUID_EPOCH INT64CONST(1400000000)

extern text *ksuid_write(uint32 seconds, Bits128 payload);

#endif /* IDGEN_KSUID_H */
