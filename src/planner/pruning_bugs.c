/*
 * pruning_bugs.c
 *		Keeping a rewritten query away from PostgreSQL's bugs in range pruning.
 *
 * A comparison with the time prunes nothing, but the range of IDs that takes its
 * place does.  Older minor releases of every major then lose rows in three cases:
 *
 * 1. The key has several columns, and only a prefix of them is compared.
 * 2. The key has several columns, a bound has MINVALUE or MAXVALUE, and there is
 *	  a default partition.
 * 3. There is a default partition, and "key IS NOT NULL" is not in the same list
 *	  of ANDs as a comparison of the key.  The planner adds that test itself to
 *	  find min() or max(), and makes it of "key = key".  It is also part of the
 *	  constraint of a partition whose parent has the column in its key.
 *
 * A rewrite can lead there in four ways.  The range prunes by itself.  In an OR,
 * it lets the other arms prune.  In a join, it makes a nested loop worth while,
 * which prunes by all the join's conditions, whatever their columns.  And an
 * equality of flakes spreads to the columns that are equal to this one.
 *
 * In 15, the third bug was mended in 15.19 and the others in 15.20.  We avoid
 * them on every release, so that all plan alike.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/sysattr.h"
#include "access/table.h"
#include "access/transam.h"
#include "catalog/pg_class.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_partitioned_table.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "partitioning/partdesc.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "planner/expression.h"
#include "planner/rewrite.h"

/* A comparison of the ID that we would like to make. */
typedef struct Proposal
{
	const QualContext *context;
	AttrNumber column;
	const char *name; /* by which partitions know the column, or NULL for any */
	QualPlace place;
	bool meets_null_test; /* the query has the test of case 3 */
} Proposal;

/* If the node is a column of a UNION ALL above this table, what it stands for. */
static Node *
as_in_member(PlannerInfo *root, Index relid, Node *node)
{
	AppendRelInfo *link = root->append_rel_array ? root->append_rel_array[relid]
												 : NULL;
	Var *column;

	if (link == NULL)
		return node;
	node = as_in_member(root, link->parent_relid, node);
	column = column_of((Expr *) node, link->parent_relid);
	return column ? list_nth(link->translated_vars, column->varattno - 1) : node;
}

static bool
is_the_column(const Proposal *proposal, Expr *expr)
{
	Index relid = proposal->context->rel->relid;
	Var *column;

	expr = (Expr *) as_in_member(proposal->context->root, relid, (Node *) expr);
	expr = strip_relabel(expr);
	if (IsA(expr, PlaceHolderVar))
		return is_the_column(proposal, ((PlaceHolderVar *) expr)->phexpr);
	column = column_of(expr, relid);
	return column != NULL && column->varattno == proposal->column;
}

/* Looks for a null test where either it or our comparison is nested. */
static bool
find_null_test(Node *node, void *context)
{
	Proposal seen = *(Proposal *) context;

	if (node == NULL)
		return false;
	if (IsA(node, Var))
		node = as_in_member(seen.context->root, seen.context->rel->relid, node);

	if (IsA(node, NullTest))
		return seen.place >= PLACE_NESTED &&
			   ((NullTest *) node)->nulltesttype == IS_NOT_NULL &&
			   is_the_column(&seen, ((NullTest *) node)->arg);
	if (IsA(node, OpExpr))
		return seen.place >= PLACE_NESTED &&
			   is_the_column(&seen, linitial(((OpExpr *) node)->args)) &&
			   is_the_column(&seen, llast(((OpExpr *) node)->args));

	if (is_orclause(node))
		seen.place = PLACE_IN_OR;
	return expression_tree_walker(node, (void *) find_null_test, &seen);
}

/* How many key columns come after this one, or -1 if it is none of them. */
static int
columns_after(Form_pg_partitioned_table key, const char *name)
{
	AttrNumber column = get_attnum(key->partrelid, name);

	for (int i = 0; i < key->partnatts; i++)
	{
		if (key->partattrs.values[i] == column)
			return key->partnatts - 1 - i;
	}
	return -1;
}

/* Directly, or as part of the whole row. */
static bool
expressions_use_column(HeapTuple tuple, const char *name)
{
	Oid table = ((Form_pg_partitioned_table) GETSTRUCT(tuple))->partrelid;
	Bitmapset *columns = NULL;
	bool isnull;
	Datum expressions = SysCacheGetAttr(PARTRELID, tuple,
										Anum_pg_partitioned_table_partexprs,
										&isnull);

	if (!isnull)
		pull_varattnos(stringToNode(TextDatumGetCString(expressions)), 1,
					   &columns);
	return bms_is_member(get_attnum(table, name) -
							 FirstLowInvalidHeapAttributeNumber,
						 columns) ||
		   bms_is_member(InvalidAttrNumber - FirstLowInvalidHeapAttributeNumber,
						 columns);
}

/*
 * get_partition_ancestors() stops at a partition that is being detached, though
 * an older snapshot still reads it as part of its parent.
 */
static List *
ancestors_of(Oid table)
{
	Relation catalog = table_open(InheritsRelationId, AccessShareLock);
	ScanKeyData child;
	SysScanDesc scan;
	HeapTuple link;
	Oid parent = InvalidOid;

	ScanKeyInit(&child, Anum_pg_inherits_inhrelid, BTEqualStrategyNumber,
				F_OIDEQ, ObjectIdGetDatum(table));
	scan = systable_beginscan(catalog, InheritsRelidSeqnoIndexId, true, NULL, 1,
							  &child);
	link = systable_getnext(scan);
	if (HeapTupleIsValid(link))
		parent = ((Form_pg_inherits) GETSTRUCT(link))->inhparent;
	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
	return OidIsValid(parent) ? lcons_oid(parent, ancestors_of(parent)) : NIL;
}

/* Is the column in a key further up that has this strategy? */
static bool
key_above_has_column(Oid table, char strategy, const char *name)
{
	List *ancestors = ancestors_of(table);
	bool found = false;
	ListCell *cell;

	foreach (cell, ancestors)
	{
		HeapTuple tuple = SearchSysCache1(PARTRELID,
										  ObjectIdGetDatum(lfirst_oid(cell)));
		Form_pg_partitioned_table key;

		/* We hold no lock on it, so it may be gone. */
		if (!HeapTupleIsValid(tuple))
			continue;
		key = (Form_pg_partitioned_table) GETSTRUCT(tuple);
		found |= key->partstrat == strategy &&
				 (columns_after(key, name) >= 0 ||
				  expressions_use_column(tuple, name));
		ReleaseSysCache(tuple);
	}
	return found;
}

/* Rules out most keys without a lookup. */
static bool
key_is_suspect(Form_pg_partitioned_table key, const Proposal *proposal)
{
	if (key->partstrat == PARTITION_STRATEGY_LIST)
		return OidIsValid(key->partdefid) && proposal->name != NULL;
	return key->partstrat == PARTITION_STRATEGY_RANGE &&
		   (key->partnatts > 1 ||
			(OidIsValid(key->partdefid) &&
			 (proposal->place >= PLACE_NESTED || proposal->meets_null_test ||
			  key->partattrs.values[0] == InvalidAttrNumber)));
}

static bool
key_is_unsafe(HeapTuple tuple, const Proposal *proposal)
{
	Form_pg_partitioned_table key = (Form_pg_partitioned_table) GETSTRUCT(tuple);
	int after;

	if (!key_is_suspect(key, proposal))
		return false;
	if (proposal->name == NULL)
		return true;
	after = columns_after(key, proposal->name);

	/* What lies beneath its default partition may have a nested null test. */
	if (key->partstrat == PARTITION_STRATEGY_LIST)
		return after == 0;

	/* A key on the time meets version 7's null test, and plans that are new to it. */
	if (after > 0 || expressions_use_column(tuple, proposal->name))
		return true;
	if (proposal->place == PLACE_IN_JOIN && (after < 0 || key->partnatts > 1))
		return true;
	if (after == 0 && key->partnatts > 1)
		return OidIsValid(key->partdefid) || proposal->place == PLACE_IN_OR;
	if (after == 0 && proposal->meets_null_test)
		return true;

	/* The constraint may have the test, or refute our part of an OR on another key. */
	return OidIsValid(key->partdefid) && proposal->place >= PLACE_NESTED &&
		   (key_above_has_column(key->partrelid, PARTITION_STRATEGY_RANGE,
								 proposal->name) ||
			key_above_has_column(key->partrelid, PARTITION_STRATEGY_LIST,
								 proposal->name));
}

static bool
has_subpartitions(PlannerInfo *root, Oid table)
{
	Relation relation = table_open(table, NoLock);
	PartitionDesc partitions =
		PartitionDirectoryLookup(root->glob->partition_directory, relation);
	bool found = false;

	for (int i = 0; i < partitions->nparts; i++)
		found |= !partitions->is_leaf[i];
	table_close(relation, NoLock);
	return found;
}

/* We ask the catalog, so as to lock no partition that will be pruned. */
static bool
lower_key_is_unsafe(Oid table, const Proposal *proposal)
{
	Relation catalog = table_open(PartitionedRelationId, AccessShareLock);
	SysScanDesc scan = systable_beginscan(catalog, InvalidOid, false, NULL, 0,
										  NULL);
	HeapTuple tuple;
	bool found = false;

	while (!found && HeapTupleIsValid(tuple = systable_getnext(scan)))
	{
		Form_pg_partitioned_table key = (Form_pg_partitioned_table) GETSTRUCT(
			tuple);

		found = key_is_suspect(key, proposal) &&
				get_rel_relispartition(key->partrelid) &&
				list_member_oid(ancestors_of(key->partrelid), table) &&
				key_is_unsafe(tuple, proposal);
	}
	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
	return found;
}

static bool
own_key_is_unsafe(Oid table, const Proposal *proposal)
{
	HeapTuple key = SearchSysCacheCopy1(PARTRELID, ObjectIdGetDatum(table));

	if (!HeapTupleIsValid(key))
		elog(ERROR, "cache lookup failed for partition key of relation %u", table);
	return key_is_unsafe(key, proposal);
}

static Node *
all_quals(const QualContext *context)
{
	RangeTblEntry *rte = planner_rt_fetch(context->rel->relid, context->root);

	return (Node *) list_make2(context->root->parse->jointree, rte->securityQuals);
}

static bool
is_unsafe(const QualContext *context, AttrNumber column, QualPlace place)
{
	Oid table = planner_rt_fetch(context->rel->relid, context->root)->relid;
	Proposal proposal = {context, column, get_attname(table, column, false),
						 place, false};

	proposal.meets_null_test = find_null_test(all_quals(context), &proposal);
	return own_key_is_unsafe(table, &proposal) ||
		   (get_rel_relispartition(table) &&
			key_above_has_column(table, PARTITION_STRATEGY_LIST, proposal.name)) ||
		   (has_subpartitions(context->root, table) &&
			lower_key_is_unsafe(table, &proposal));
}

static QualPlace
place_of_qual(const QualContext *context, bool with_array)
{
	if (context->in_join)
		return PLACE_IN_JOIN;
	if (context->beneath_or)
		return PLACE_IN_OR;

	/* Pruning at run time sees the quals of a UNION ALL's member as one AND. */
	return with_array || IS_OTHER_REL(context->rel) ? PLACE_NESTED
													: PLACE_OUTERMOST;
}

/* Might a comparison of the column, with a value or an array, prune too much? */
bool
pruning_may_lose_rows(QualContext *context, Var *column, bool with_array)
{
	QualPlace place = place_of_qual(context, with_array);
	PruningVerdict *verdict = &context->last_verdict[place];

	if (context->rel->part_scheme == NULL)
		return false;
	if (verdict->column != column->varattno)
		*verdict = (PruningVerdict){column->varattno,
									is_unsafe(context, column->varattno, place)};
	return verdict->unsafe;
}

/* Looks for an equality of flakes that has the column on one side. */
static bool
find_flake_equality(Node *node, void *proposal)
{
	OpExpr *comparison = (OpExpr *) node;
	Oid type;

	if (node == NULL)
		return false;
	if (!IsA(node, OpExpr))
		return expression_tree_walker(node, (void *) find_flake_equality,
									  proposal);
	type = getBaseType(exprType(linitial(comparison->args)));
	return (is_the_column(proposal, linitial(comparison->args)) ||
			is_the_column(proposal, llast(comparison->args))) &&
		   is_flake_type(type) &&
		   comparison_strategy(comparison->opno, type) == BTEqualStrategyNumber;
}

/* Looks for a table with an unsafe key, in subqueries too. */
static bool
find_unsafe_table(Node *node, void *proposal)
{
	RangeTblEntry *rte = (RangeTblEntry *) node;

	if (node == NULL)
		return false;
	if (IsA(node, Query))
		return query_tree_walker((Query *) node, (void *) find_unsafe_table,
								 proposal, QTW_EXAMINE_RTES_BEFORE);

	/* A user's function may yet be inlined, and bring its tables along. */
	if (IsA(node, RangeTblFunction))
	{
		FuncExpr *call = (FuncExpr *) ((RangeTblFunction *) node)->funcexpr;

		return IsA(call, FuncExpr) && call->funcretset &&
			   call->funcid >= FirstNormalObjectId;
	}
	if (!IsA(node, RangeTblEntry))
		return expression_tree_walker(node, (void *) find_unsafe_table, proposal);
	return rte->relkind == RELKIND_PARTITIONED_TABLE &&
		   (own_key_is_unsafe(rte->relid, proposal) ||
			lower_key_is_unsafe(rte->relid, proposal));
}

/*
 * From a = b and a = 1 the planner knows b = 1, and prunes by that.  Might an
 * equality on this column prune too much in that way?  We do not follow where
 * it would go, but take it to reach any column of any table.
 */
bool
equality_may_prune_elsewhere(const QualContext *context, Var *column)
{
	Proposal proposal = {context, column->varattno, NULL, PLACE_NESTED, false};

	return !context->beneath_or && !IS_OTHER_REL(context->rel) &&
		   find_flake_equality(all_quals(context), &proposal) &&
		   range_table_walker(context->root->parse->rtable,
							  (void *) find_unsafe_table, &proposal,
							  QTW_EXAMINE_RTES_BEFORE);
}
