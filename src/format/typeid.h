/*
 * typeid.h
 *		TypeID 0.3: a prefix, and a UUID in lower-case base32.
 */
#ifndef IDGEN_TYPEID_H
#define IDGEN_TYPEID_H

#include "format/bits128.h"

#define MAX_PREFIX_BYTES 63

/* The "order" of "order_...".  It points into an argument, and has no terminator. */
typedef struct Prefix
{
	const char *start;
	size_t length;
} Prefix;

extern Prefix prefix_from_datum(Datum value);
extern text *prefixed_text(Prefix prefix, int width, char **digits);
extern text *typeid_write(Prefix prefix, Bits128 uuid);

static inline bool
prefix_equals(Prefix a, Prefix b)
{
	return a.length == b.length && memcmp(a.start, b.start, a.length) == 0;
}

#endif /* IDGEN_TYPEID_H */
