/*
 * typeid.h
 *		TypeID 0.3: a prefix, and a UUID in lower-case base32.
 */
#ifndef IDGEN_TYPEID_H
#define IDGEN_TYPEID_H

#include "format/bits128.h"
#include "format/prefix.h"

extern text *typeid_write(Prefix prefix, Bits128 uuid);

#endif /* IDGEN_TYPEID_H */
