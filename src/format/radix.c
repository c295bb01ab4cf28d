/*
 * radix.c
 *		Numbers of up to 128 bits, to and from digits in any base up to 62.
 *
 * The arithmetic works on 32 bits at a time, since not every platform has a
 * 128-bit integer.
 */
#include "postgres.h"

#include "format/radix.h"

/* One long division yields this many digits: 62^5 still fits 32 bits. */
#define GROUP_DIGITS 5

/* Divides one word of a longer number; *rest carries into the next lower. */
static inline uint64
divide_word(uint64 word, uint32 divisor, uint32 *rest)
{
	uint64 upper = (uint64) *rest << 32 | word >> 32;
	uint64 lower = (upper % divisor) << 32 | (uint32) word;

	*rest = lower % divisor;
	return (upper / divisor) << 32 | lower / divisor;
}

/* Multiplies one word of a longer number; *carry goes into the next higher. */
static inline uint64
multiply_word(uint64 word, uint32 factor, uint32 *carry)
{
	uint64 lower = (uint64) (uint32) word * factor + *carry;
	uint64 upper = (word >> 32) * factor + (lower >> 32);

	*carry = upper >> 32;
	return upper << 32 | (uint32) lower;
}

/* Pads with zeros to min_width, which is from 1 to DECIMAL_WIDTH. */
char *
radix_write(Bits128 number, const char *alphabet, int min_width)
{
	uint32 base = strlen(alphabet);
	uint32 group_base = base * base * base * base * base;
	char buffer[DECIMAL_WIDTH + GROUP_DIGITS];
	char *end = buffer + sizeof(buffer);
	char *start = end;

	do
	{
		uint32 group = 0;

		number.high = divide_word(number.high, group_base, &group);
		number.low = divide_word(number.low, group_base, &group);
		for (int i = 0; i < GROUP_DIGITS; i++, group /= base)
			*--start = alphabet[group % base];
	} while (number.high != 0 || number.low != 0 || end - start < min_width);

	while (end - start > min_width && *start == alphabet[0])
		start++;
	return pnstrdup(start, end - start);
}

/* Every digit must be in the alphabet.  Returns false on overflow. */
bool
radix_read(const char *digits, const char *alphabet, Bits128 *number)
{
	uint32 base = strlen(alphabet);

	*number = (Bits128){0, 0};
	for (; *digits != '\0'; digits++)
	{
		uint32 carry = strchr(alphabet, *digits) - alphabet;

		number->low = multiply_word(number->low, base, &carry);
		number->high = multiply_word(number->high, base, &carry);
		if (carry != 0)
			return false;
	}
	return true;
}
