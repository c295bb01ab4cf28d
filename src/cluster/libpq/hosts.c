/*
 * hosts.c
 *		The hosts of a foreign server, and their addresses.
 *
 * libpq goes through hosts and addresses by itself, but only its blocking
 * functions can leave one that stays silent.  So we give it one at a time.
 */
#include "postgres.h"

#include <netdb.h>

#include "libpq/pqcomm.h"

#include "cluster/libpq/hosts.h"
#include "cluster/libpq/options.h"

/* Splits as libpq does: at every comma, keeping spaces and empty items. */
static List *
split_at_commas(const char *list)
{
	List *items = NIL;

	if (*list == '\0')
		return NIL;
	do
	{
		size_t length = strcspn(list, ",");

		items = lappend(items, pnstrdup(list, length));
		list += length;
	} while (*list++ == ',');
	return items;
}

static const char *
item_for_host(List *items, int n)
{
	if (items == NIL)
		return "";
	return list_nth(items, list_length(items) == 1 ? 0 : n);
}

static Host *
make_host(const char *name, const char *address, const char *port)
{
	Host *host = palloc(sizeof(Host));

	*host = (Host){.host = name, .hostaddr = address, .port = port};
	return host;
}

/* Returns NIL if the lists' lengths do not match.  One port serves all hosts. */
List *
hosts_split(List *options)
{
	List *names = split_at_commas(options_get(options, "host"));
	List *addresses = split_at_commas(options_get(options, "hostaddr"));
	List *ports = split_at_commas(options_get(options, "port"));
	int count = Max(list_length(addresses != NIL ? addresses : names), 1);
	List *hosts = NIL;

	if ((names != NIL && list_length(names) != count) ||
		(list_length(ports) > 1 && list_length(ports) != count))
		return NIL;
	for (int n = 0; n < count; n++)
		hosts = lappend(hosts, make_host(item_for_host(names, n),
										 item_for_host(addresses, n),
										 item_for_host(ports, n)));
	return hosts;
}

bool
host_needs_lookup(const Host *host)
{
	return host->hostaddr[0] == '\0' && host->host[0] != '\0' &&
		   !is_unixsock_path(host->host);
}

/*
 * Returns a Host for each of a name's addresses, or NIL and the reason.  This
 * is the one wait that nothing can cut short, here as in libpq.
 */
List *
host_look_up(const Host *host, char **failure)
{
	struct addrinfo wanted = {.ai_family = AF_UNSPEC, .ai_socktype = SOCK_STREAM};
	struct addrinfo *found = NULL;
	List *hosts = NIL;
	int error = getaddrinfo(host->host, NULL, &wanted, &found);

	for (struct addrinfo *entry = found; entry && !error; entry = entry->ai_next)
	{
		char address[NI_MAXHOST];

		error = getnameinfo(entry->ai_addr, entry->ai_addrlen, address,
							sizeof(address), NULL, 0, NI_NUMERICHOST);
		if (!error)
			hosts = lappend(hosts,
							make_host(host->host, pstrdup(address), host->port));
	}
	if (found != NULL)
		freeaddrinfo(found);
	if (hosts == NIL)
		*failure = psprintf("could not translate host name \"%s\" to address: %s",
							host->host, gai_strerror(error));
	return hosts;
}
