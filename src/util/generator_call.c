/*
 * generator_call.c
 *		Finding the call of a generator in an expression, such as a default.
 *
 * The node tree is read as it is.  Folding it would run other people's
 * functions with the caller's rights.
 */
#include "postgres.h"

#include "access/transam.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "util/extension_lookup.h"
#include "util/generator_call.h"

/* The only list of them: SQL asks idgen_generator_kind(). */
static const GeneratorName generators[] = {
	{.name = "snowflake_nextval", .kind = "snowflake"},
	{.name = "snowflake_generate", .kind = "snowflake"},
	{.name = "snowflake_serial", .kind = "snowflake"},
	{.name = "flake_generate", .kind = "flake"},
	{.name = "sequencer_nextval", .kind = "sequencer"},
	{.name = "uuid_v1", .kind = "uuid"},
	{.name = "uuid_v4", .kind = "uuid"},
	{.name = "uuid_v6", .kind = "uuid"},
	{.name = "uuid_v7", .kind = "uuid_v7"},
	{.name = "idgen_typeid", .kind = "text"},
	{.name = "idgen_ksuid", .kind = "text"},
	{.name = "idgen_nanoid", .kind = "text"},
};

const GeneratorName *
lookup_generator(const char *name)
{
	for (size_t i = 0; i < lengthof(generators); i++)
	{
		if (strcmp(name, generators[i].name) == 0)
			return &generators[i];
	}
	return NULL;
}

static bool
generator_call_walker(Node *node, void *context)
{
	GeneratorCall *found = context;

	if (node == NULL)
		return false;
	if (IsA(node, FuncExpr))
	{
		found->call = (FuncExpr *) node;
		found->generator = lookup_generator(generator_name(found->call->funcid));
		if (found->generator != NULL)
			return true;
	}

	/* Older servers declare the callback in a way that C23 does not accept. */
	return expression_tree_walker(node, (void *) generator_call_walker, context);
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

/* Returns false if the expression calls no generator. */
bool
find_generator_call(Node *expression, GeneratorCall *found)
{
	if (!generator_call_walker(expression, found))
		return false;
	found->is_bare = strip_casts(expression) == (Node *) found->call;
	return true;
}

/*
 * Returns false for text that is no layout.  Such a default fails when it is
 * used, and must not also make every reader of the catalogs fail.
 *
 * Our input functions take no lock or other resource, so their errors can be
 * caught without a subtransaction.
 */
static bool
try_input(Oid function, Oid ioparam, char *text, Datum *value)
{
	MemoryContext context = CurrentMemoryContext;
	volatile bool valid = true;

	PG_TRY();
	{
		*value = OidInputFunctionCall(function, text, ioparam, -1);
	}
	PG_CATCH();
	{
		if (geterrcode() != ERRCODE_INVALID_TEXT_REPRESENTATION)
			PG_RE_THROW();
		MemoryContextSwitchTo(context);
		FlushErrorState();
		valid = false;
	}
	PG_END_TRY();
	return valid;
}

/*
 * Turns 'js53'::text::snowflake_layout into a constant, and returns anything
 * else as it is.  That is how a dump writes a layout where snowflake_layout is
 * the domain of idgen_portable.sql.
 */
static Node *
read_cast_text(Node *argument)
{
	Node *source;
	Oid type;
	Oid function;
	Oid ioparam;
	Datum value;

	/* Our functions take no other type that is not built in. */
	if (!IsA(argument, CoerceViaIO) || exprType(argument) < FirstNormalObjectId)
		return argument;
	source = (Node *) ((CoerceViaIO *) argument)->arg;
	while (IsA(source, RelabelType))
		source = (Node *) ((RelabelType *) source)->arg;
	if (!IsA(source, Const) || ((Const *) source)->constisnull ||
		(exprType(source) != TEXTOID && exprType(source) != VARCHAROID))
		return argument;

	type = exprType(argument);
	getTypeInputInfo(type, &function, &ioparam);
	if (!try_input(function, ioparam,
				   TextDatumGetCString(((Const *) source)->constvalue), &value))
		return argument;
	return (Node *) makeConst(type, -1, InvalidOid, get_typlen(type), value,
							  false, get_typbyval(type));
}

/*
 * In positional order, with the ones that were left out filled in.  A layout
 * that is cast from constant text counts as a constant.
 */
List *
generator_arguments(const FuncExpr *call)
{
	HeapTuple tuple = SearchSysCache1(PROCOID, ObjectIdGetDatum(call->funcid));
	List *arguments;
	ListCell *cell;

	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for function %u", call->funcid);
	arguments = list_copy(expand_function_arguments(call->args, false,
													call->funcresulttype, tuple));
	ReleaseSysCache(tuple);

	foreach (cell, arguments)
		lfirst(cell) = read_cast_text(lfirst(cell));
	return arguments;
}
