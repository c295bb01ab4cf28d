/*
 * snowflake.c
 *		Taking Snowflake IDs apart and putting them together.
 *
 * Everything here is immutable, and touches no shared state.
 */
#include "postgres.h"

#include "compat.h"

#include "common/int.h"

#include "format/snowflake/snowflake.h"
#include "util/fmgr_util.h"
#include "util/unix_time.h"

void (*snowflake_bound_hook)(void);

void
snowflake_report_field_overflow(const Layout *layout, LayoutField field,
								int value, const char *setting)
{
	const char *name = layout_field_names[field];
	const char *noun = psprintf("%s %s", name,
								field == FIELD_SEQUENCE ? "number" : "ID");
	const char *source = setting ? setting : psprintf("the %s argument", name);
	int bits = layout->bits[field];
	const char *detail;
	const char *hint;

	if (bits == 0)
	{
		detail = psprintf("The layout has no %s field.", name);
		/* With worker 0 set on each server, their other layouts would repeat IDs. */
		hint = psprintf("Set %s to %d, or use a layout with a %s field.",
						source, setting && field == FIELD_WORKER ? -1 : 0, name);
	}
	else
	{
		detail = psprintf("The layout has %d %s bits, so the largest %s is %d.",
						  bits, name, noun, (int) layout_max(layout, field));
		hint = value < 0
				   ? psprintf("Use a %s of 0 or more.", noun)
				   : psprintf("Lower %s, or use a layout with more %s bits.",
							  source, name);
	}

	ereport(ERROR,
			errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
			errmsg("%s %d does not fit layout \"%s\"",
				   noun, value, layout_text(layout)),
			errdetail_internal("%s", detail),
			errhint("%s", hint));
}

/* The example begins with a year, and a week early, since js53 has no IDs in its first. */
static int
hint_at_earlier_epoch(const Layout *layout, TimestampTz time)
{
	const char *text = layout_text(layout);
	const char *epoch = strstr(text, ",epoch=");
	struct pg_tm tm;
	fsec_t fsec;

	if (TIMESTAMP_NOT_FINITE(time) ||
		timestamp2tm(time - 7 * USECS_PER_DAY, NULL, &tm, &fsec, NULL, NULL) != 0 ||
		tm.tm_year < 1)
		return errhint("Check the time, or use a layout with an earlier epoch.");
	return errhint("Check the time, or give all IDs of the column a layout with an earlier epoch, such as '%s,epoch=%04d-01-01'.",
				   epoch ? pnstrdup(text, epoch - text) : text, tm.tm_year);
}

/* Reports a time outside the layout's span. */
void
snowflake_report_time(const Layout *layout, TimestampTz time)
{
	bool early = unix_ms_from_timestamp(time) < layout_starts_ms(layout);
	char *when = pstrdup(timestamptz_to_str(time));

	ereport(ERROR,
			errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
			early ? errmsg("layout \"%s\" has not begun at %s",
						   layout_text(layout), when)
				  : errmsg("layout \"%s\" has expired by %s",
						   layout_text(layout), when),
			errdetail("The layout holds times from %s until %s.",
					  unix_ms_to_cstring(layout_starts_ms(layout)),
					  unix_ms_to_cstring(layout_ends_ms(layout))),
			early ? hint_at_earlier_epoch(layout, time)
				  : errhint("Check the time, or use a layout with more time bits, a longer tick or a later epoch."));
}

/* Returns false if timestamptz cannot hold the ID's time. */
static bool
decode_time(const Layout *layout, int64 id, TimestampTz *time)
{
	int64 unix_ms;

	if (pg_mul_s64_overflow(id >> layout_shift(layout, FIELD_TIME),
							tick_ms(layout->unit), &unix_ms) ||
		pg_add_s64_overflow(unix_ms, layout->epoch_ms, &unix_ms))
		return false;
	*time = unix_ms_to_timestamp(unix_ms);
	return unix_ms < END_UNIX_MS;
}

static inline Datum
decode_field(FunctionCallInfo fcinfo, LayoutField field)
{
	int64 id = PG_GETARG_INT64(0);
	const Layout *layout = PG_GETARG_LAYOUT(1);

	if (!layout_holds(layout, id))
		PG_RETURN_NULL();
	PG_RETURN_INT32(layout_extract(layout, field, id));
}

SQL_FUNCTION(idgen_snowflake_time);
Datum
idgen_snowflake_time(PG_FUNCTION_ARGS)
{
	int64 id = PG_GETARG_INT64(0);
	const Layout *layout = PG_GETARG_LAYOUT(1);
	TimestampTz time;

	if (!layout_holds(layout, id) || !decode_time(layout, id, &time))
		PG_RETURN_NULL();
	PG_RETURN_TIMESTAMPTZ(time);
}

SQL_FUNCTION(idgen_snowflake_worker);
Datum
idgen_snowflake_worker(PG_FUNCTION_ARGS)
{
	return decode_field(fcinfo, FIELD_WORKER);
}

SQL_FUNCTION(idgen_snowflake_sequence);
Datum
idgen_snowflake_sequence(PG_FUNCTION_ARGS)
{
	return decode_field(fcinfo, FIELD_SEQUENCE);
}

SQL_FUNCTION(idgen_snowflake_datacenter);
Datum
idgen_snowflake_datacenter(PG_FUNCTION_ARGS)
{
	return decode_field(fcinfo, FIELD_DATACENTER);
}

SQL_FUNCTION(idgen_snowflake_decode);
Datum
idgen_snowflake_decode(PG_FUNCTION_ARGS)
{
	int64 id = PG_GETARG_INT64(0);
	const Layout *layout = PG_GETARG_LAYOUT(1);
	TimestampTz time = 0;
	bool outside = !layout_holds(layout, id);
	bool nulls[] = {outside || !decode_time(layout, id, &time), outside,
					outside, outside};
	Datum values[] = {
		TimestampTzGetDatum(time),
		Int32GetDatum((int32) layout_extract(layout, FIELD_WORKER, id)),
		Int32GetDatum((int32) layout_extract(layout, FIELD_SEQUENCE, id)),
		Int32GetDatum((int32) layout_extract(layout, FIELD_DATACENTER, id)),
	};

	return return_record(fcinfo, values, nulls, lengthof(values));
}

/* Ticks from the epoch to the one that holds this time; may be out of range. */
static int64
ticks_until(const Layout *layout, TimestampTz time)
{
	return floor_divide(unix_ms_from_timestamp(time) - layout->epoch_ms,
						tick_ms(layout->unit));
}

/* The same, but an error if the layout does not hold the time. */
int64
snowflake_tick_of(const Layout *layout, TimestampTz time)
{
	int64 ticks = ticks_until(layout, time);

	if (TIMESTAMP_NOT_FINITE(time) || ticks < layout_first_tick(layout) ||
		ticks > layout_max(layout, FIELD_TIME))
		snowflake_report_time(layout, time);
	return ticks;
}

SQL_FUNCTION(idgen_snowflake_make);
Datum
idgen_snowflake_make(PG_FUNCTION_ARGS)
{
	TimestampTz time = PG_GETARG_TIMESTAMPTZ(0);
	int worker = PG_GETARG_INT32(1);
	int sequence = PG_GETARG_INT32(2);
	int datacenter = PG_GETARG_INT32(3);
	const Layout *layout = PG_GETARG_LAYOUT(4);
	int64 ticks = snowflake_tick_of(layout, time);

	snowflake_check_fits(layout, FIELD_WORKER, worker);
	snowflake_check_fits(layout, FIELD_SEQUENCE, sequence);
	snowflake_check_fits(layout, FIELD_DATACENTER, datacenter);

	PG_RETURN_INT64(layout_pack(layout, ticks, datacenter, worker, sequence));
}

/*
 * The first number of the tick that is nearest to this time.  Partition bounds
 * are made of these, so they count from the epoch, and not from the first ID.
 */
static int64
first_id(const Layout *layout, TimestampTz time)
{
	int64 last_tick = layout_max(layout, FIELD_TIME);
	int64 ticks = TIMESTAMP_IS_NOEND(time) ? last_tick
										   : ticks_until(layout, time);

	if (snowflake_bound_hook != NULL)
		snowflake_bound_hook();
	return layout_pack(layout, Min(Max(ticks, 0), last_tick), 0, 0, 0);
}

SQL_FUNCTION(idgen_snowflake_min);
Datum
idgen_snowflake_min(PG_FUNCTION_ARGS)
{
	PG_RETURN_INT64(first_id(PG_GETARG_LAYOUT(1), PG_GETARG_TIMESTAMPTZ(0)));
}

SQL_FUNCTION(idgen_snowflake_max);
Datum
idgen_snowflake_max(PG_FUNCTION_ARGS)
{
	const Layout *layout = PG_GETARG_LAYOUT(1);
	int64 below_time = (INT64CONST(1) << layout_shift(layout, FIELD_TIME)) - 1;

	PG_RETURN_INT64(first_id(layout, PG_GETARG_TIMESTAMPTZ(0)) | below_time);
}
