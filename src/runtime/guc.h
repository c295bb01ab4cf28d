/*
 * guc.h
 *		The idgen.* settings.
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
	AUTO_WORKER_OFF,
	AUTO_WORKER_CITUS,
	AUTO_WORKER_DERIVED,
	AUTO_WORKER_LEASED
} AutoWorker;

typedef enum CheckLayouts
{
	CHECK_LAYOUTS_OFF,
	CHECK_LAYOUTS_WARNING,
	CHECK_LAYOUTS_ERROR
} CheckLayouts;

extern int idgen_worker_id;
extern int idgen_auto_worker; /* an AutoWorker */
extern int idgen_lease_seconds;
extern int idgen_datacenter_id;
extern FlakeWorkerSetting idgen_flake_worker_setting;
extern int idgen_max_lead_ms;
extern int idgen_max_wait_ms;
extern char *idgen_coordinator;
extern int idgen_check_layouts; /* a CheckLayouts */

/* Rises whenever something that an automatic worker depends on may have changed. */
extern uint64 auto_worker_version;

/* One of our settings: an integer, an enum (it has options) or a string. */
typedef struct Setting
{
	const char *name;
	const char *description;
	bool for_any_role; /* then it cannot affect an ID */

	int *number;
	int min;
	int flags;
	const struct config_enum_entry *options;
	GucEnumAssignHook assign_option;

	char **text;
	const char *default_text;
	bool (*accepts_text)(const char *value);
	GucStringCheckHook check_text;
	GucStringAssignHook assign_text;
} Setting;

#define NUM_SETTINGS 9
extern const Setting idgen_settings[NUM_SETTINGS];

extern void guc_define(void);				 /* in guc_guard.c */
extern void settings_define(List *settings); /* in guc_batch.c */
extern void setting_define(const Setting *setting);
extern const Setting *setting_named(const char *name);
extern const char *setting_normalize(const Setting *setting, const char *value);
extern bool value_is_bad(const char *name, const char *value,
						 GucContext context, Oid role);

#endif /* IDGEN_GUC_H */
