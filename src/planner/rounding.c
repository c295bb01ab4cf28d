/*
 * rounding.c
 *		The times that pass a comparison once ::date or date_trunc() has rounded them.
 */
#include "postgres.h"

#include "compat.h"

#include "parser/scansup.h"
#include "utils/builtins.h"
#include "utils/timestamp.h"

#include "planner/internal.h"

/* Rounding stays clear of timestamptz's limits.  No ID has a time before the first of these. */
#define FIRST_ROUNDED (MIN_TIMESTAMP + 800 * USECS_PER_DAY)
#define LAST_ROUNDED (END_TIMESTAMP - 800 * USECS_PER_DAY)

/* No zone has ever moved its clocks by this much. */
#define LONGEST_JUMP (2 * USECS_PER_DAY)

/* How long a unit of date_trunc() can be on the local clock, or 0 for one that we do not serve. */
int64
longest_unit_usecs(Datum name)
{
	char *chars = TextDatumGetCString(name);
	int unit;

	if (DecodeUnits(0,
					downcase_truncate_identifier(chars, (int) strlen(chars), false),
					&unit) != UNITS)
		return 0;
	switch (unit)
	{
		case DTK_SECOND:
			return USECS_PER_SEC;
		case DTK_MINUTE:
			return USECS_PER_MINUTE;
		case DTK_HOUR:
			return USECS_PER_HOUR;
		case DTK_DAY:
			return USECS_PER_DAY;
		case DTK_WEEK:
			return 7 * USECS_PER_DAY;
		case DTK_MONTH:
			return 31 * USECS_PER_DAY;
		case DTK_QUARTER:
			return 92 * USECS_PER_DAY;
		case DTK_YEAR:
			return 366 * USECS_PER_DAY;
		default:
			return 0;
	}
}

/* The greatest or least offset from UTC that the session's zone has around a time. */
static int64
offset_within(TimestampTz time, int64 reach_usecs, bool greatest)
{
	pg_time_t at = timestamptz_to_time_t(time - reach_usecs);
	pg_time_t until = timestamptz_to_time_t(time + reach_usecs);
	long result = greatest ? PG_INT32_MIN : PG_INT32_MAX;
	int changes;

	do
	{
		long before;
		long after;
		int is_dst;
		pg_time_t from = at;

		changes = pg_next_dst_boundary(&from, &before, &is_dst, &at, &after,
									   &is_dst, session_timezone);
		if (changes < 0)
			elog(ERROR, "could not find the time zone's offset");
		result = greatest ? Max(result, before) : Min(result, before);
	} while (changes > 0 && at <= until);
	return result * USECS_PER_SEC;
}

static Timestamp
round_down(Datum unit, Timestamp local)
{
	return DatumGetTimestamp(
		DirectFunctionCall2(timestamp_trunc, unit, TimestampGetDatum(local)));
}

/*
 * Given "date_trunc(unit, time) <operator> value", returns a time that every
 * passing time is at or after (for > and >=) or before (for < and <=).
 *
 * Rounding happens on the local clock, so we go there, find where the next unit
 * begins, and come back.  Each way takes whichever nearby offset widens the
 * range.  Away from a change of offset there is only one, and the edge is exact.
 */
SQL_FUNCTION(idgen_unrounded);
Datum
idgen_unrounded(PG_FUNCTION_ARGS)
{
	Datum unit = PG_GETARG_DATUM(1);
	int64 unit_usecs = longest_unit_usecs(unit);
	TimestampTz value = PG_GETARG_TIMESTAMPTZ(2);
	Timestamp local;
	bool less;
	bool or_equal;

	parse_bound_operator(PG_GETARG_DATUM(0), &less, &or_equal);
	if (unit_usecs == 0 || (less && value > LAST_ROUNDED))
		PG_RETURN_TIMESTAMPTZ(less ? DT_NOEND : DT_NOBEGIN);
	value = Min(Max(value, FIRST_ROUNDED), LAST_ROUNDED);

	/* Times are whole microseconds, so < and >= are <= and > of the one before. */
	local = value + offset_within(value, LONGEST_JUMP, less) - (less != or_equal);
	local = round_down(unit, round_down(unit, local) + unit_usecs);
	PG_RETURN_TIMESTAMPTZ(local - offset_within(local, LONGEST_JUMP, !less));
}

/* The last answer of idgen_offset_is_steady(), which holds for a day of times. */
typedef struct SteadyDay
{
	pg_tz *zone;
	int64 day;
	bool steady;
} SteadyDay;

/*
 * Given a unit and a time, is the zone's offset the same for a unit and a week
 * on either side?  An edge that decides about such a time is exact, so a scan
 * need not round it, which would take longer than to fetch the row.
 */
SQL_FUNCTION(idgen_offset_is_steady);
Datum
idgen_offset_is_steady(PG_FUNCTION_ARGS)
{
	TimestampTz time = PG_GETARG_TIMESTAMPTZ(1);
	SteadyDay *last = fcinfo->flinfo->fn_extra;

	if (last == NULL)
		last = fcinfo->flinfo->fn_extra =
			MemoryContextAllocZero(fcinfo->flinfo->fn_mcxt, sizeof(SteadyDay));
	if (last->zone != session_timezone || last->day != time / USECS_PER_DAY)
	{
		int64 reach = longest_unit_usecs(PG_GETARG_DATUM(0)) + 7 * USECS_PER_DAY;

		*last = (SteadyDay){session_timezone, time / USECS_PER_DAY,
							time > FIRST_ROUNDED && time < LAST_ROUNDED - reach &&
								offset_within(time, reach, false) ==
									offset_within(time, reach, true)};
	}
	PG_RETURN_BOOL(last->steady);
}
