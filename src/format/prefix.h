/*
 * prefix.h
 *		The prefix that says what a TypeID or a token is of, as in "order_...".
 */
#ifndef IDGEN_PREFIX_H
#define IDGEN_PREFIX_H

#define MAX_PREFIX_BYTES 63

/* Points into an argument, and has no terminator. */
typedef struct Prefix
{
	const char *start;
	size_t length;
} Prefix;

extern const char *prefix_problem(Prefix prefix);
extern Prefix prefix_from_datum(Datum value);
extern text *prefixed_text(Prefix prefix, int width, char **digits);

static inline bool
prefix_equals(Prefix a, Prefix b)
{
	return a.length == b.length && memcmp(a.start, b.start, a.length) == 0;
}

#endif /* IDGEN_PREFIX_H */
