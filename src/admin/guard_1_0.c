/*
 * guard_1_0.c
 *		Protecting a database that has not been updated from version 1.0.
 *
 * Version 1.0's SQL has two ways for a role to run its code as a superuser. The
 * update closes both.  Until then, two hooks refuse the statements concerned.
 */
#include "postgres.h"

#include "compat.h"

#include "catalog/dependency.h"
#include "catalog/pg_class.h"
#include "commands/extension.h"
#include "commands/trigger.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "parser/analyze.h"
#include "utils/lsyscache.h"
#include "utils/regproc.h"
#include "utils/rel.h"

#include "admin/diagnose.h"
#include "admin/guard_1_0.h"
#include "util/extension_lookup.h"

static post_parse_analyze_hook_type next_analyze_hook;
static ExecutorRun_hook_type next_run_hook;

static bool
is_idgen_table(Oid table)
{
	Oid extension = getExtensionOfObject(RelationRelationId, table);

	return OidIsValid(extension) && extension == get_extension_oid("idgen", true);
}

/*
 * idgen_check() calls idgen_largest_value(), which is polymorphic.  Whoever can
 * create in its schema can add a function of that name that fits better.
 */
static bool
refuse_look_alike(Node *node, void *context)
{
	if (node == NULL)
		return false;
	if (IsA(node, Query))
		return query_tree_walker((Query *) node, (void *) refuse_look_alike,
								 context, 0);
	if (IsA(node, FuncExpr))
	{
		Oid function = ((FuncExpr *) node)->funcid;
		const char *name = get_func_name(function);

		if (name != NULL && strcmp(name, "idgen_largest_value") == 0 &&
			!is_idgen_c_function(function))
			ereport(ERROR,
					errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
					errmsg("function %s would run in place of idgen's own", format_procedure(function)),
					errdetail("It would have the rights of whoever calls idgen_check()."),
					errhint("Drop that function, and run ALTER EXTENSION idgen UPDATE."));
	}
	return expression_tree_walker(node, (void *) refuse_look_alike, context);
}

/* This must precede planning, which already runs immutable functions. */
static void
check_calls(ParseState *state, Query *query, JumbleState *jumble)
{
	if (state->p_sourcetext != NULL &&
		strstr(state->p_sourcetext, ".idgen_largest_value(") != NULL)
		(void) refuse_look_alike((Node *) query, NULL);
	if (next_analyze_hook != NULL)
		next_analyze_hook(state, query, jumble);
}

/* Only 1.0's idgen_check() calls this, and does so before the call at risk. */
SQL_FUNCTION(idgen_rejected_setting);
Datum
idgen_rejected_setting(PG_FUNCTION_ARGS)
{
	static bool hooked = false;

	if (!hooked)
	{
		next_analyze_hook = post_parse_analyze_hook;
		post_parse_analyze_hook = check_calls;
		hooked = true;
	}
	return idgen_settings_problem(fcinfo);
}

/*
 * The coordinator's functions write to its tables as a superuser.  A role that
 * was granted TRIGGER or REFERENCES on one can add a trigger, which would run
 * as that superuser too.  Only the table's owner can enable a trigger ALWAYS.
 */
static void
refuse_triggers(Relation table)
{
	for (int i = 0; table->trigdesc != NULL && i < table->trigdesc->numtriggers;
		 i++)
	{
		const Trigger *trigger = &table->trigdesc->triggers[i];

		if (trigger->tgenabled != TRIGGER_FIRES_ON_ORIGIN)
			continue;
		if (is_idgen_table(RelationGetRelid(table)))
			ereport(ERROR,
					errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
					errmsg("trigger \"%s\" on idgen's table \"%s\" would run as a superuser",
						   trigger->tgname, RelationGetRelationName(table)),
					errhint("Run ALTER EXTENSION idgen UPDATE, or drop the trigger. A superuser who trusts it can enable it ALWAYS."));
		return;
	}
}

static void
check_targets(EXECUTOR_RUN_PARAMETERS)
{
	ListCell *cell;

	if (InLocalUserIdChange() &&
		SessionReplicationRole != SESSION_REPLICATION_ROLE_REPLICA)
		foreach (cell, query->estate->es_opened_result_relations)
			refuse_triggers(((ResultRelInfo *) lfirst(cell))->ri_RelationDesc);

	(next_run_hook ? next_run_hook : standard_ExecutorRun)(EXECUTOR_RUN_ARGUMENTS);
}

/*
 * Each of the coordinator's functions loads the library before it writes, but
 * perhaps only while the executor starts.  That is why this hook is on the run.
 */
void
guard_1_0_install(void)
{
	next_run_hook = ExecutorRun_hook;
	ExecutorRun_hook = check_targets;
}
