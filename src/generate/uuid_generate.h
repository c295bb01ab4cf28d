/*
 * uuid_generate.h
 *		Version 7 UUIDs, for the formats that are built on them.
 */
#ifndef IDGEN_UUID_GENERATE_H
#define IDGEN_UUID_GENERATE_H

#include "format/bits128.h"

extern Bits128 uuid_next_v7(void);

#endif /* IDGEN_UUID_GENERATE_H */
