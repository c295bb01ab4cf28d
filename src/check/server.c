/*
 * server.c
 *		What idgen_check() needs to know of the clock and the settings.
 */
#include "postgres.h"

#include "compat.h"

#include "catalog/objectaddress.h"
#include "utils/builtins.h"

#include "engine/generator.h"
#include "util/fmgr_util.h"
#include "util/unix_time.h"

/* A restart leaves up to this much lead, even if idgen.max_lead is 0. */
#define RESTART_LEAD_MS 2000

/* By the generator's own rules.  Returns NULL if all is well. */
static const char *
clock_verdict(int64 newest_ms, int64 reserved_ms, int64 now_ms)
{
	int64 origin_ms =
		Max(newest_ms > now_ms ? generator_origin_ms(newest_ms) : newest_ms,
			reservation_origin_ms(reserved_ms, now_ms) - CLOCK_SLACK_MS);

	if (origin_ms > now_ms + Max(idgen_max_lead_ms, RESTART_LEAD_MS))
		return origin_ms > now_ms + idgen_max_lead_ms + idgen_max_wait_ms
				   ? "failing"
				   : "waiting";
	if (newest_ms > now_ms + Max(idgen_max_lead_ms / 5 * 4, CLOCK_SLACK_MS))
		return "crowded";
	return NULL;
}

SQL_FUNCTION(idgen_clock_verdict);
Datum
idgen_clock_verdict(PG_FUNCTION_ARGS)
{
	int64 reserved_ms = reservation_seq_read_unlocked();
	int64 newest_ms = counters_newest_ms();
	const char *verdict = clock_verdict(newest_ms, reserved_ms, clock_now_ms());
	Datum values[] = {
		CStringGetTextDatum(verdict ? verdict : ""),
		TimestampTzGetDatum(unix_ms_to_timestamp(Max(newest_ms, reserved_ms))),
	};
	bool nulls[] = {verdict == NULL, false};

	return return_record(fcinfo, values, nulls, lengthof(values));
}

static bool
is_overridden(const ConfigVariable *entry)
{
	for (const ConfigVariable *later = entry->next; later; later = later->next)
		if (later->name != NULL && pg_strcasecmp(later->name, entry->name) == 0)
			return true;
	return false;
}

/*
 * The idgen.* names in the configuration files: all, those whose value is not
 * in effect, and those that ALTER SYSTEM wrote.
 *
 * pg_file_settings is for superusers, while any role may run the check.  So the
 * files are read here, and nothing is told of them but names.  Lines that
 * cannot be parsed are passed over.
 */
SQL_FUNCTION(idgen_file_settings);
Datum
idgen_file_settings(PG_FUNCTION_ARGS)
{
	ConfigVariable *head = NULL;
	ConfigVariable *tail = NULL;
	List *all = NIL;
	List *unapplied = NIL;
	List *altered = NIL;
	Datum values[3];
	bool nulls[3] = {0};

	(void) ParseConfigFile(ConfigFileName, true, NULL, 0, 0, DEBUG1, &head, &tail);
	(void) ParseConfigFile(PG_AUTOCONF_FILENAME, true, NULL, 0, 0, DEBUG1,
						   &head, &tail);

	for (ConfigVariable *entry = head; entry != NULL; entry = entry->next)
	{
		if (entry->name == NULL ||
			pg_strncasecmp(entry->name, "idgen.", strlen("idgen.")) != 0 ||
			is_overridden(entry))
			continue;
		all = lappend(all, entry->name);
		if (!guc_is_in_effect(entry->name, entry->value))
			unapplied = lappend(unapplied, entry->name);
		if (strcmp(last_dir_separator(entry->filename) + 1,
				   PG_AUTOCONF_FILENAME) == 0)
			altered = lappend(altered, entry->name);
	}

	values[0] = PointerGetDatum(strlist_to_textarray(all));
	values[1] = PointerGetDatum(strlist_to_textarray(unapplied));
	values[2] = PointerGetDatum(strlist_to_textarray(altered));
	return return_record(fcinfo, values, nulls, lengthof(values));
}
