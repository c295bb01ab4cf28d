/*
 * snowflake.h
 *		Checks shared by the functions that build Snowflake IDs.
 */
#ifndef IDGEN_SNOWFLAKE_H
#define IDGEN_SNOWFLAKE_H

#include "datatype/timestamp.h"

#include "format/snowflake/layout.h"

extern void snowflake_report_field_overflow(const Layout *layout,
											LayoutField field, int value,
											const char *setting);
extern void snowflake_report_time(const Layout *layout, TimestampTz time);

/* "setting" names where the value came from, or is NULL for an argument. */
static inline void
snowflake_check_fits(const Layout *layout, LayoutField field, int value,
					 const char *setting)
{
	if (unlikely((uint64) (int64) value >> layout->bits[field] != 0))
		snowflake_report_field_overflow(layout, field, value, setting);
}

#endif /* IDGEN_SNOWFLAKE_H */
