/*
 * coordinator.h
 *		Calling idgen's functions on the coordinator.
 */
#ifndef IDGEN_COORDINATOR_H
#define IDGEN_COORDINATOR_H

#include "storage/lock.h"

#include "cluster/deadline.h"

#define COORDINATOR_TIMEOUT_MS 5000

/* A foreign server as it is defined now.  Any change gives it a new version. */
typedef struct Coordinator
{
	Oid server;
	TransactionId version;
} Coordinator;

#define MAX_CALL_VALUES 10

/*
 * Nodes and their coordinator are updated in any order, so the functions that
 * they call keep their arguments and results from release to release.  So does
 * this struct: a backend can load idgen_libpq, which reads it, long after the
 * main library, and so from a later release.
 */
typedef struct CoordinatorCall
{
	const char *function; /* as "f($1::text)", with the declared types */
	int nargs;
	const char *args[MAX_CALL_VALUES]; /* NULL for SQL's null */
	const char *select_list; /* on the function's result, named "answer" */
	int ncolumns;
	char *columns[MAX_CALL_VALUES]; /* filled in, never with NULL */
} CoordinatorCall;

/* Returns once the call has committed. */
typedef void CallFunction(Oid server, CoordinatorCall *call, Deadline deadline);

extern bool coordinator_find(Coordinator *coordinator);
extern Coordinator coordinator_require(void);
extern CallFunction coordinator_call;
extern int64 number_column(const char *column, int64 min, int64 max);
#define number_argument(number) psprintf(INT64_FORMAT, (int64) (number))

extern ErrorData *coordinator_try(const LOCKTAG *turn, bool early,
								  void (*work)(void *, Deadline), void *arg);
extern void coordinator_log_failure(const char *task, const ErrorData *error);

/* registry.c */
extern char *registry_name(const text *given);
extern char *this_server_name(void);

#endif /* IDGEN_COORDINATOR_H */
