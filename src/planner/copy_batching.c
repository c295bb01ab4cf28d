/*
 * copy_batching.c
 *		Letting COPY insert in batches when a default calls a generator.
 *
 * A volatile default might read the table being loaded, so COPY then inserts
 * row by row, which is much slower and writes more WAL.  It makes an exception
 * for nextval() and identity columns.  Our generators deserve the same, but a
 * function cannot declare it.  So this planner support function turns
 *
 *		generator(arguments)
 * into
 *		COALESCE(idgen_call(generator's OID, arguments), <identity's next value>)
 *
 * idgen_call() is marked STABLE, and generators never return NULL.  The second
 * branch never runs, but it gives the whole the standing of nextval(): volatile
 * to everyone but COPY.
 *
 * The result is fit only to be executed as it stands.  It cannot be printed as
 * SQL or evaluated piece by piece, so nobody but COPY may get to see it.
 */
#include "postgres.h"

#include "compat.h"

#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/memnodes.h"
#include "nodes/supportnodes.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"

#include "planner/internal.h"
#include "util/extension_lookup.h"

/*
 * Is COPY preparing a column's default?
 *
 * PostgreSQL does not say who is asking.  A missing PlannerInfo rules out a
 * query, but not DDL or other extensions.  COPY sets itself up in a memory
 * context named "COPY", whether a client, a function or a subscription runs it,
 * and its triggers run in others.  Should that name change, COPY merely inserts
 * row by row, and the regression tests notice.
 *
 * COPY (query) TO plans its query in such a context too, and Citus simplifies
 * parts of a query without a PlannerInfo.  So we stay out of its way.
 */
static bool
copy_is_asking(const SupportRequestSimplify *request)
{
	return request->root == NULL &&
		   strcmp(CurrentMemoryContext->name, "COPY") == 0 &&
		   GetConfigOption("citus.version", true, false) == NULL;
}

/* For generators that are not STRICT, or have no arguments. */
SQL_FUNCTION(idgen_copy_support);
Datum
idgen_copy_support(PG_FUNCTION_ARGS)
{
	SupportRequestSimplify *request =
		(SupportRequestSimplify *) PG_GETARG_POINTER(0);
	Oid internal = INTERNALOID;
	FuncExpr *call;
	Oid idgen_call;
	NextValueExpr *never_run;
	CoalesceExpr *result;

	if (!IsA(request, SupportRequestSimplify) || !copy_is_asking(request))
		PG_RETURN_POINTER(NULL);

	/* Without the rights, leave the call for the executor to judge. */
	idgen_call = function_in_schema(get_func_namespace(fcinfo->flinfo->fn_oid),
									"idgen_call", 1, &internal);
	if (!may_execute(request->fcall->funcid) || !may_execute(idgen_call))
		PG_RETURN_POINTER(NULL);

	call = copyObjectImpl(request->fcall);
	call->args = lcons(makeConst(OIDOID, -1, InvalidOid, sizeof(Oid),
								 ObjectIdGetDatum(call->funcid), false, true),
					   call->args);
	call->funcid = idgen_call;

	never_run = makeNode(NextValueExpr);
	never_run->typeId = call->funcresulttype;

	result = makeNode(CoalesceExpr);
	result->coalescetype = call->funcresulttype;
	result->coalescecollid = call->funccollid;
	result->args = list_make2(call, never_run);
	result->location = -1;
	PG_RETURN_POINTER(result);
}

/* A generator is a function that a superuser has given the support function above. */
static void
check_generator(Oid function, int nargs)
{
	if (generator_name(function)[0] == '\0' ||
		get_func_nargs(function) != nargs || !may_execute(function))
		ereport(ERROR,
				errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				errmsg("idgen_call() calls only generators, on behalf of COPY"),
				errhint("Call the function itself."));
}

/*
 * Calls the generator whose OID is the first argument, with the other
 * arguments.
 *
 * It exists only to be STABLE where the generator is VOLATILE, which hides the
 * generator from COPY's test.  It is declared to take "internal" so that SQL
 * cannot call it, but does not rely on that.
 */
SQL_FUNCTION(idgen_call);
Datum
idgen_call(PG_FUNCTION_ARGS)
{
	FunctionCallInfo call = fcinfo->flinfo->fn_extra;
	short nargs = (short) (PG_NARGS() - 1);

	if (call == NULL)
	{
		MemoryContext context = fcinfo->flinfo->fn_mcxt;
		FmgrInfo *generator = MemoryContextAlloc(context, sizeof(FmgrInfo));

		check_generator(PG_ARGISNULL(0) ? InvalidOid : PG_GETARG_OID(0), nargs);
		fmgr_info_cxt(PG_GETARG_OID(0), generator, context);
		call = MemoryContextAlloc(context, SizeForFunctionCallInfo(nargs));
		InitFunctionCallInfoData(*call, generator, nargs, PG_GET_COLLATION(),
								 NULL, NULL);
		fcinfo->flinfo->fn_extra = call;
	}

	for (int i = 0; i < nargs; i++)
		call->args[i] = fcinfo->args[i + 1];
	return FunctionCallInvoke(call);
}
