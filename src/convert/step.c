/*
 * step.c
 *		The procedure that runs a step of an online conversion.
 *
 * It calls idgen_widen_advance() and commits, until that function says that
 * the step has finished.  It is in C because a procedure that commits cannot
 * have a SET clause, so one in PL/pgSQL would run with the caller's
 * search_path.
 */
#include "postgres.h"

#include "compat.h"

#include "catalog/pg_type.h"
#include "executor/spi.h"
#include "nodes/parsenodes.h"
#include "utils/builtins.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

/* The function takes the procedure's arguments, and then its own last result. */
#define PROGRESS_ARGUMENT 4
#define NUM_ARGUMENTS (PROGRESS_ARGUMENT + 1)

typedef struct Step
{
	const char *query;
	Oid types[NUM_ARGUMENTS];
	Datum values[NUM_ARGUMENTS];
	char nulls[NUM_ARGUMENTS];
} Step;

static void
require_autocommit(FunctionCallInfo fcinfo)
{
	const Node *context = fcinfo->context;

	if (context == NULL || !IsA(context, CallContext) ||
		((const CallContext *) context)->atomic)
		ereport(ERROR,
				errcode(ERRCODE_ACTIVE_SQL_TRANSACTION),
				errmsg("a step of an online conversion cannot run inside a transaction block"),
				errhint("Send each statement by itself, in autocommit mode."));
}

static void
describe_step(FunctionCallInfo fcinfo, Step *step)
{
	Oid schema = get_func_namespace(fcinfo->flinfo->fn_oid);
	Oid *types;
	int count;

	get_func_signature(fcinfo->flinfo->fn_oid, &types, &count);
	if (count != PROGRESS_ARGUMENT)
		elog(ERROR, "idgen_widen_step has %d arguments", count);
	for (int i = 0; i < count; i++)
	{
		step->types[i] = types[i];
		step->values[i] = PG_GETARG_DATUM(i);
		step->nulls[i] = PG_ARGISNULL(i) ? 'n' : ' ';
	}

	step->types[PROGRESS_ARGUMENT] =
		GetSysCacheOid2(TYPENAMENSP, Anum_pg_type_oid,
						CStringGetDatum("idgen_widen_progress"),
						ObjectIdGetDatum(schema));
	step->values[PROGRESS_ARGUMENT] = (Datum) 0;
	step->nulls[PROGRESS_ARGUMENT] = 'n';
	step->query =
		psprintf("SELECT progress, finished FROM %s.idgen_widen_advance($1, $2, $3, $4, $5) AS progress",
				 quote_identifier(get_namespace_name(schema)));
}

/* Does one transaction's work, and returns whether the step has finished. */
static bool
advance(Step *step)
{
	Datum progress;
	bool finished;
	bool isnull;

	if (SPI_execute_with_args(step->query, NUM_ARGUMENTS, step->types,
							  step->values, step->nulls, false, 1) != SPI_OK_SELECT)
		elog(ERROR, "could not run %s", step->query);

	finished = DatumGetBool(SPI_getbinval(SPI_tuptable->vals[0],
										  SPI_tuptable->tupdesc, 2, &isnull)) &&
			   !isnull;
	progress = SPI_getbinval(SPI_tuptable->vals[0], SPI_tuptable->tupdesc, 1,
							 &isnull);

	if (step->nulls[PROGRESS_ARGUMENT] != 'n')
		pfree(DatumGetPointer(step->values[PROGRESS_ARGUMENT]));
	step->nulls[PROGRESS_ARGUMENT] = isnull ? 'n' : ' ';
	if (!isnull)
		step->values[PROGRESS_ARGUMENT] = datumCopy(progress, false, -1);
	SPI_freetuptable(SPI_tuptable);
	return finished;
}

SQL_FUNCTION(idgen_widen_step);
Datum
idgen_widen_step(PG_FUNCTION_ARGS)
{
	Step step;

	require_autocommit(fcinfo);
	SPI_connect_ext(SPI_OPT_NONATOMIC);
	describe_step(fcinfo, &step);

	/* Each look at the catalogs needs a snapshot of its own. */
	SPI_commit();
	SPI_start_transaction();
	SPI_execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED", false, 0);

	while (!advance(&step))
		SPI_commit_and_chain();

	SPI_finish();
	PG_RETURN_VOID();
}
