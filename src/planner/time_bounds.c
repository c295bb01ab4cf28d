/*
 * time_bounds.c
 *		The ID at which a comparison with a time turns from false to true.
 *
 * Plans call these functions, since
 *
 *		snowflake_time(id, layout) > t
 * implies
 *		id >= idgen_snowflake_bound('>', t, layout)
 *
 * For > and >= the result is the first ID whose time passes the comparison, for
 * < and <= it is the last, and it is NULL if no ID's time does.  They differ in
 * that from snowflake_min() and its kin, which round down and clamp.
 */
#include "postgres.h"

#include "compat.h"

#include "parser/scansup.h"
#include "utils/builtins.h"
#include "utils/date.h"

#include "format/snowflake/layout.h"
#include "format/uuid/uuid_bits.h"
#include "planner/time_bounds.h"
#include "util/input_text.h"
#include "util/unix_time.h"

/* Rounding stays clear of timestamptz's limits.  No ID has a time before the first of these. */
#define FIRST_ROUNDED (MIN_TIMESTAMP + 800 * USECS_PER_DAY)
#define LAST_ROUNDED (END_TIMESTAMP - 800 * USECS_PER_DAY)

/* No zone has ever moved its clocks by this much. */
#define LONGEST_JUMP (2 * USECS_PER_DAY)

/* The times that one kind of ID can hold. */
typedef struct TimeSpan
{
	int64 epoch_ms;
	int64 tick_ms;
	int64 ends_ms; /* the first that it cannot hold */
	int64 first_tick;
} TimeSpan;

typedef struct Bound
{
	int64 tick;		 /* counted from the epoch */
	uint64 low_bits; /* all zeros for the tick's first ID, all ones for its last */
} Bound;

static void
parse_operator(Datum name, bool *less, bool *or_equal)
{
	Size length = input_size(name);
	const char *chars = length <= 2 ? VARDATA_ANY(DatumGetTextPP(name)) : "";

	*or_equal = length == 2 && chars[1] == '=';
	if ((length != 1 && !*or_equal) || (chars[0] != '<' && chars[0] != '>'))
		ereport(ERROR,
				errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("unknown comparison for a time bound"),
				errhint("Use <, <=, >= or >."));
	*less = chars[0] == '<';
}

/*
 * Finds the bound for the operator and time in the first two arguments.
 * Returns false if no tick passes.
 */
static bool
find_bound(FunctionCallInfo fcinfo, TimeSpan span, Bound *bound)
{
	TimestampTz time = PG_GETARG_TIMESTAMPTZ(1);
	int64 last_tick = (span.ends_ms - 1 - span.epoch_ms) / span.tick_ms;
	int64 tick;
	bool less;
	bool or_equal;

	parse_operator(PG_GETARG_DATUM(0), &less, &or_equal);

	/* Times are whole microseconds, so < and >= are <= and > of the one before. */
	if (less != or_equal && !TIMESTAMP_NOT_FINITE(time))
		time--;

	/* This tick and all before it are <= the time; all after it are greater. */
	tick = floor_divide(unix_ms_from_timestamp(time) - span.epoch_ms,
						span.tick_ms);

	if (less)
		*bound = (Bound){Min(tick, last_tick), PG_UINT64_MAX};
	else
		*bound = (Bound){Max(tick + 1, span.first_tick), 0};
	return bound->tick >= span.first_tick && bound->tick <= last_tick;
}

SQL_FUNCTION(idgen_snowflake_bound);
Datum
idgen_snowflake_bound(PG_FUNCTION_ARGS)
{
	const Layout *layout = PG_GETARG_LAYOUT(2);
	TimeSpan span = {layout->epoch_ms, tick_ms(layout->unit),
					 layout_ends_ms(layout), layout_first_tick(layout)};
	int shift = layout_shift(layout, FIELD_TIME);
	Bound bound;

	if (!find_bound(fcinfo, span, &bound))
		PG_RETURN_NULL();
	PG_RETURN_INT64(bound.tick << shift |
					(int64) (bound.low_bits >> (64 - shift)));
}

SQL_FUNCTION(idgen_flake_bound);
Datum
idgen_flake_bound(PG_FUNCTION_ARGS)
{
	Bound bound;

	if (!find_bound(fcinfo, (TimeSpan){0, 1, END_UNIX_MS, 0}, &bound))
		PG_RETURN_NULL();
	PG_RETURN_BITS(((Bits128){bound.tick, bound.low_bits}));
}

/* For ULIDs and version 7 alike, which both begin with 48 bits of time. */
SQL_FUNCTION(idgen_uuid_bound);
Datum
idgen_uuid_bound(PG_FUNCTION_ARGS)
{
	Bound bound;

	if (!find_bound(fcinfo, (TimeSpan){0, 1, V7_END_MS, 0}, &bound))
		PG_RETURN_NULL();
	PG_RETURN_BITS(((Bits128){(uint64) bound.tick << 16 | bound.low_bits >> 48,
							  bound.low_bits}));
}

/*
 * A date or timestamp as the comparison operators see it beside a timestamptz.
 * The cast fails for a value that timestamptz cannot hold, but they do not.
 * These give an infinity for it, which compares alike with every ID's time.
 */
SQL_FUNCTION(idgen_date_as_time);
Datum
idgen_date_as_time(PG_FUNCTION_ARGS)
{
	PG_RETURN_TIMESTAMPTZ(saturating_cast(date, PG_GETARG_DATEADT(0)));
}

SQL_FUNCTION(idgen_timestamp_as_time);
Datum
idgen_timestamp_as_time(PG_FUNCTION_ARGS)
{
	PG_RETURN_TIMESTAMPTZ(saturating_cast(timestamp, PG_GETARG_TIMESTAMP(0)));
}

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

	parse_operator(PG_GETARG_DATUM(0), &less, &or_equal);
	if (unit_usecs == 0 || (less && value > LAST_ROUNDED))
		PG_RETURN_TIMESTAMPTZ(less ? DT_NOEND : DT_NOBEGIN);
	value = Min(Max(value, FIRST_ROUNDED), LAST_ROUNDED);

	/* As in find_bound(), < and >= are <= and > of the microsecond before. */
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
