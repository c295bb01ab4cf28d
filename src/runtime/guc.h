/*
 * guc.h
 *		The settings that decide which IDs a server makes.
 */
#ifndef IDGEN_GUC_H
#define IDGEN_GUC_H

#include "utils/guc.h"
#include "utils/inet.h"

#define WORKER_UNSET (-1)

typedef enum FlakeWorkerSource
{
	FLAKE_WORKER_AUTO,
	FLAKE_WORKER_RANDOM,
	FLAKE_WORKER_MAC,
	FLAKE_WORKER_ADDRESS
} FlakeWorkerSource;

/* idgen.flake_worker, parsed. */
typedef struct FlakeWorkerSetting
{
	FlakeWorkerSource source;
	macaddr address; /* for FLAKE_WORKER_ADDRESS */
} FlakeWorkerSetting;

/* What an unset idgen.worker_id means. */
typedef enum AutoWorker
{
	AUTO_WORKER_AUTO,
	AUTO_WORKER_DERIVED,
	AUTO_WORKER_LEASED
} AutoWorker;

extern int idgen_worker_id;
extern AutoWorker idgen_auto_worker;
extern int idgen_lease_seconds;
extern int idgen_datacenter_id;
extern FlakeWorkerSetting idgen_flake_worker_setting;
extern int idgen_max_lead_ms;
extern int idgen_max_wait_ms;
extern char *idgen_coordinator;
extern bool coordinator_is_server_wide; /* rather than set for this database or role */

/* Rises whenever a setting, a foreign server or a Citus group may have changed. */
extern uint64 configuration_version;

/* One bit for each setting that is not what somebody asked for. */
extern uint32 rejected_settings;

extern void guc_define(void);
extern bool guc_is_in_effect(const char *name, const char *text);
extern void guc_report_rejected(void);

#endif /* IDGEN_GUC_H */
