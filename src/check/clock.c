/*
 * clock.c
 *		What idgen_check() needs to know of the clock.
 *
 * The verdicts come from the generator's own rules, so that the check has no
 * copy of them.
 */
#include "postgres.h"

#include "compat.h"

#include "utils/builtins.h"

#include "engine/generator.h"
#include "engine/reservation_sequence.h"
#include "runtime/guc.h"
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
