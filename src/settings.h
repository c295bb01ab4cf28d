/*
 * settings.h
 *		The idgen.* settings.
 */
#ifndef IDGEN_SETTINGS_H
#define IDGEN_SETTINGS_H

#define WORKER_UNSET (-1)

extern int idgen_worker_id;
extern int idgen_datacenter_id;
extern int idgen_max_lead_ms;
extern int idgen_max_wait_ms;
extern char *idgen_coordinator;

extern void settings_define(void);
extern int settings_default_worker(void);

/* The worker of a Snowflake ID whose caller names none. */
static inline int
settings_worker(void)
{
	return idgen_worker_id != WORKER_UNSET ? idgen_worker_id
										   : settings_default_worker();
}

#endif /* IDGEN_SETTINGS_H */
