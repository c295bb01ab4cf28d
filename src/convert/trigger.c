/*
 * trigger.c
 *		Keeps a bigint twin equal to its column during an online conversion.
 *
 * One function in C serves every table, so the conversion creates no function
 * in the user's schemas, and a write pays very little for it.
 */
#include "postgres.h"

#include "compat.h"

#include "access/htup_details.h"
#include "catalog/pg_type.h"
#include "commands/trigger.h"
#include "executor/spi.h"
#include "utils/rel.h"

/* The third argument names the conversion, and only SQL reads it. */
enum
{
	ARGUMENT_COLUMN,
	ARGUMENT_TWIN,
	NUM_ARGUMENTS = 3
};

static bool
is_called_properly(FunctionCallInfo fcinfo)
{
	const TriggerData *call = (TriggerData *) fcinfo->context;

	return CALLED_AS_TRIGGER(fcinfo) && TRIGGER_FIRED_BEFORE(call->tg_event) &&
		   TRIGGER_FIRED_FOR_ROW(call->tg_event) &&
		   !TRIGGER_FIRED_BY_DELETE(call->tg_event) &&
		   call->tg_trigger->tgnargs == NUM_ARGUMENTS;
}

/* InvalidOid unless the number is that of an ordinary column. */
static Oid
column_type(TupleDesc columns, int attnum)
{
	return attnum > 0 ? SPI_gettypeid(columns, attnum) : InvalidOid;
}

SQL_FUNCTION(idgen_convert_copy);
Datum
idgen_convert_copy(PG_FUNCTION_ARGS)
{
	const TriggerData *call = (TriggerData *) fcinfo->context;
	char **names;
	TupleDesc columns;
	HeapTuple row;
	int column;
	int twin;
	Oid type;
	Datum value;
	bool isnull;

	if (!is_called_properly(fcinfo))
		ereport(ERROR,
				errcode(ERRCODE_E_R_I_E_TRIGGER_PROTOCOL_VIOLATED),
				errmsg("idgen_convert_copy() is only for the triggers of snowflake_convert_online()"));

	/* A partition may have the same columns under other numbers. */
	names = call->tg_trigger->tgargs;
	columns = RelationGetDescr(call->tg_relation);
	column = SPI_fnumber(columns, names[ARGUMENT_COLUMN]);
	twin = SPI_fnumber(columns, names[ARGUMENT_TWIN]);
	type = column_type(columns, column);
	if ((type != INT2OID && type != INT4OID) ||
		column_type(columns, twin) != INT8OID)
		ereport(ERROR,
				errcode(ERRCODE_UNDEFINED_COLUMN),
				errmsg("table \"%s\" must have an integer column \"%s\" and a bigint column \"%s\" while it is converted",
					   RelationGetRelationName(call->tg_relation),
					   names[ARGUMENT_COLUMN], names[ARGUMENT_TWIN]),
				errhint("If you renamed one of them, give it its name back."));

	row = TRIGGER_FIRED_BY_UPDATE(call->tg_event) ? call->tg_newtuple
												  : call->tg_trigtuple;
	value = heap_getattr(row, column, columns, &isnull);
	value = Int64GetDatum(type == INT2OID ? DatumGetInt16(value)
										  : DatumGetInt32(value));
	return PointerGetDatum(
		heap_modify_tuple_by_cols(row, columns, 1, &twin, &value, &isnull));
}
