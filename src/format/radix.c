/*
 * radix.c
 *		Long numbers, to and from digits in any base up to 62.
 *
 * The arithmetic works on 32 bits at a time, since not every platform has a
 * 128-bit integer.
 */
#include "postgres.h"

#include "format/radix.h"

/* Pads with zeros to min_width, which is from 1 to DECIMAL_WIDTH. */
char *
radix_write(Bits128 number, const char *alphabet, int min_width)
{
	uint32 words[] = {number.high >> 32, (uint32) number.high, number.low >> 32,
					  (uint32) number.low};
	uint32 base = strlen(alphabet);
	char buffer[DECIMAL_WIDTH + RADIX_GROUP_DIGITS];
	char *end = buffer + sizeof(buffer);
	char *start = end;

	do
	{
		radix_write_group(words, lengthof(words), alphabet, base, start,
						  RADIX_GROUP_DIGITS);
		start -= RADIX_GROUP_DIGITS;
	} while ((words[0] | words[1] | words[2] | words[3]) != 0 ||
			 end - start < min_width);

	while (end - start > min_width && *start == alphabet[0])
		start++;
	return pnstrdup(start, end - start);
}

/* Returns false on overflow, or if a digit is not in the alphabet. */
bool
radix_read_words(const char *digits, size_t width, const char *alphabet,
				 uint32 *words, int nwords)
{
	uint32 base = strlen(alphabet);

	memset(words, 0, nwords * sizeof(uint32));
	for (size_t position = 0; position < width; position++)
	{
		const char *digit = strchr(alphabet, digits[position]);
		uint64 carry;

		if (digit == NULL || *digit == '\0')
			return false;
		carry = digit - alphabet;
		for (int i = nwords - 1; i >= 0; i--)
		{
			carry += (uint64) words[i] * base;
			words[i] = (uint32) carry;
			carry >>= 32;
		}
		if (carry != 0)
			return false;
	}
	return true;
}

/* The same for a whole string and 128 bits. */
bool
radix_read(const char *digits, const char *alphabet, Bits128 *number)
{
	uint32 words[4];
	bool fits = radix_read_words(digits, strlen(digits), alphabet, words,
								 lengthof(words));

	*number = (Bits128){(uint64) words[0] << 32 | words[1],
						(uint64) words[2] << 32 | words[3]};
	return fits;
}

/*
 * Writers of base62 either pad to the full width or write no leading zero, so
 * anything between has lost a character.  Returns NULL, or a sentence to say so.
 */
const char *
base62_length_problem(const char *digits, int width)
{
	size_t length = strlen(digits);

	if (digits[0] != '0' || length == 1 || length >= (size_t) width)
		return NULL;
	return psprintf("The text begins with a zero, but has only %zu of %d characters.",
					length, width);
}
