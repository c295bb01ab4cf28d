/*
 * layout_type.c
 *		The SQL type snowflake_layout.
 *
 * The binary format is the epoch in Unix milliseconds (8 bytes), the TickUnit
 * (1 byte), and four pairs of bytes, LayoutField and width, from high to low.
 * Pairs that are left over are zero.
 */
#include "postgres.h"

#include "compat.h"

#include "catalog/objectaddress.h"
#include "common/hashfn.h"
#include "libpq/pqformat.h"
#include "utils/builtins.h"

#include "format/snowflake/layout.h"
#include "util/fmgr_util.h"
#include "util/unix_time.h"

/* A JavaScript number holds every integer of this many bits. */
#define JS_SAFE_BITS 53

SQL_FUNCTION(idgen_layout_in);
Datum
idgen_layout_in(PG_FUNCTION_ARGS)
{
	Layout *layout = palloc(sizeof(Layout));

	if (!layout_parse(PG_GETARG_CSTRING(0), layout, fcinfo->context))
		PG_RETURN_NULL();
	PG_RETURN_POINTER(layout);
}

SQL_FUNCTION(idgen_layout_out);
Datum
idgen_layout_out(PG_FUNCTION_ARGS)
{
	PG_RETURN_CSTRING(pstrdup(layout_text(PG_GETARG_LAYOUT(0))));
}

/* Returns NULL, or a sentence that says what is wrong. */
static const char *
read_binary(StringInfo message, Layout *layout)
{
	const char *problem = NULL;

	layout->epoch_ms = pq_getmsgint64(message);
	layout->unit = pq_getmsgbyte(message);
	for (int i = 0; i < NUM_FIELDS && problem == NULL; i++)
	{
		int field = pq_getmsgbyte(message);
		int bits = pq_getmsgbyte(message);

		if (layout->unit >= NUM_TICK_UNITS || field >= NUM_FIELDS)
			return "It has an unknown tick or field.";
		if (bits != 0)
			problem = layout_add_field(layout, field, bits);
	}
	return problem ? problem : layout_validate(layout);
}

SQL_FUNCTION(idgen_layout_recv);
Datum
idgen_layout_recv(PG_FUNCTION_ARGS)
{
	Layout *layout = palloc0(sizeof(Layout));
	const char *problem = read_binary((StringInfo) PG_GETARG_POINTER(0), layout);

	if (problem != NULL)
		ereport(ERROR,
				errcode(ERRCODE_INVALID_BINARY_REPRESENTATION),
				errmsg("invalid binary snowflake layout"),
				errdetail_internal("%s", problem),
				errhint("Send the layout as text."));
	PG_RETURN_POINTER(layout);
}

SQL_FUNCTION(idgen_layout_send);
Datum
idgen_layout_send(PG_FUNCTION_ARGS)
{
	const Layout *layout = PG_GETARG_LAYOUT(0);
	LayoutField fields[NUM_FIELDS] = {0};
	int nfields = layout_order(layout, fields);
	StringInfoData message;

	pq_begintypsend(&message);
	pq_sendint64(&message, layout->epoch_ms);
	pq_sendbyte(&message, layout->unit);
	for (int i = 0; i < NUM_FIELDS; i++)
	{
		pq_sendbyte(&message, fields[i]);
		pq_sendbyte(&message, i < nfields ? layout->bits[fields[i]] : 0);
	}
	PG_RETURN_BYTEA_P(pq_endtypsend(&message));
}

/* By epoch, then in an order that is fixed but means nothing. */
static int
compare_arguments(FunctionCallInfo fcinfo)
{
	const Layout *a = PG_GETARG_LAYOUT(0);
	const Layout *b = PG_GETARG_LAYOUT(1);

	if (a->epoch_ms != b->epoch_ms)
		return a->epoch_ms < b->epoch_ms ? -1 : 1;
	return memcmp(&a->unit, &b->unit, sizeof(Layout) - offsetof(Layout, unit));
}

#define COMPARISON(name, test)                                                 \
	SQL_FUNCTION(name);                                                        \
	Datum name(PG_FUNCTION_ARGS)                                               \
	{                                                                          \
		int order = compare_arguments(fcinfo);                                 \
                                                                               \
		PG_RETURN_BOOL(test);                                                  \
	}

COMPARISON(idgen_layout_lt, order < 0)
COMPARISON(idgen_layout_le, order <= 0)
COMPARISON(idgen_layout_eq, order == 0)
COMPARISON(idgen_layout_ne, order != 0)
COMPARISON(idgen_layout_ge, order >= 0)
COMPARISON(idgen_layout_gt, order > 0)

SQL_FUNCTION(idgen_layout_cmp);
Datum
idgen_layout_cmp(PG_FUNCTION_ARGS)
{
	PG_RETURN_INT32(compare_arguments(fcinfo));
}

SQL_FUNCTION(idgen_layout_hash);
Datum
idgen_layout_hash(PG_FUNCTION_ARGS)
{
	return hash_any((const unsigned char *) PG_GETARG_LAYOUT(0), sizeof(Layout));
}

SQL_FUNCTION(idgen_layout_presets);
Datum
idgen_layout_presets(PG_FUNCTION_ARGS)
{
	List *names = NIL;

	for (const LayoutPreset *preset = layout_presets; preset->name; preset++)
		names = lappend(names, (void *) preset->name);
	PG_RETURN_POINTER(strlist_to_textarray(names));
}

SQL_FUNCTION(idgen_snowflake_describe);
Datum
idgen_snowflake_describe(PG_FUNCTION_ARGS)
{
	const Layout *layout = PG_GETARG_LAYOUT(0);
	int64 per_tick = layout_max(layout, FIELD_SEQUENCE) + 1;
	Datum values[] = {
		CStringGetTextDatum(layout_fields_text(layout)),
		TimestampTzGetDatum(unix_ms_to_timestamp(layout_starts_ms(layout))),
		TimestampTzGetDatum(unix_ms_to_timestamp(layout_ends_ms(layout))),
		Int64GetDatum(layout_max(layout, FIELD_WORKER) + 1),
		Int64GetDatum(per_tick * 1000 / tick_ms(layout->unit)),
		BoolGetDatum(layout_total_bits(layout) <= JS_SAFE_BITS),
	};
	bool nulls[lengthof(values)] = {0};

	return return_record(fcinfo, values, nulls, lengthof(values));
}
