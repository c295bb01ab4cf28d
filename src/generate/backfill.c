/*
 * backfill.c
 *		snowflake_backfill(), which gives IDs to rows from the past.
 *
 * The window's order supplies the times, and the last ID is remembered for
 * each window partition.  Nothing here touches shared state.
 */
#include "postgres.h"

#include "compat.h"

#include "utils/timestamp.h"
#include "windowapi.h"

#include "format/snowflake/snowflake.h"

/* The previous row of a window partition.  It starts out as zeros. */
typedef struct Backfill
{
	bool started;
	TimestampTz time;
	int worker;
	Layout layout;
	int64 ticks;
	int64 sequence;
} Backfill;

static Datum
current_argument(WindowObject window, int position, const char *name)
{
	bool isnull;
	Datum value = WinGetFuncArgCurrent(window, position, &isnull);

	if (isnull)
		ereport(ERROR,
				errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
				errmsg("argument \"%s\" must not be null", name),
				errhint("Pass a value for \"%s\", with coalesce() if some rows have none.",
						name));
	return value;
}

static void
check_follows(const Backfill *last, TimestampTz time, int worker,
			  const Layout *layout)
{
	if (worker != last->worker || !layout_equal(layout, &last->layout))
		ereport(ERROR,
				errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("worker and layout of snowflake_backfill() must not change within a window partition"),
				errhint("Pass constants, or add the worker to the window's PARTITION BY."));

	if (time < last->time)
	{
		char *previous = pstrdup(timestamptz_to_str(last->time));

		ereport(ERROR,
				errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("time of snowflake_backfill() must not go backwards"),
				errdetail("%s came after %s.", timestamptz_to_str(time), previous),
				errhint("Order the window by the time, as in OVER (ORDER BY created_at)."));
	}
}

/* Moves to the first free ID in the given tick or after it. */
static void
advance(Backfill *last, const Layout *layout, int64 ticks)
{
	if (!last->started || ticks > last->ticks)
	{
		last->ticks = ticks;
		last->sequence = 0;
	}
	else if (last->sequence < layout_max(layout, FIELD_SEQUENCE))
		last->sequence++;
	else if (last->ticks < layout_max(layout, FIELD_TIME))
	{
		last->ticks++;
		last->sequence = 0;
	}
	else
		ereport(ERROR,
				errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
				errmsg("layout \"%s\" has no IDs left after its last tick",
					   layout_text(layout)),
				errhint("Use a layout with more time bits or more sequence bits."));
}

SQL_FUNCTION(idgen_snowflake_backfill);
Datum
idgen_snowflake_backfill(PG_FUNCTION_ARGS)
{
	WindowObject window = PG_WINDOW_OBJECT();
	Backfill *last = WinGetPartitionLocalMemory(window, sizeof(Backfill));
	TimestampTz time = DatumGetTimestampTz(
		current_argument(window, 0, "generated_at"));
	int worker = DatumGetInt32(current_argument(window, 1, "worker"));
	const Layout *layout = (const Layout *) DatumGetPointer(
		current_argument(window, 2, "layout"));

	snowflake_check_fits(layout, FIELD_WORKER, worker);
	if (last->started)
		check_follows(last, time, worker, layout);
	advance(last, layout, snowflake_tick_of(layout, time));

	last->started = true;
	last->time = time;
	last->worker = worker;
	last->layout = *layout;
	PG_RETURN_INT64(layout_pack(layout, last->ticks, 0, worker, last->sequence));
}
