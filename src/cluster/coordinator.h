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

extern bool coordinator_find(Coordinator *coordinator);
extern Coordinator coordinator_require(void);

/* Runs a call such as "f(1)" on the coordinator, and returns its value. */
extern char *coordinator_call(const char *call);

/*
 * Runs "work" in a subtransaction that is always rolled back, which frees its
 * locks and memory.  Returns NULL, or the error that ended the work; a cancel
 * or statement_timeout is thrown instead.  The time limit applies to the waits
 * in coordinator_lock() and coordinator_exec(), which only "work" may call.
 * Calls do not nest.
 */
extern ErrorData *coordinator_try(int timeout_ms, void (*work)(void *), void *arg);
extern void coordinator_lock(const LOCKTAG *tag);
extern char *coordinator_exec(Oid server, const char *call);

/* The time limit for a call that could be put off. */
extern int coordinator_spare_time_ms(void);

extern char *this_server_literal(void);

#endif /* IDGEN_COORDINATOR_H */
