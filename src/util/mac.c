/*
 * mac.c
 *		This host's MAC address.
 */
#include "postgres.h"

#include <ifaddrs.h>
#include <sys/socket.h>
#ifdef __linux__
#include <netpacket/packet.h>
#else
#include <net/if_dl.h>
#endif

#include "util/mac.h"

/* Set in the addresses that bridges and virtual cards make up. */
#define MAC_LOCAL (UINT64CONST(2) << 40)

/* An interface's MAC address, or 0 if it has none, as loopback does not. */
static uint64
link_address(const struct sockaddr *address)
{
#ifdef __linux__
	const struct sockaddr_ll *link = (const struct sockaddr_ll *) address;

	if (link && link->sll_family == AF_PACKET &&
		link->sll_halen == sizeof(macaddr))
		return mac_to_number((const macaddr *) link->sll_addr);
#else
	const struct sockaddr_dl *link = (const struct sockaddr_dl *) address;

	if (link && link->sdl_family == AF_LINK && link->sdl_alen == sizeof(macaddr))
		return mac_to_number((const macaddr *) LLADDR(link));
#endif
	return 0;
}

/*
 * The first address that a maker assigned, else the first of any, else 0.  A
 * backend keeps the one it has found.
 */
uint64
host_mac(void)
{
	static uint64 best = 0;
	struct ifaddrs *interfaces;

	if (best != 0)
		return best;
	if (getifaddrs(&interfaces) != 0)
	{
		ereport(LOG,
				errmsg("could not list network interfaces: %m"));
		return 0;
	}
	for (struct ifaddrs *each = interfaces; each; each = each->ifa_next)
	{
		uint64 address = link_address(each->ifa_addr);

		if (address != 0 &&
			(best == 0 || ((best & MAC_LOCAL) && !(address & MAC_LOCAL))))
			best = address;
	}
	freeifaddrs(interfaces);
	return best;
}
