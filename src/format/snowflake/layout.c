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

const char *const layout_field_names[NUM_FIELDS] = {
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
#define TIME(bits) {FIELD_TIME, bits}
#define DATACENTER(bits) {FIELD_DATACENTER, bits}
#define WORKER(bits) {FIELD_WORKER, bits}
#define SEQUENCE(bits) {FIELD_SEQUENCE, bits}

const LayoutPreset layout_presets[] = {
	{"default",   {{TIME(41), WORKER(10), SEQUENCE(12)}, TICK_1MS, DEFAULT_EPOCH_MS}},
	{"js53",      {{TIME(32), SEQUENCE(16), WORKER(5)}, TICK_1S, JS53_EPOCH_MS}},
	{"twitter",   {{TIME(41), DATACENTER(5), WORKER(5), SEQUENCE(12)}, TICK_1MS, 1288834974657}},
	{"discord",   {{TIME(41), DATACENTER(5), WORKER(5), SEQUENCE(12)}, TICK_1MS, 1420070400000}},
	{"instagram", {{TIME(40), WORKER(13), SEQUENCE(10)}, TICK_1MS, 1314220021721}},
	{"hazelcast", {{TIME(41), SEQUENCE(6), WORKER(16)}, TICK_1MS, 1514764800000}},
	{"sonyflake", {{TIME(39), SEQUENCE(8), WORKER(16)}, TICK_10MS, 1409529600000}},
	{"pgedge",    {{TIME(41), WORKER(10), SEQUENCE(12)}, TICK_1MS, 1672531200000}},
	{"tsid",      {{TIME(41), WORKER(10), SEQUENCE(12)}, TICK_1MS, 1577836800000}},
	{"mastodon",  {{TIME(47), SEQUENCE(16)}, TICK_1MS, 0}},
	{0},
};
/* clang-format on */

static int
max_bits(LayoutField field)
{
	if (field == FIELD_TIME)
		return LAYOUT_MAX_BITS - 1;
	return field == FIELD_SEQUENCE ? MAX_SEQUENCE_BITS : MAX_NODE_BITS;
}

/*
 * The only way to make a Layout.  Returns NULL, or a sentence that says which
 * rule the spec breaks.
 */
const char *
layout_from_spec(const LayoutSpec *spec, Layout *layout)
{
	int total_bits = 0;

	*layout = (Layout){.epoch_ms = spec->epoch_ms, .unit = spec->unit};

	for (int i = NUM_FIELDS - 1; i >= 0; i--)
	{
		LayoutField field = spec->fields[i].field;
		int bits = spec->fields[i].bits;

		if (bits == 0)
			continue;
		if (layout->bits[field] != 0)
			return psprintf("Field \"%s\" is given twice.",
							layout_field_names[field]);
		if (bits > max_bits(field))
			return psprintf("Field \"%s\" has %d bits, and can have at most %d.",
							layout_field_names[field], bits, max_bits(field));
		layout->bits[field] = bits;
		if (field != FIELD_TIME)
			layout->shift[field] = total_bits;
		total_bits += bits;
	}

	if (spec->fields[0].field != FIELD_TIME || spec->fields[0].bits == 0)
		return "The first field must be \"time\".";
	if (layout->bits[FIELD_SEQUENCE] == 0)
		return "Field \"sequence\" is missing.";
	if (total_bits > LAYOUT_MAX_BITS)
		return psprintf("The fields have %d bits in all, and a positive bigint has %d.",
						total_bits, LAYOUT_MAX_BITS);
	if (spec->epoch_ms < MIN_EPOCH_MS || spec->epoch_ms > MAX_EPOCH_MS)
		return "The epoch must lie in the years 1 to 9999.";
	if (spec->epoch_ms % tick_ms(spec->unit) != 0)
		return psprintf("The epoch is not on a whole tick of %d ms.",
						(int) tick_ms(spec->unit));
	return NULL;
}

LayoutSpec
layout_to_spec(const Layout *layout)
{
	LayoutSpec spec = {.unit = layout->unit, .epoch_ms = layout->epoch_ms};

	for (int field = 0; field < NUM_FIELDS; field++)
	{
		int position = 0;

		if (layout->bits[field] == 0)
			continue;
		for (int other = 0; other < NUM_FIELDS; other++)
			position += layout_shift(layout, other) > layout_shift(layout, field);
		spec.fields[position].field = field;
		spec.fields[position].bits = layout->bits[field];
	}
	return spec;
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

static void
append_epoch(StringInfo text, int64 epoch_ms)
{
	struct pg_tm tm;
	fsec_t fsec;
	char iso[MAXDATELEN + 1];

	if (timestamp2tm(unix_ms_to_timestamp(epoch_ms), NULL, &tm, &fsec, NULL,
					 NULL) != 0)
		elog(ERROR, "layout has an epoch out of range");
	EncodeDateTime(&tm, fsec, false, 0, NULL, USE_XSD_DATES, iso);
	appendStringInfo(text, "epoch=%sZ", iso);
}

/* The canonical field list, even of a preset. */
char *
layout_fields_text(const Layout *layout)
{
	LayoutSpec spec = layout_to_spec(layout);
	StringInfoData text;

	initStringInfo(&text);
	for (int i = 0; i < NUM_FIELDS && spec.fields[i].bits != 0; i++)
		appendStringInfo(&text, "%s=%d,",
						 layout_field_names[spec.fields[i].field],
						 spec.fields[i].bits);
	if (spec.unit == TICK_1S)
		appendStringInfoString(&text, "tick=1s,");
	else
		appendStringInfo(&text, "tick=%dms,", (int) tick_ms(spec.unit));
	append_epoch(&text, spec.epoch_ms);
	return text.data;
}

/* A preset's name, else the canonical field list. */
const char *
layout_text(const Layout *layout)
{
	for (const LayoutPreset *preset = layout_presets; preset->name; preset++)
	{
		Layout candidate;

		layout_from_spec(&preset->spec, &candidate);
		if (layout_equal(&candidate, layout))
			return preset->name;
	}
	return layout_fields_text(layout);
}
