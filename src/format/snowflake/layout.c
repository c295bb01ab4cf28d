/*
 * layout.c
 *		Snowflake layouts: the presets, the rules, and the canonical text.
 */
#include "postgres.h"

#include "common/int.h"
#include "lib/stringinfo.h"
#include "miscadmin.h"
#include "utils/datetime.h"

#include "format/snowflake/layout.h"
#include "util/unix_time.h"

/* Workers and datacenters are SQL integers. */
#define MAX_NODE_BITS 31

/* The years 1 to 9999, which ISO 8601 writes without further agreement. */
#define MIN_EPOCH_MS INT64CONST(-62135596800000)
#define MAX_EPOCH_MS INT64CONST(253402300799999)

#define TIME_COMES_FIRST "The first field must be \"time\"."

const char *const layout_field_names[NUM_FIELDS + 1] = {
	[FIELD_DATACENTER] = "datacenter",
	[FIELD_WORKER] = "worker",
	[FIELD_SEQUENCE] = "sequence",
	[FIELD_TIME] = "time",
};

/*
 * Dumps name these, so a preset never changes.  Where the original's time field
 * takes in the sign bit, ours is one bit shorter; positive IDs are the same.
 */
/* clang-format off */
const LayoutPreset layout_presets[] = {
	/* The bits and shifts are of datacenter, worker, sequence and time. */
	{"default",   {1727712000000, TICK_1MS,  {0, 10, 12, 41}, { 0, 12,  0}}},
	{"js53",      { 946684800000, TICK_1S,   {0,  5, 16, 32}, { 0,  0,  5}}},
	{"twitter",   {1288834974657, TICK_1MS,  {5,  5, 12, 41}, {17, 12,  0}}},
	{"discord",   {1420070400000, TICK_1MS,  {5,  5, 12, 41}, {17, 12,  0}}},
	{"instagram", {1314220021721, TICK_1MS,  {0, 13, 10, 40}, { 0, 10,  0}}},
	{"hazelcast", {1514764800000, TICK_1MS,  {0, 16,  6, 41}, { 0,  0, 16}}},
	{"sonyflake", {1409529600000, TICK_10MS, {0, 16,  8, 39}, { 0,  0, 16}}},
	{"pgedge",    {1672531200000, TICK_1MS,  {0, 10, 12, 41}, { 0, 12,  0}}},
	{"tsid",      {1577836800000, TICK_1MS,  {0, 10, 12, 41}, { 0, 12,  0}}},
	{"mastodon",  {            0, TICK_1MS,  {0,  0, 16, 47}, { 0,  0,  0}}},
	{0},
};
/* clang-format on */

/*
 * Input builds a layout by adding its fields from high to low, and then
 * validates it.  Both steps return NULL, or a sentence that says what is wrong.
 */
const char *
layout_add_field(Layout *layout, LayoutField field, int bits)
{
	static const int max_bits[NUM_FIELDS] = {
		[FIELD_DATACENTER] = MAX_NODE_BITS,
		[FIELD_WORKER] = MAX_NODE_BITS,
		[FIELD_SEQUENCE] = MAX_SEQUENCE_BITS,
		[FIELD_TIME] = LAYOUT_MAX_BITS - 1,
	};

	if (layout->bits[field] != 0)
		return psprintf("Field \"%s\" is given twice.", layout_field_names[field]);
	if (bits > max_bits[field])
		return psprintf("Field \"%s\" has %d bits, and can have at most %d.",
						layout_field_names[field], bits, max_bits[field]);
	if (field != FIELD_TIME && layout->bits[FIELD_TIME] == 0)
		return TIME_COMES_FIRST;

	for (int above = 0; above < FIELD_TIME; above++)
		if (layout->bits[above] != 0)
			layout->shift[above] += bits;
	layout->bits[field] = bits;
	return NULL;
}

const char *
layout_validate(const Layout *layout)
{
	if (layout->bits[FIELD_TIME] == 0)
		return TIME_COMES_FIRST;
	if (layout->bits[FIELD_SEQUENCE] == 0)
		return "Field \"sequence\" is missing.";
	if (layout_total_bits(layout) > LAYOUT_MAX_BITS)
		return psprintf("The fields have %d bits in all, and a positive bigint has %d.",
						layout_total_bits(layout), LAYOUT_MAX_BITS);
	if (layout->epoch_ms < MIN_EPOCH_MS || layout->epoch_ms > MAX_EPOCH_MS)
		return "The epoch must lie in the years 1 to 9999.";
	if (layout->epoch_ms % tick_ms(layout->unit) != 0)
		return psprintf("The epoch is not on a whole tick of %d ms.",
						(int) tick_ms(layout->unit));
	return NULL;
}

/* Lists a layout's fields from high to low, and returns how many it has. */
int
layout_order(const Layout *layout, LayoutField fields[NUM_FIELDS])
{
	int count = 0;

	for (int shift = layout_shift(layout, FIELD_TIME); shift >= 0; shift--)
		for (int field = 0; field < NUM_FIELDS; field++)
			if (layout->bits[field] != 0 && layout_shift(layout, field) == shift)
				fields[count++] = field;
	return count;
}

/* The first time that the layout holds. */
int64
layout_starts_ms(const Layout *layout)
{
	return layout->epoch_ms + layout_first_tick(layout) * tick_ms(layout->unit);
}

/* The first time that the layout cannot hold, or END_UNIX_MS if earlier. */
int64
layout_ends_ms(const Layout *layout)
{
	int64 ends_ms;

	if (pg_mul_s64_overflow(layout_max(layout, FIELD_TIME) + 1,
							tick_ms(layout->unit), &ends_ms) ||
		pg_add_s64_overflow(ends_ms, layout->epoch_ms, &ends_ms))
		return END_UNIX_MS;
	return Min(ends_ms, END_UNIX_MS);
}

/* The canonical field list, even of a preset. */
char *
layout_fields_text(const Layout *layout)
{
	LayoutField fields[NUM_FIELDS];
	int nfields = layout_order(layout, fields);
	StringInfoData text;
	struct pg_tm tm;
	fsec_t fsec;
	char epoch[MAXDATELEN + 1];

	if (timestamp2tm(unix_ms_to_timestamp(layout->epoch_ms), NULL, &tm, &fsec,
					 NULL, NULL) != 0)
		elog(ERROR, "layout has an epoch out of range");
	EncodeDateTime(&tm, fsec, false, 0, NULL, USE_XSD_DATES, epoch);

	initStringInfo(&text);
	for (int i = 0; i < nfields; i++)
		appendStringInfo(&text, "%s=%d,", layout_field_names[fields[i]],
						 layout->bits[fields[i]]);
	if (layout->unit == TICK_1S)
		appendStringInfoString(&text, "tick=1s,");
	else
		appendStringInfo(&text, "tick=%dms,", (int) tick_ms(layout->unit));
	appendStringInfo(&text, "epoch=%sZ", epoch);
	return text.data;
}

/* A preset's name, else the canonical field list. */
const char *
layout_text(const Layout *layout)
{
	for (const LayoutPreset *preset = layout_presets; preset->name; preset++)
		if (layout_equal(&preset->layout, layout))
			return preset->name;
	return layout_fields_text(layout);
}
