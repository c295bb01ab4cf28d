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
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "util/fmgr_util.h"

typedef struct Generator
{
	const char *name;
	const char *kind; /* of the IDs that it makes */
} Generator;

/* The only list of them: SQL asks idgen_generator_kind(). */
static const Generator generators[] = {
	{.name = "snowflake_nextval", .kind = "snowflake"},
	{.name = "snowflake_generate", .kind = "snowflake"},
	{.name = "flake_generate", .kind = "flake"},
	{.name = "sequencer_nextval", .kind = "sequencer"},
	{.name = "uuid_v1", .kind = "uuid"},
	{.name = "uuid_v4", .kind = "uuid"},
	{.name = "uuid_v6", .kind = "uuid"},
	{.name = "uuid_v7", .kind = "uuid_v7"},
};

typedef struct GeneratorCall
{
	const Generator *generator;
	FuncExpr *call;
} GeneratorCall;

static const Generator *
generator_named(const char *name)
{
	for (size_t i = 0; i < lengthof(generators); i++)
	{
		if (strcmp(name, generators[i].name) == 0)
			return &generators[i];
	}
	return NULL;
}

/* Returns NULL for any other function, even one that is named like ours. */
static const Generator *
identify_generator(Oid function)
{
	const char *name = get_func_name(function);
	const Generator *generator = name != NULL ? generator_named(name) : NULL;

	if (generator == NULL || getExtensionOfObject(ProcedureRelationId, function) !=
								 get_extension_oid("idgen", false))
		return NULL;
	return generator;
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
	List *arguments = NIL;
	Datum values[5];
	bool nulls[lengthof(values)] = {0};

	if (!find_generator_call(expression, &found))
		PG_RETURN_NULL();

	/* Only Snowflake generators take a layout, and perhaps a worker. */
	if (strcmp(found.generator->kind, "snowflake") == 0)
		arguments = all_arguments(found.call);

	values[0] = CStringGetTextDatum(found.generator->name);
	values[1] = constant_argument(arguments, 0, &nulls[1]);
	values[2] = constant_argument(arguments, 1, &nulls[2]);
	values[3] = BoolGetDatum(list_length(arguments) > 1);
	values[4] = BoolGetDatum(strip_casts(expression) == (Node *) found.call);
	return return_record(fcinfo, values, nulls, lengthof(values));
}

SQL_FUNCTION(idgen_read_sequencer);
Datum
idgen_read_sequencer(PG_FUNCTION_ARGS)
{
	Node *expression = stringToNode(text_to_cstring(PG_GETARG_TEXT_PP(0)));
	GeneratorCall found;

	if (!find_generator_call(expression, &found) ||
		strcmp(found.generator->kind, "sequencer") != 0)
		PG_RETURN_NULL();
	return constant_argument(all_arguments(found.call), 0, &fcinfo->isnull);
}

SQL_FUNCTION(idgen_read_sequence);
Datum
idgen_read_sequence(PG_FUNCTION_ARGS)
{
	Node *call = strip_casts(stringToNode(text_to_cstring(PG_GETARG_TEXT_PP(0))));

	if (!IsA(call, FuncExpr) || ((FuncExpr *) call)->funcid != F_NEXTVAL)
		PG_RETURN_NULL();
	return constant_argument(((FuncExpr *) call)->args, 0, &fcinfo->isnull);
}

SQL_FUNCTION(idgen_generator_kind);
Datum
idgen_generator_kind(PG_FUNCTION_ARGS)
{
	const Generator *generator = generator_named(
		text_to_cstring(PG_GETARG_TEXT_PP(0)));

	if (generator == NULL)
		PG_RETURN_NULL();
	PG_RETURN_TEXT_P(cstring_to_text(generator->kind));
}
