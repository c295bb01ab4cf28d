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

#include "utils/date.h"

#include "format/snowflake/layout.h"
#include "format/uuid/uuid_bits.h"
#include "planner/internal.h"
#include "util/input_text.h"
#include "util/unix_time.h"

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

void
parse_bound_operator(Datum name, bool *less, bool *or_equal)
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

	parse_bound_operator(PG_GETARG_DATUM(0), &less, &or_equal);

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
