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

extern char *radix_write(Bits128 number, const char *alphabet, int min_width);
extern bool radix_read(const char *digits, const char *alphabet, Bits128 *number);

/* A number of any size is an array of words, the most significant first. */
extern void base62_write_words(uint32 *words, int nwords, char *digits, int width);
extern bool radix_read_words(const char *digits, size_t width,
							 const char *alphabet, uint32 *words, int nwords);

#endif /* IDGEN_RADIX_H */
