/*
 * settings.c
 *		The idgen.* settings.
 */
#include "postgres.h"

#include "compat.h"

#include <limits.h>

#include "utils/guc.h"

#include "flake_worker.h"
#include "settings.h"
#include "settings_guard.h"

int idgen_worker_id = WORKER_UNSET;
int idgen_datacenter_id = 0;
int idgen_max_lead_ms = 15000;
int idgen_max_wait_ms = 1500;
char *idgen_coordinator;

/* Only for SHOW; flake_worker.c keeps the parsed value. */
static char *flake_worker_text;

static void
define_integer(const char *name, const char *description, int *variable,
			   int min, int flags)
{
	DefineCustomIntVariable(name, description, NULL, variable, *variable, min,
							INT_MAX, PGC_SUSET, flags, NULL, NULL, NULL);
}

void
settings_define(void)
{
	settings_guard_note_placeholders();

	define_integer("idgen.worker_id",
				   "Worker ID that sets this server's IDs apart; -1 is unset.",
				   &idgen_worker_id, WORKER_UNSET, 0);
	define_integer("idgen.datacenter_id",
				   "Datacenter ID, for layouts that have that field.",
				   &idgen_datacenter_id, 0, 0);
	DefineCustomStringVariable("idgen.flake_worker",
							   "Worker of this server's flakes: auto, random, mac or an address.",
							   NULL, &flake_worker_text, "auto", PGC_SUSET, 0,
							   flake_worker_check, flake_worker_assign, NULL);
	define_integer("idgen.max_lead",
				   "How far an ID's time may run ahead of the clock.",
				   &idgen_max_lead_ms, 0, GUC_UNIT_MS);
	define_integer("idgen.max_wait",
				   "How long a call may wait for the clock beyond that lead.",
				   &idgen_max_wait_ms, 0, GUC_UNIT_MS);
	DefineCustomStringVariable("idgen.coordinator",
							   "Foreign server that hands out ranges and worker IDs.",
							   NULL, &idgen_coordinator, "", PGC_SUSET, 0, NULL,
							   NULL, NULL);

	MarkGUCPrefixReserved("idgen");
	settings_guard_find_rejected();
}

/* The worker to act as while idgen.worker_id is unset. */
int
settings_default_worker(void)
{
	if (idgen_coordinator[0] != '\0')
		ereport(ERROR,
				errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("idgen.worker_id is not set"),
				errdetail("idgen.coordinator is \"%s\", so other servers make IDs too.",
						  idgen_coordinator),
				errhint("Set idgen.worker_id to the result of idgen_claim_worker()."));
	return 0;
}
