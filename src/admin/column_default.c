/*
 * column_default.c
 *		Finding the call of a generator in a column's default.
 *
 * The stored node tree is read as it is.  Deparsing it would lock the table,
 * and folding it would run other people's functions with the caller's rights.
 */
#include "postgres.h"

#include "compat.h"

#include "catalog/dependency.h"
#include "catalog/pg_proc.h"
#include "commands/extension.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "util/fmgr_util.h"

typedef struct GeneratorName
{
	const char *name;
	bool snowflake; /* takes a layout, and perhaps a worker */
} GeneratorName;

static const GeneratorName generators[] = {
	{"snowflake_nextval", true}, {"snowflake_generate", true},
	{"flake_generate", false},	 {"sequencer_nextval", false},
	{"uuid_v1", false},			 {"uuid_v4", false},
	{"uuid_v6", false},			 {"uuid_v7", false},
};

typedef struct GeneratorCall
{
	const GeneratorName *generator;
	FuncExpr *call;
} GeneratorCall;

/* Returns NULL for any other function, be it named like one of ours. */
static const GeneratorName *
identify_generator(Oid function)
{
	const char *name = get_func_name(function);

	for (size_t i = 0; name != NULL && i < lengthof(generators); i++)
	{
		if (strcmp(name, generators[i].name) == 0 &&
			getExtensionOfObject(ProcedureRelationId, function) ==
				get_extension_oid("idgen", false))
			return &generators[i];
	}
	return NULL;
}

static bool
find_generator_call(Node *node, void *context)
{
	GeneratorCall *found = context;

	if (node == NULL)
		return false;
	if (IsA(node, FuncExpr))
	{
		found->call = (FuncExpr *) node;
		found->generator = identify_generator(found->call->funcid);
		if (found->generator != NULL)
			return true;
	}

	/* Older servers declare the callback in a way that C23 does not accept. */
	return expression_tree_walker(node, (void *) find_generator_call, context);
}

/* Unlike strip_implicit_coercions(), this strips explicit casts too. */
static Node *
strip_casts(Node *node)
{
	for (;;)
	{
		if (IsA(node, FuncExpr) &&
			(((FuncExpr *) node)->funcformat == COERCE_IMPLICIT_CAST ||
			 ((FuncExpr *) node)->funcformat == COERCE_EXPLICIT_CAST))
			node = linitial(((FuncExpr *) node)->args);
		else if (IsA(node, RelabelType))
			node = (Node *) ((RelabelType *) node)->arg;
		else if (IsA(node, CoerceViaIO))
			node = (Node *) ((CoerceViaIO *) node)->arg;
		else if (IsA(node, CoerceToDomain))
			node = (Node *) ((CoerceToDomain *) node)->arg;
		else
			return node;
	}
}

/* In positional order, with the ones that were left out filled in. */
static List *
all_arguments(const FuncExpr *call)
{
	HeapTuple tuple = SearchSysCache1(PROCOID, ObjectIdGetDatum(call->funcid));
	List *arguments;

	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for function %u", call->funcid);
	arguments = expand_function_arguments(call->args, false,
										  call->funcresulttype, tuple);
	ReleaseSysCache(tuple);
	return arguments;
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
	Node *expression = stringToNode(text_to_cstring(PG_GETARG_TEXT_PP(0)));
	GeneratorCall found;
	List *arguments;
	Datum values[5];
	bool nulls[lengthof(values)] = {0};

	if (!find_generator_call(expression, &found))
		PG_RETURN_NULL();
	arguments = found.generator->snowflake ? all_arguments(found.call) : NIL;

	values[0] = CStringGetTextDatum(found.generator->name);
	values[1] = constant_argument(arguments, 0, &nulls[1]);
	values[2] = constant_argument(arguments, 1, &nulls[2]);
	values[3] = BoolGetDatum(list_length(arguments) > 1);
	values[4] = BoolGetDatum(strip_casts(expression) == (Node *) found.call);
	return return_record(fcinfo, values, nulls, lengthof(values));
}
