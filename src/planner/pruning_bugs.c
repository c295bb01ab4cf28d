/*
 * pruning_bugs.c
 *		Keeping a rewritten query away from PostgreSQL's bugs in range pruning.
 *
 * A comparison with the time prunes nothing, but the range of IDs that takes its
 * place does.  Older minor releases of every major then lose rows in three cases:
 *
 * 1. The key has several columns, and only the first of them are compared.
 * 2. The key has several columns, a bound has MINVALUE or MAXVALUE, and there is
 *	  a default partition.
 * 3. "key IS NOT NULL" meets an OR on the key, and there is a default partition.
 *	  The planner adds that test itself to find min() or max(), and it is part of
 *	  the constraint of each partition whose parent has the column in its key.
 *
 * In 15, the last was mended in 15.19 and the others in 15.20.  We leave such
 * comparisons as they are on every release, so that all plan alike.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/partition.h"
#include "catalog/pg_partitioned_table.h"
#include "nodes/nodeFuncs.h"
#include "utils/lsyscache.h"

#include "planner/expression.h"
#include "planner/rewrite.h"

typedef enum KeyTrait
{
	KEY_IS_COMPOSITE,
	KEY_HAS_DEFAULT,
} KeyTrait;

/* How many key columns come after this one, or -1. A NULL name is any expression. */
static int
columns_after(Form_pg_partitioned_table key, const char *name)
{
	int column = name ? get_attnum(key->partrelid, name) : 0;

	for (int i = 0; i < key->partnatts; i++)
	{
		if (key->partattrs.values[i] == column)
			return key->partnatts - 1 - i;
	}
	return -1;
}

/*
 * The most that columns_after() gives for a range key with this trait, of the
 * table or of one below it.  We ask the catalog, so as to lock no partition.
 */
static int
search_range_keys(Oid table, const char *name, KeyTrait trait)
{
	Relation catalog = table_open(PartitionedRelationId, AccessShareLock);
	SysScanDesc scan = systable_beginscan(catalog, InvalidOid, false, NULL, 0,
										  NULL);
	HeapTuple tuple;
	int most = -1;

	while (HeapTupleIsValid(tuple = systable_getnext(scan)))
	{
		Form_pg_partitioned_table key = (void *) GETSTRUCT(tuple);
		bool has_trait = trait == KEY_IS_COMPOSITE ? key->partnatts > 1
												   : OidIsValid(key->partdefid);

		if (has_trait && key->partstrat == PARTITION_STRATEGY_RANGE &&
			columns_after(key, name) > most &&
			(key->partrelid == table ||
			 list_member_oid(get_partition_ancestors(key->partrelid), table)))
			most = columns_after(key, name);
	}
	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
	return most;
}

typedef struct NullTestSearch
{
	RelOptInfo *rel;
	Var *column;
	bool has_or; /* above the node at hand, or above our comparison */
} NullTestSearch;

/* A query names the column of a UNION ALL, so any might be a member's ID. */
static bool
may_be_column(Expr *expr, const NullTestSearch *search)
{
	Var *var = column_of(expr, search->rel->relid);

	if (var != NULL)
		return var->varattno == search->column->varattno;
	expr = strip_relabel(expr);
	return IsA(expr, PlaceHolderVar) ||
		   (IsA(expr, Var) && IS_OTHER_REL(search->rel));
}

static bool
null_test_meets_or(Node *node, void *context)
{
	NullTestSearch search = *(NullTestSearch *) context;

	if (node == NULL)
		return false;
	if (IsA(node, NullTest))
		return search.has_or && ((NullTest *) node)->nulltesttype == IS_NOT_NULL &&
			   may_be_column(((NullTest *) node)->arg, &search);
	search.has_or |= is_orclause(node);
	return expression_tree_walker(node, (void *) null_test_meets_or, &search);
}

/* Might a comparison of the column, in this qual's place, prune too much? */
bool
pruning_may_lose_rows(const QualContext *context, Var *column, Expr *qual)
{
	RangeTblEntry *rte = planner_rt_fetch(context->rel->relid, context->root);
	NullTestSearch search = {context->rel, column,
							 context->beneath_or || IsA(qual, ScalarArrayOpExpr)};
	const char *name;
	int after;

	if (context->rel->part_scheme == NULL)
		return false;

	name = get_attname(rte->relid, column->varattno, false);
	after = search_range_keys(rte->relid, name, KEY_IS_COMPOSITE);
	if (after > 0)
		return true;
	return (after == 0 ||
			null_test_meets_or((Node *) context->root->parse->jointree, &search) ||
			null_test_meets_or((Node *) rte->securityQuals, &search)) &&
		   search_range_keys(rte->relid, name, KEY_HAS_DEFAULT) >= 0;
}

/* Might "decoder(id) IS NOT NULL" be the test of case 3, for a key on the time? */
bool
null_test_may_lose_rows(const QualContext *context)
{
	RangeTblEntry *rte = planner_rt_fetch(context->rel->relid, context->root);

	return context->rel->part_scheme != NULL &&
		   search_range_keys(rte->relid, NULL, KEY_HAS_DEFAULT) >= 0;
}
