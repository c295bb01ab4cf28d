/*
 * snowflake.h
 *		Checks shared by the functions that build Snowflake IDs.
 */
#ifndef IDGEN_SNOWFLAKE_H
#define IDGEN_SNOWFLAKE_H

#include "datatype/timestamp.h"

#include "format/snowflake/layout.h"

/* If set, snowflake_min() and snowflake_max() call this. */
extern void (*snowflake_bound_hook)(void);

/* "setting" names where the value came from, or is NULL for an argument. */
extern void snowflake_report_field_overflow(const Layout *layout,
											LayoutField field, int value,
											const char *setting);
extern void snowflake_report_time(const Layout *layout, TimestampTz time);
extern int64 snowflake_tick_of(const Layout *layout, TimestampTz time);

static inline bool
snowflake_fits(const Layout *layout, LayoutField field, int value)
{
	return (uint64) (int64) value >> layout->bits[field] == 0;
}

/* For a value that was passed as an argument. */
static inline void
snowflake_check_fits(const Layout *layout, LayoutField field, int value)
{
	if (unlikely(!snowflake_fits(layout, field, value)))
		snowflake_report_field_overflow(layout, field, value, NULL);
}

#endif /* IDGEN_SNOWFLAKE_H */
