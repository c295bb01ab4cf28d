/*
 * diagnose.c
 *		What idgen_check() needs to know of the clock and the settings.
 *
 * The verdicts come from the generator's own rules, so that the check has no
 * copy of them.
 */
#include "postgres.h"

#include "compat.h"

#include "miscadmin.h"
#include "utils/builtins.h"

#include "engine/generator.h"
#include "engine/reservation_sequence.h"
#include "runtime/config_file.h"
#include "runtime/guc_guard.h"
#include "util/fmgr_util.h"
#include "util/unix_time.h"

/* A restart leaves up to this much lead, even if idgen.max_lead is 0. */
#define RESTART_LEAD_MS 2000

/* Returns NULL if all is well. */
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

SQL_FUNCTION(idgen_settings_problem);
Datum
idgen_settings_problem(PG_FUNCTION_ARGS)
{
	const char *detail;
	const char *problem = guc_guard_problem(&detail);

	if (problem == NULL)
		PG_RETURN_NULL();
	PG_RETURN_TEXT_P(cstring_to_text(problem));
}

/* Is the entry's value the setting's, unless a higher source overrides it? */
static bool
is_applied(const Setting *setting, const ConfigVariable *entry)
{
	const char *value = setting_normalize(setting, entry->value);
	const char *in_effect = GetConfigOptionResetString(setting->name);

	return setting_record(setting->name)->reset_source > PGC_S_FILE ||
		   (value != NULL && in_effect != NULL && strcmp(value, in_effect) == 0);
}

/* Any role may call this, so it gives neither the value nor the file's path. */
SQL_FUNCTION(idgen_file_entry);
Datum
idgen_file_entry(PG_FUNCTION_ARGS)
{
	const Setting *setting = setting_named(NameStr(*PG_GETARG_NAME(0)));
	ListCell *cell;

	foreach (cell, setting ? config_file_entries() : NIL)
	{
		const ConfigVariable *entry = lfirst(cell);
		Datum values[2];
		bool nulls[2] = {0};

		if (setting_named(entry->name) != setting)
			continue;
		values[0] = BoolGetDatum(is_applied(setting, entry));
		values[1] = BoolGetDatum(strcmp(last_dir_separator(entry->filename) + 1,
										PG_AUTOCONF_FILENAME) == 0);
		return return_record(fcinfo, values, nulls, lengthof(values));
	}
	PG_RETURN_NULL();
}
