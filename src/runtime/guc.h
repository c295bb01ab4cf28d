/*
 * guc.h
 *		The idgen.* settings.
 */
#ifndef IDGEN_GUC_H
#define IDGEN_GUC_H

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

typedef enum CheckLayouts
{
	CHECK_LAYOUTS_OFF,
	CHECK_LAYOUTS_WARNING,
	CHECK_LAYOUTS_ERROR
} CheckLayouts;

extern int idgen_worker_id;
extern int idgen_datacenter_id;
extern FlakeWorkerSetting idgen_flake_worker_setting;
extern int idgen_max_lead_ms;
extern int idgen_max_wait_ms;
extern char *idgen_coordinator;
extern int idgen_check_layouts; /* a CheckLayouts */

extern void guc_define(void);

#endif /* IDGEN_GUC_H */
