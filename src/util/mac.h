/*
 * mac.h
 *		A MAC address as a 48-bit number, and this host's.
 */
#ifndef IDGEN_MAC_H
#define IDGEN_MAC_H

#include "utils/inet.h"

#define MAC_MASK ((UINT64CONST(1) << 48) - 1)

/* No network card has this bit set, so it marks an address as made up. */
#define MAC_MULTICAST (UINT64CONST(1) << 40)

extern uint64 host_mac(void);

static inline uint64
mac_to_number(const macaddr *mac)
{
	return (uint64) mac->a << 40 | (uint64) mac->b << 32 | (uint64) mac->c << 24 |
		   (uint64) mac->d << 16 | (uint64) mac->e << 8 | mac->f;
}

/* Takes the low 48 bits. */
static inline Datum
mac_number_to_datum(uint64 number)
{
	macaddr *result = palloc(sizeof(macaddr));

	*result = (macaddr){number >> 40, number >> 32, number >> 24,
						number >> 16, number >> 8,	number};
	return MacaddrPGetDatum(result);
}

#endif /* IDGEN_MAC_H */
