/*
 * coordinator.h
 *		Calling idgen's functions on the coordinator.
 */
#ifndef IDGEN_COORDINATOR_H
#define IDGEN_COORDINATOR_H

#define COORDINATOR_TIMEOUT_MS 5000

/* A foreign server as it is defined now.  Any ALTER SERVER makes a new one. */
typedef struct Coordinator
{
	Oid server;
	TransactionId version;
} Coordinator;

extern bool coordinator_find(Coordinator *coordinator);
extern Coordinator coordinator_require(void);
extern ErrorData *coordinator_try(int timeout_ms, void (*work)(void *), void *arg);
extern char *coordinator_exec(Oid server, const char *call);
extern char *coordinator_call(const char *call);
extern char *this_server_literal(void);

#endif /* IDGEN_COORDINATOR_H */
