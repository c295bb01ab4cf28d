/*
 * uuid_parse.h
 *		Reading a UUID as other systems write it.
 */
#ifndef IDGEN_UUID_PARSE_H
#define IDGEN_UUID_PARSE_H

#include "format/bits128.h"

#define HEX_DIGITS "0123456789abcdefABCDEF"
#define UUID_DIGITS 32

extern bool uuid_read_standard(const char *text, Bits128 *uuid);

#endif /* IDGEN_UUID_PARSE_H */
