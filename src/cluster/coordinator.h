/*
 * coordinator.h
 *		Calling idgen's functions on the coordinator.
 */
#ifndef IDGEN_COORDINATOR_H
#define IDGEN_COORDINATOR_H

#include "storage/lock.h"

#define COORDINATOR_TIMEOUT_MS 5000

/* A foreign server as it is defined now.  Any change gives it a new version. */
typedef struct Coordinator
{
	Oid server;
	TransactionId version;
} Coordinator;

#define MAX_CALL_VALUES 10

/*
 * A call of one of idgen's functions on the coordinator.  Nodes and their
 * coordinator are updated in any order, so those functions keep their arguments
 * and results from release to release.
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

extern bool coordinator_find(Coordinator *coordinator);
extern Coordinator coordinator_require(void);

/* Returns once the call has committed. */
extern void coordinator_call(CoordinatorCall *call);

/* Numbers as a call's arguments and columns.  One out of range is an error. */
extern char *number_argument(int64 number);
extern int64 number_column(const char *column, int64 min, int64 max);

/*
 * Runs "work" in a subtransaction that is always rolled back, which frees its
 * locks and memory.  Returns NULL, or the error that ended the work; a cancel
 * or statement_timeout is thrown instead.  The time limit applies to the waits
 * in coordinator_lock() and coordinator_exec(), which only "work" may call.
 * Calls do not nest.
 */
extern ErrorData *coordinator_try(int timeout_ms, void (*work)(void *), void *arg);
extern void coordinator_lock(const LOCKTAG *tag);
extern void coordinator_exec(Oid server, CoordinatorCall *call);

/* The time limit for a call that could be put off. */
extern int coordinator_spare_time_ms(void);

extern char *this_server_name(void);

#endif /* IDGEN_COORDINATOR_H */
