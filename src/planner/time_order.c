/*
 * time_order.c
 *		Reading rows in the order of their time from an index on the ID.
 *
 * Rows in the order of the ID are in the order of (time, ID), provided that a
 * qual removes those whose time is NULL.  The planner adds such a qual itself
 * to find min() and max().
 */
#include "postgres.h"

#include "compat.h"

#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "optimizer/pathnode.h"
#include "optimizer/paths.h"
#include "partitioning/partbounds.h"

#include "planner/internal.h"

static bool
sorts_by(PathKey *key, RelOptInfo *rel, Expr *expr, Oid type)
{
	return find_ec_member_matching_expr(key->pk_eclass, expr, rel->relids) !=
			   NULL &&
		   key->pk_opfamily == btree_family(type);
}

/* A copy of an array of an index's key columns, in which one stands twice. */
static void *
repeat_column(const void *array, Size size, int ncolumns, int column)
{
	char *result = palloc(size * (ncolumns + 1));

	memcpy(result, array, size * (column + 1));
	memcpy(result + size * (column + 1), (const char *) array + size * column,
		   size * (ncolumns - column));
	return result;
}

/* The pathkeys that the index would give if it had the time just before the ID. */
static List *
pathkeys_with_time(PlannerInfo *root, IndexOptInfo *index, int column,
				   Expr *time, PathKey *wanted, ScanDirection direction)
{
	IndexOptInfo timed = *index;
	int n = timed.nkeycolumns++;

	timed.indextlist = list_insert_nth(list_copy(index->indextlist), column,
									   makeTargetEntry(time, 0, NULL, false));
	timed.sortopfamily = repeat_column(index->sortopfamily, sizeof(Oid), n,
									   column);
	timed.opfamily = repeat_column(index->opfamily, sizeof(Oid), n, column);
	timed.opcintype = repeat_column(index->opcintype, sizeof(Oid), n, column);
	timed.indexkeys = repeat_column(index->indexkeys, sizeof(int), n, column);
	timed.indexcollations = repeat_column(index->indexcollations, sizeof(Oid),
										  n, column);
	timed.reverse_sort = repeat_column(index->reverse_sort, sizeof(bool), n,
									   column);
	timed.nulls_first = repeat_column(index->nulls_first, sizeof(bool), n, column);

	timed.sortopfamily[column] = wanted->pk_opfamily;
	timed.opcintype[column] = TIMESTAMPTZOID;

	/* There are no NULLs, so they are wherever the query wants them. */
	timed.nulls_first[column] = wanted->pk_nulls_first ==
								ScanDirectionIsForward(direction);
	return truncate_useless_pathkeys(root, index->rel,
									 build_index_pathkeys(root, &timed,
														  direction));
}

/*
 * The planner matches quals to an index only while it makes paths, so we have
 * it make one for a copy of the table that has this index alone, and no joins.
 * Returns NULL if no qual matches and the index does not cover the query.
 */
static IndexPath *
plain_scan(PlannerInfo *root, IndexOptInfo *index)
{
	RelOptInfo table = *index->rel;
	IndexOptInfo only = *index;

	only.rel = &table;
	only.amhasgetbitmap = false;
	only.sortopfamily = NULL;

	/* Before 17, a search for several values can spoil the order.  It stays a filter. */
	only.amsearcharray = false;

	table.indexlist = list_make1(&only);
	table.pathlist = table.baserestrictinfo = table.joininfo = NIL;
	table.has_eclass_joins = table.consider_parallel = false;
	create_index_paths(root, &table);
	return table.pathlist != NIL ? linitial_node(IndexPath, table.pathlist)
								 : NULL;
}

static void
add_ordered_path(PlannerInfo *root, IndexOptInfo *index, int column, Expr *time,
				 PathKey *wanted)
{
	ScanDirection direction = pathkey_descends(wanted) ==
									  index->reverse_sort[column]
								  ? ForwardScanDirection
								  : BackwardScanDirection;
	List *pathkeys = pathkeys_with_time(root, index, column, time, wanted,
										direction);
	IndexPath *plain;

	if (!list_member_ptr(pathkeys, wanted))
		return;
	plain = plain_scan(root, index);
	add_path(index->rel,
			 (Path *) create_index_path(root, index,
										plain ? plain->indexclauses : NIL, NIL,
										NIL, pathkeys, direction,
										plain && plain->path.pathtype ==
													 T_IndexOnlyScan,
										NULL, 1.0, false));
}

/*
 * An ordered path lets the planner find max() with "time IS NOT NULL".  If the
 * time is a partition key, that would meet the bug that may_prune() avoids.
 */
static bool
beneath_expression_key(PlannerInfo *root, RelOptInfo *rel)
{
	while ((rel = parent_of(root, rel)) != NULL)
	{
		for (int i = 0;
			 rel->part_scheme != NULL && i < rel->part_scheme->partnatts; i++)
		{
			if (!IsA(linitial(rel->partexprs[i]), Var))
				return true;
		}
	}
	return false;
}

/* The time must be one that is not NULL in any row that passes the table's quals. */
void
add_ordered_paths(PlannerInfo *root, RelOptInfo *rel, const IdTime *time)
{
	PathKey *wanted = NULL;
	ListCell *cell;

	foreach (cell, root->query_pathkeys)
	{
		if (sorts_by(lfirst(cell), rel, (Expr *) time->call, TIMESTAMPTZOID))
			wanted = lfirst(cell);
	}
	if (wanted == NULL || !bms_is_empty(rel->lateral_relids) ||
		beneath_expression_key(root, rel))
		return;

	foreach (cell, rel->indexlist)
	{
		IndexOptInfo *index = lfirst(cell);

		if (index->sortopfamily == NULL ||
			(index->indpred != NIL && !index->predOK))
			continue;
		for (int i = 0; i < index->nkeycolumns; i++)
		{
			if (index->indexkeys[i] == time->column->varattno &&
				index->sortopfamily[i] == btree_family(time->column->vartype))
				add_ordered_path(root, index, i, (Expr *) time->call, wanted);
		}
	}
}

/* Do these pathkeys put all rows of one partition before all those of the next? */
static bool
follows_partitions(PlannerInfo *root, RelOptInfo *rel, List *pathkeys)
{
	PathKey *first = linitial(pathkeys);
	PathKey *second = list_length(pathkeys) > 1 ? lsecond(pathkeys) : NULL;
	Var *key = simple_partition_key(root, rel);
	Range range;
	ListCell *cell;

	if (key == NULL || rel->part_scheme->strategy != PARTITION_STRATEGY_RANGE ||
		rel->part_scheme->partopfamily[0] != btree_family(key->vartype) ||
		(partition_bound_has_default(rel->boundinfo) &&
		 rel->part_rels[rel->boundinfo->default_index] != NULL))
		return false;

	/* One tick can lie in two partitions, so only the ID may break ties. */
	if (second != NULL && (!sorts_by(second, rel, (Expr *) key, key->vartype) ||
						   pathkey_descends(second) != pathkey_descends(first)))
		return false;

	foreach (cell, rel->baserestrictinfo)
	{
		if (implied_range(root, rel->relid,
						  lfirst_node(RestrictInfo, cell)->clause, &range) &&
			range.time.call != NULL && range.column->varattno == key->varattno &&
			sorts_by(first, rel, (Expr *) range.time.call, TIMESTAMPTZOID))
			return true;
	}
	return false;
}

/*
 * A MergeAppend reads from every partition before it returns a row.  Where they
 * come in the order of the time anyway, an Append takes its place in the list.
 */
void
append_in_order(PlannerInfo *root, List *paths)
{
	ListCell *cell;
	ListCell *each;

	foreach (cell, paths)
	{
		MergeAppendPath *merge = lfirst(cell);
		AppendPath *append;

		if (!IsA(merge, MergeAppendPath) || merge->path.pathkeys == NIL ||
			!follows_partitions(root, merge->path.parent, merge->path.pathkeys))
			continue;

		append = makeNode(AppendPath);
		append->path = merge->path;
		append->path.type = T_AppendPath;
		append->path.pathtype = T_Append;
		append->first_partial_path = list_length(merge->subpaths);
		append->limit_tuples = merge->limit_tuples;
		foreach (each, merge->subpaths)
		{
			if (pathkey_descends(linitial_node(PathKey, merge->path.pathkeys)))
				append->subpaths = lcons(lfirst(each), append->subpaths);
			else
				append->subpaths = lappend(append->subpaths, lfirst(each));
		}
		lfirst(cell) = append;
	}
}
