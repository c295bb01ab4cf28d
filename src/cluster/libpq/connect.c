/*
 * connect.c
 *		Connecting to one of a foreign server's hosts, within a time limit.
 *
 * Hosts are tried in the order of their list.  The next one is started when the
 * last has failed, or has had its head start.  A host that is merely slow stays
 * in the race until the deadline or its connect_timeout, and the first to
 * accept the connection wins.
 */
#include "postgres.h"

#include "compat.h"

#include "lib/stringinfo.h"
#include "miscadmin.h"
#include "storage/latch.h"

#include "cluster/libpq/credentials.h"
#include "cluster/libpq/hosts.h"
#include "cluster/libpq/options.h"
#include "cluster/libpq/socket.h"

/* It is less if the hosts that follow would otherwise not get as much. */
#define HEAD_START_MS 1000

/* Before PostgreSQL 17, libpq reads a connect_timeout of 1 as 2. */
#define MIN_CONNECT_TIMEOUT_S 2

typedef struct Attempt
{
	const Host *host;
	RemoteConn *conn;
	Deadline give_up_at;
} Attempt;

typedef struct Search
{
	List *options; /* those that all hosts share */
	Deadline deadline;
	int64 host_timeout_ms;
	List *untried;	/* Hosts */
	List *attempts; /* Attempts under way, the oldest first */
	Deadline start_next_at;
	StringInfoData failures; /* a line or two for each host */
} Search;

static void
note_failure(Search *search, const char *reason)
{
	if (search->failures.len > 0)
		appendStringInfoChar(&search->failures, '\n');
	appendStringInfoString(&search->failures, pchomp(reason));
	search->start_next_at = deadline_after(0);
}

static void
abandon(Search *search, Attempt *attempt, const char *reason)
{
	note_failure(search, reason);
	socket_close(attempt->conn);
	search->attempts = list_delete_ptr(search->attempts, attempt);
}

static void
start_attempt(Search *search, const Host *host)
{
	Attempt *attempt = palloc(sizeof(Attempt));
	List *options = list_copy(search->options);
	long share_ms = deadline_left_ms(search->deadline) /
					(list_length(search->untried) + 1);

	options = options_add(options, "host", host->host);
	options = options_add(options, "hostaddr", host->hostaddr);
	options = options_add(options, "port", host->port);

	*attempt = (Attempt){.host = host,
						 .conn = socket_open(options_to_conninfo(options)),
						 .give_up_at = deadline_after(search->host_timeout_ms)};
	search->attempts = lappend(search->attempts, attempt);
	search->start_next_at = deadline_after(Min(share_ms, HEAD_START_MS));
	if (PQstatus(attempt->conn->pg) == CONNECTION_BAD)
		abandon(search, attempt, PQerrorMessage(attempt->conn->pg));
}

/* Starts on the next host, or replaces its name with its addresses. */
static void
take_next_host(Search *search)
{
	const Host *host = linitial(search->untried);
	char *failure = NULL;

	search->untried = list_delete_first(search->untried);
	if (host_needs_lookup(host))
		search->untried = list_concat(host_look_up(host, &failure),
									  search->untried);
	else
		start_attempt(search, host);
	if (failure != NULL)
		note_failure(search, failure);
}

/* Takes an attempt one step further.  Returns true if it is now connected. */
static bool
advance(Search *search, Attempt *attempt)
{
	RemoteConn *conn = attempt->conn;
	PostgresPollingStatusType status = PQconnectPoll(conn->pg);

	if (status == PGRES_POLLING_FAILED)
		abandon(search, attempt, PQerrorMessage(conn->pg));
	conn->awaited = status == PGRES_POLLING_READING ? WL_SOCKET_READABLE
													: WL_SOCKET_WRITEABLE;
	return status == PGRES_POLLING_OK;
}

/* Waits for any attempt's socket, but only until something else is due. */
static Attempt *
await_attempt(const Search *search)
{
	const Attempt *oldest = linitial(search->attempts);
	Deadline wake_at = Min(search->deadline, oldest->give_up_at);
	List *conns = NIL;
	RemoteConn *ready;
	ListCell *cell;

	if (search->untried != NIL)
		wake_at = Min(wake_at, search->start_next_at);
	foreach (cell, search->attempts)
		conns = lappend(conns, ((Attempt *) lfirst(cell))->conn);
	ready = socket_wait(conns, wake_at);

	foreach (cell, search->attempts)
		if (((Attempt *) lfirst(cell))->conn == ready)
			return lfirst(cell);
	return NULL;
}

static void
abandon_silent(Search *search, Attempt *attempt)
{
	const Host *host = attempt->host;

	abandon(search, attempt,
			psprintf("connection to server at \"%s\", port %s failed: timeout expired",
					 host->hostaddr[0] != '\0' ? host->hostaddr : host->host,
					 PQport(attempt->conn->pg)));
}

/* Attempts that lose stay open until the caller deletes the memory context. */
static RemoteStatus
run_search(Search *search, RemoteConn **conn)
{
	while (!deadline_passed(search->deadline))
	{
		Attempt *oldest = search->attempts != NIL ? linitial(search->attempts)
												  : NULL;
		Attempt *ready;

		CHECK_FOR_INTERRUPTS();
		if (search->untried != NIL && deadline_passed(search->start_next_at))
			take_next_host(search);
		else if (oldest == NULL)
			return REMOTE_FAILED;
		else if (deadline_passed(oldest->give_up_at))
			abandon_silent(search, oldest);
		else if ((ready = await_attempt(search)) != NULL && advance(search, ready))
		{
			*conn = ready->conn;
			return REMOTE_OK;
		}
	}

	while (search->attempts != NIL)
		abandon_silent(search, linitial(search->attempts));
	return REMOTE_TIMED_OUT;
}

/* libpq leaves connect_timeout to callers of its asynchronous functions. */
static int64
host_timeout_ms(List *settings)
{
	int64 seconds = strtol(options_get(settings, "connect_timeout"), NULL, 10);

	if (seconds <= 0 || seconds > PG_INT32_MAX)
		seconds = PG_INT32_MAX;
	return Max(seconds, MIN_CONNECT_TIMEOUT_S) * 1000;
}

static void
prepare_search(Search *search, List *options, Deadline deadline)
{
	List *settings = options_with_defaults(options);
	const char *wanted = options_get(settings, "target_session_attrs");

	*search = (Search){.options = list_copy(options),
					   .deadline = deadline,
					   .host_timeout_ms = host_timeout_ms(settings),
					   .untried = hosts_split(settings),
					   .start_next_at = deadline_after(0)};
	initStringInfo(&search->failures);
	if (search->untried == NIL)
		note_failure(search,
					 "could not match the lists of host, hostaddr and port to each other");

	/* A coordinator has to write, so among several hosts we pass over standbys. */
	if (list_length(search->untried) > 1 && strcmp(wanted, "any") == 0)
		search->options = options_add(search->options, "target_session_attrs",
									  "read-write");
}

RemoteReply
idgen_remote_connect(const ForeignServer *server, Deadline deadline,
					 RemoteConn **conn)
{
	List *options = NIL;
	char *refusal = credentials_gather(server, &options);
	Search search;
	RemoteStatus status;

	if (refusal != NULL)
		return (RemoteReply){.status = REMOTE_FAILED, .message = refusal};

	prepare_search(&search, options, deadline);
	status = run_search(&search, conn);
	if (status != REMOTE_OK)
		return (RemoteReply){.status = status,
							 .message = search.failures.len > 0
											? search.failures.data
											: NULL};

	refusal = credentials_verify(server, options, (*conn)->pg);
	return (RemoteReply){.status = refusal ? REMOTE_FAILED : REMOTE_OK,
						 .message = refusal};
}
