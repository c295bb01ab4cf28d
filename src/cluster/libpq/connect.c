/*
 * connect.c
 *		Connecting to one of a foreign server's hosts, within a time limit.
 *
 * libpq can go through a list of hosts by itself, but only its blocking
 * functions leave one that stays silent.  So we give it one host at a time,
 * each with an equal share of the time that is left.
 */
#include "postgres.h"

#include "commands/defrem.h"
#include "lib/stringinfo.h"
#include "storage/fd.h"
#include "storage/latch.h"

#include "cluster/libpq/connection.h"

/* Before PostgreSQL 17, libpq reads a connect_timeout of 1 as 2. */
#define MIN_CONNECT_TIMEOUT_S 2

/* libpq's target_session_attrs trusts a value that PgBouncer keeps from before a failover. */
#define IS_READ_ONLY                                                           \
	"SELECT pg_catalog.pg_is_in_recovery() OR "                                \
	"pg_catalog.current_setting('transaction_read_only')::boolean"

static bool
is_host_list(const char *name)
{
	return strcmp(name, "host") == 0 || strcmp(name, "hostaddr") == 0 ||
		   strcmp(name, "port") == 0;
}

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

/*
 * One port serves all hosts.  If the lists do not match, we count one host and
 * pass them on whole, so that libpq says what is wrong.
 */
static int
count_hosts(List *options)
{
	int names = list_length(split_at_commas(options_get(options, "host")));
	int addresses = list_length(split_at_commas(options_get(options, "hostaddr")));
	int ports = list_length(split_at_commas(options_get(options, "port")));
	int hosts = Max(addresses > 0 ? addresses : names, 1);

	return (names == 0 || names == hosts) && (ports <= 1 || ports == hosts)
			   ? hosts
			   : 1;
}

/* The options for the nth of several hosts. */
static List *
options_of_host(List *options, int n)
{
	List *own = NIL;
	ListCell *cell;

	foreach (cell, options)
	{
		DefElem *option = lfirst(cell);
		char *value = defGetString(option);

		if (is_host_list(option->defname) && strchr(value, ',') != NULL)
			value = list_nth(split_at_commas(value), n);
		own = options_add(own, option->defname, value);
	}
	return options_add(own, "target_session_attrs", "any");
}

/* libpq leaves connect_timeout to callers of its asynchronous functions. */
static int64
connect_timeout_ms(List *options)
{
	int64 seconds = strtol(options_get(options, "connect_timeout"), NULL, 10);

	if (seconds <= 0 || seconds > PG_INT32_MAX)
		seconds = PG_INT32_MAX;
	return Max(seconds, MIN_CONNECT_TIMEOUT_S) * 1000;
}

void
remote_close(void *arg)
{
	RemoteConn *conn = arg;

	if (conn->pg == NULL)
		return;
	PQclear(conn->result);
	PQfinish(conn->pg);
	ReleaseExternalFD();
	*conn = (RemoteConn){0};
}

/* The helpers in libpq/libpq-be-fe-helpers.h do much the same, but take no time limit. */
static void
start_connection(RemoteConn *conn, List *options)
{
	const char **names = palloc0((list_length(options) + 1) * sizeof(char *));
	const char **values = palloc0((list_length(options) + 1) * sizeof(char *));

	for (int i = 0; i < list_length(options); i++)
	{
		names[i] = list_nth_node(DefElem, options, i)->defname;
		values[i] = defGetString(list_nth(options, i));
	}

	if (!AcquireExternalFD())
		ereport(ERROR,
				errcode(ERRCODE_SQLCLIENT_UNABLE_TO_ESTABLISH_SQLCONNECTION),
				errmsg("could not open a connection to the coordinator"),
				errdetail("This backend has too many open files."),
				errhint("Raise max_files_per_process, or the system's limit."));
	conn->pg = PQconnectStartParams(names, values, false);
	if (conn->pg == NULL)
	{
		ReleaseExternalFD();
		ereport(ERROR, errcode(ERRCODE_OUT_OF_MEMORY), errmsg("out of memory"));
	}
}

static char *
host_failure(const RemoteConn *conn, const char *reason)
{
	return psprintf("connection to server at \"%s\", port %s failed: %s",
					PQhost(conn->pg), PQport(conn->pg), reason);
}

/* Like the next function, returns why the host is of no use, or NULL. */
static char *
finish_connecting(RemoteConn *conn, Deadline deadline)
{
	PostgresPollingStatusType status = PGRES_POLLING_WRITING;

	while (status != PGRES_POLLING_OK)
	{
		if (status == PGRES_POLLING_FAILED || PQstatus(conn->pg) == CONNECTION_BAD)
			return pchomp(PQerrorMessage(conn->pg));
		if (!await_socket(conn,
						  status == PGRES_POLLING_READING ? WL_SOCKET_READABLE
														  : WL_SOCKET_WRITEABLE,
						  deadline))
			return host_failure(conn, "timeout expired");
		status = PQconnectPoll(conn->pg);
	}
	return NULL;
}

static char *
check_writable(RemoteConn *conn, Deadline deadline)
{
	RemoteReply reply = idgen_remote_query(conn, IS_READ_ONLY, deadline);

	if (reply.status == REMOTE_TIMED_OUT)
		return host_failure(conn, "timeout expired");
	if (reply.status == REMOTE_FAILED)
		return host_failure(conn, reply.message);
	if (reply.value == NULL || strcmp(reply.value, "f") != 0)
		return host_failure(conn, "session is read-only");
	return NULL;
}

/* Connects as the foreign server's owner.  The caller closes, also after an error. */
RemoteReply
remote_connect(const ForeignServer *server, RemoteConn *conn, Deadline deadline)
{
	List *options = NIL;
	char *reason = credentials_gather(server, &options);
	int hosts = count_hosts(options);
	StringInfoData reasons;

	if (reason != NULL)
		return (RemoteReply){.status = REMOTE_FAILED, .message = reason};

	initStringInfo(&reasons);
	for (int n = 0; n < hosts && !deadline_passed(deadline); n++)
	{
		int64 share_ms = deadline_left_ms(deadline) / (hosts - n);
		Deadline give_up_at = deadline_after(
			Min(share_ms, connect_timeout_ms(options)));

		start_connection(conn, hosts > 1 ? options_of_host(options, n) : options);
		reason = finish_connecting(conn, give_up_at);
		if (reason == NULL)
			reason = credentials_verify(server, options, conn->pg);
		if (reason == NULL && hosts > 1)
			reason = check_writable(conn, give_up_at);
		if (reason == NULL)
			return (RemoteReply){.status = REMOTE_OK};

		remote_close(conn);
		appendStringInfo(&reasons, "%s%s", n > 0 ? "\n" : "", reason);
	}
	return (RemoteReply){.status = deadline_passed(deadline) ? REMOTE_TIMED_OUT
															 : REMOTE_FAILED,
						 .message = reasons.len > 0 ? reasons.data : NULL};
}
