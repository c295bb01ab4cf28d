/*
 * flake_worker.c
 *		The worker of this server's flakes, as idgen.flake_worker chooses it.
 *
 * The three ways to a worker cannot collide: one made of the IDs begins with
 * 02 (locally administered), a random one has the multicast bit, and a maker's
 * address has neither.
 */
#include "postgres.h"

#include "utils/builtins.h"

#include "runtime/events.h"
#include "runtime/guc.h"
#include "runtime/shmem.h"
#include "util/mac.h"
#include "util/random_pool.h"
#include "worker/worker_id.h"

#define AUTO_PREFIX (UINT64CONST(0x02) << 40)
#define AUTO_WORKER_BITS 24
#define AUTO_MAX_WORKER 0xFFFFFF
#define AUTO_MAX_DATACENTER 0xFFFF

/* For idgen_reset(): with a new worker, flakes of the same time still differ. */
void
flake_worker_forget_random(void)
{
	pg_atomic_write_u64(shmem_words(AREA_FLAKE_WORKER, pg_atomic_uint64), 0);
}

/* The first backend to need it draws it, once for each run of the server. */
static uint64
random_worker(void)
{
	pg_atomic_uint64 *shared = shmem_words(AREA_FLAKE_WORKER, pg_atomic_uint64);
	uint64 worker = pg_atomic_read_u64(shared);
	uint64 drawn;

	if (likely(worker != 0))
		return worker;

	/* With the top bit clear, no flake passes for a UUID with a version. */
	drawn = (random_word() & MAC_MASK >> 1) | MAC_MULTICAST;
	if (!pg_atomic_compare_exchange_u64(shared, &worker, drawn))
		return worker;

	ereport(LOG,
			errmsg("idgen drew the random flake worker %s",
				   DatumGetCString(DirectFunctionCall1(macaddr_out,
													   mac_number_to_datum(drawn)))),
			errhidestmt(true));
	return drawn;
}

static bool
choose_worker(uint64 *worker)
{
	if (idgen_flake_worker_setting.source == FLAKE_WORKER_MAC)
		return (*worker = host_mac()) != 0;

	if (idgen_flake_worker_setting.source == FLAKE_WORKER_ADDRESS)
		*worker = mac_to_number(&idgen_flake_worker_setting.address);
	else if (idgen_flake_worker_setting.source == FLAKE_WORKER_RANDOM ||
			 idgen_worker_id == WORKER_UNSET)
		*worker = random_worker();
	else if (idgen_worker_id > AUTO_MAX_WORKER ||
			 idgen_datacenter_id > AUTO_MAX_DATACENTER)
		return false;
	else
		*worker = AUTO_PREFIX | (uint64) idgen_datacenter_id << AUTO_WORKER_BITS |
				  idgen_worker_id;
	return true;
}

/* Fails, or returns false, if the settings give none.  Works on a standby. */
bool
flake_worker_find(uint64 *worker, bool missing_ok)
{
	if (likely(choose_worker(worker)))
		return true;
	if (missing_ok)
		return false;

	count_event(EVENT_WORKER_ERROR);
	if (idgen_flake_worker_setting.source == FLAKE_WORKER_MAC)
		ereport(ERROR,
				errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("this host has no MAC address"),
				errdetail("idgen.flake_worker is \"mac\", and no network interface has one."),
				errhint("Set idgen.flake_worker to auto, random or an address."));

	ereport(ERROR,
			errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
			errmsg("datacenter ID %d and worker ID %d do not fit a flake",
				   idgen_datacenter_id, idgen_worker_id),
			errdetail("With idgen.flake_worker set to auto, the largest datacenter ID is %d and the largest worker ID is %d.",
					  AUTO_MAX_DATACENTER, AUTO_MAX_WORKER),
			errhint("Lower idgen.datacenter_id or idgen.worker_id, or set idgen.flake_worker to an address."));
}
