/*
 * host_address.h
 *		This host's MAC address.
 */
#ifndef IDGEN_HOST_ADDRESS_H
#define IDGEN_HOST_ADDRESS_H

#include "utils/inet.h"

extern bool host_address(macaddr *address);

#endif /* IDGEN_HOST_ADDRESS_H */
