/*
 * host_mac.h
 *		This host's MAC address.
 */
#ifndef IDGEN_HOST_MAC_H
#define IDGEN_HOST_MAC_H

#include "utils/inet.h"

extern bool host_mac(macaddr *address);

#endif /* IDGEN_HOST_MAC_H */
