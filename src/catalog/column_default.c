/*
 * column_default.c
 *		What a column's default calls, for the SQL that reads the catalogs.
 *
 * The stored node tree is read as it is.  Deparsing it would lock the table,
 * and folding it would run other people's functions with the caller's rights.
 */
#include "postgres.h"

#include "compat.h"

#include "nodes/nodeFuncs.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"

#include "util/fmgr_util.h"
#include "util/generator_call.h"
#include "util/input_text.h"

static Node *
read_expression(const text *stored)
{
	return stringToNode(text_to_cstring(stored));
}

/* NULL if the argument is missing or computed. */
static Datum
constant_argument(const List *arguments, int position, bool *isnull)
{
	Const *argument = position < list_length(arguments)
						  ? list_nth(arguments, position)
						  : NULL;

	*isnull = argument == NULL || !IsA(argument, Const) || argument->constisnull;
	return *isnull ? (Datum) 0 : argument->constvalue;
}

SQL_FUNCTION(idgen_read_default);
Datum
idgen_read_default(PG_FUNCTION_ARGS)
{
	Node *expression = read_expression(PG_GETARG_TEXT_PP(0));
	GeneratorCall found;
	List *arguments = NIL;
	Datum values[5];
	bool nulls[lengthof(values)] = {0};

	if (!find_generator_call(expression, &found))
		PG_RETURN_NULL();

	/* Only Snowflake generators take a layout, and perhaps a worker. */
	if (strcmp(found.generator->kind, "snowflake") == 0)
		arguments = generator_arguments(found.call);

	values[0] = CStringGetTextDatum(found.generator->name);
	values[1] = constant_argument(arguments, 0, &nulls[1]);
	values[2] = constant_argument(arguments, 1, &nulls[2]);
	values[3] = BoolGetDatum(list_length(arguments) > 1);
	values[4] = BoolGetDatum(found.is_bare);
	return return_record(fcinfo, values, nulls, lengthof(values));
}

SQL_FUNCTION(idgen_read_sequencer);
Datum
idgen_read_sequencer(PG_FUNCTION_ARGS)
{
	Node *expression = read_expression(PG_GETARG_TEXT_PP(0));
	GeneratorCall found;

	if (!find_generator_call(expression, &found) ||
		strcmp(found.generator->kind, "sequencer") != 0)
		PG_RETURN_NULL();
	return constant_argument(generator_arguments(found.call), 0, &fcinfo->isnull);
}

SQL_FUNCTION(idgen_read_sequence);
Datum
idgen_read_sequence(PG_FUNCTION_ARGS)
{
	Node *call = strip_implicit_coercions(read_expression(PG_GETARG_TEXT_PP(0)));

	if (IsA(call, FuncExpr) &&
		((FuncExpr *) call)->funcformat == COERCE_EXPLICIT_CAST)
		call = linitial(((FuncExpr *) call)->args);
	if (!IsA(call, FuncExpr) || ((FuncExpr *) call)->funcid != F_NEXTVAL)
		PG_RETURN_NULL();
	return constant_argument(((FuncExpr *) call)->args, 0, &fcinfo->isnull);
}

SQL_FUNCTION(idgen_generator_kind);
Datum
idgen_generator_kind(PG_FUNCTION_ARGS)
{
	const GeneratorName *generator = lookup_generator(PG_GETARG_INPUT(0).text);

	if (generator == NULL)
		PG_RETURN_NULL();
	PG_RETURN_TEXT_P(cstring_to_text(generator->kind));
}
