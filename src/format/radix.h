/*
 * radix.h
 *		Long numbers, to and from digits in any base up to 62.
 */
#ifndef IDGEN_RADIX_H
#define IDGEN_RADIX_H

#include "format/bits128.h"

/* An alphabet lists its digits in order, so its length is the base. */
#define DECIMAL_ALPHABET "0123456789"
#define BASE32_ALPHABET "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
#define BASE62_ALPHABET                                                        \
	"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

/* The digits that 128 bits need. */
#define DECIMAL_WIDTH 39
#define BASE62_WIDTH 22

extern const char *base62_length_problem(const char *digits, int width);
extern char *radix_write(Bits128 number, const char *alphabet, int min_width);
extern bool radix_read(const char *digits, const char *alphabet, Bits128 *number);

/* A number of any size is an array of words, the most significant first. */
extern bool radix_read_words(const char *digits, size_t width,
							 const char *alphabet, uint32 *words, int nwords);

/* One long division yields this many digits, since 62^5 still fits 32 bits. */
#define RADIX_GROUP_DIGITS 5

/*
 * Divides the number in place, and writes the remainder's last "count" digits
 * so that they stop just before "end".
 */
static pg_attribute_always_inline void
radix_write_group(uint32 *words, int nwords, const char *alphabet, uint32 base,
				  char *end, int count)
{
	uint32 divisor = base * base * base * base * base;
	uint32 rest = 0;

#pragma GCC unroll 5
	for (int i = 0; i < nwords; i++)
	{
		uint64 part = (uint64) rest << 32 | words[i];

		words[i] = part / divisor;
		rest = part % divisor;
	}
#pragma GCC unroll 5
	for (int i = 0; i < count; i++, rest /= base)
		*--end = alphabet[rest % base];
}

/*
 * Writes exactly "width" digits, with no terminator, and destroys the number.
 *
 * This is most of the cost of a KSUID.  Inlined with constant sizes and
 * unrolled, it has neither branches nor divisions.
 */
static pg_attribute_always_inline void
base62_write_words(uint32 *words, int nwords, char *digits, int width)
{
#pragma GCC unroll 6
	for (int done = 0; done < width; done += RADIX_GROUP_DIGITS)
	{
		/* Each group has taken more than 29 bits off the number. */
		int zero_words = done / RADIX_GROUP_DIGITS * 29 / 32;

		radix_write_group(words + zero_words, nwords - zero_words,
						  BASE62_ALPHABET, 62, digits + width - done,
						  Min(width - done, RADIX_GROUP_DIGITS));
	}
}

#endif /* IDGEN_RADIX_H */
