/*
 * table_facts.c
 *		What a table gains or loses if a comparison is rewritten.
 *
 * An index, a partition key or a CHECK constraint on snowflake_time(id) is of
 * use only while the query mentions snowflake_time(id).
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/index.h"
#include "catalog/pg_constraint.h"
#include "catalog/pg_depend.h"
#include "catalog/pg_foreign_server.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_namespace.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_type.h"
#include "foreign/foreign.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "parser/parsetree.h"
#include "partitioning/partbounds.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/partcache.h"
#include "utils/rel.h"
#include "utils/syscache.h"

#include "planner/expression.h"
#include "planner/table_facts.h"

/* The catalogs number the table 1, whatever its place in the query. */
static Node *
as_in_catalog(Node *node, void *context)
{
	if (node != NULL && IsA(node, Var))
	{
		Var *var = (Var *) node;

		return (Node *) makeVar(1, var->varattno, var->vartype, var->vartypmod,
								var->varcollid, 0);
	}
	return expression_tree_mutator(node, (void *) as_in_catalog, context);
}

/* A key on a flake column with uuid's operator class serves id::uuid instead. */
static bool
key_serves_operand(Oid key_type, Expr *operand)
{
	return IsA(operand, RelabelType) && key_type == exprType((Node *) operand);
}

/* Is the operand one of these keys, or compared within one that is boolean? */
static bool
keys_need_operand(List *expressions, Expr *operand)
{
	ListCell *cell;

	foreach (cell, expressions)
	{
		Node *key = lfirst(cell);

		if (exprType(key) == BOOLOID ? count_occurrences(key, operand) > 0
									 : equal(key, operand))
			return true;
	}
	return false;
}

static void
examine_index(Relation index, Var *column, Expr *operand, TableFacts *facts)
{
	List *expressions = RelationGetIndexExpressions(index);
	const int16 *keys = index->rd_index->indkey.values;

	for (int i = 0; i < IndexRelationGetNumberOfKeyAttributes(index); i++)
	{
		if (keys[i] != column->varattno)
			continue;
		if (key_serves_operand(index->rd_opcintype[i], operand))
			facts->operand_needed = true;
		else
			facts->column_indexed = true;
	}

	if (index->rd_index->indisvalid && RelationGetIndexPredicate(index) == NIL)
	{
		if (keys[0] == column->varattno)
			facts->column_leads_index = true;
		else if (keys[0] == 0 && equal(linitial(expressions), operand))
			facts->operand_leads_index = true;
	}
	if (keys_need_operand(expressions, operand) ||
		count_occurrences((Node *) RelationGetIndexPredicate(index), operand) > 0)
		facts->operand_needed = true;
}

static void
examine_partition_key(PartitionKey key, Var *column, Expr *operand,
					  TableFacts *facts)
{
	for (int i = 0; i < key->partnatts; i++)
	{
		if (key->partattrs[i] != column->varattno)
			continue;
		if (key_serves_operand(key->partopcintype[i], operand))
			facts->operand_needed = true;
		else
			facts->column_partitions = true;
	}
	if (keys_need_operand(key->partexprs, operand))
		facts->operand_needed = true;
}

/* The CHECK constraints by which the planner may leave the table out, or NULL. */
static const TupleConstr *
usable_checks(RelOptInfo *rel, Relation table)
{
	const TupleConstr *constraints = RelationGetDescr(table)->constr;

	if (constraints == NULL || constraints->num_check == 0 ||
		constraint_exclusion == CONSTRAINT_EXCLUSION_OFF ||
		(constraint_exclusion != CONSTRAINT_EXCLUSION_ON && !IS_OTHER_REL(rel)))
		return NULL;
	return constraints;
}

static void
examine_checks(const TupleConstr *constraints, Expr *operand, TableFacts *facts)
{
	for (int i = 0; constraints != NULL && i < constraints->num_check; i++)
	{
		const ConstrCheck *check = &constraints->check[i];

		if (check->ccvalid &&
			count_occurrences(eval_const_expressions(NULL,
													 stringToNode(check->ccbin)),
							  operand) > 0)
			facts->operand_needed = true;
	}
}

static bool
is_or_inherits_from(Oid table, Oid ancestor)
{
	Relation catalog;
	ScanKeyData key;
	SysScanDesc scan;
	HeapTuple tuple;
	bool found = false;

	if (table == ancestor)
		return true;
	check_stack_depth();

	catalog = table_open(InheritsRelationId, AccessShareLock);
	ScanKeyInit(&key, Anum_pg_inherits_inhrelid, BTEqualStrategyNumber, F_OIDEQ,
				ObjectIdGetDatum(table));
	scan = systable_beginscan(catalog, InheritsRelidSeqnoIndexId, true, NULL, 1,
							  &key);
	while (!found && HeapTupleIsValid(tuple = systable_getnext(scan)))
		found = is_or_inherits_from(((Form_pg_inherits) GETSTRUCT(tuple))->inhparent,
									ancestor);
	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
	return found;
}

/* The table whose index, partition key, constraint or server this is, or InvalidOid. */
static Oid
table_of_dependent(Form_pg_depend dependent)
{
	Oid table = InvalidOid;

	if (dependent->classid == ConstraintRelationId)
	{
		HeapTuple tuple = SearchSysCache1(CONSTROID,
										  ObjectIdGetDatum(dependent->objid));

		if (HeapTupleIsValid(tuple))
		{
			table = ((Form_pg_constraint) GETSTRUCT(tuple))->conrelid;
			ReleaseSysCache(tuple);
		}
	}
	else if (dependent->classid == RelationRelationId && dependent->objsubid == 0)
	{
		char kind = get_rel_relkind(dependent->objid);

		if (kind == RELKIND_PARTITIONED_TABLE || kind == RELKIND_FOREIGN_TABLE)
			table = dependent->objid;
		/* The parent of a partition's index is listed too, and stands for it. */
		else if (!get_rel_relispartition(dependent->objid))
			table = IndexGetRelation(dependent->objid, true);
	}
	return table;
}

/*
 * Does anything of this table, or of a table below it, depend on the object?
 * We ask pg_depend, since opening each partition would lock those that the
 * planner is about to prune.  Functions that depend on it are added to
 * "callers", unless that is NULL.
 */
static bool
hierarchy_depends_on(Oid table, Oid class, Oid object, List **callers)
{
	Relation catalog = table_open(DependRelationId, AccessShareLock);
	ScanKeyData keys[2];
	SysScanDesc scan;
	HeapTuple tuple;
	bool found = false;

	ScanKeyInit(&keys[0], Anum_pg_depend_refclassid, BTEqualStrategyNumber,
				F_OIDEQ, ObjectIdGetDatum(class));
	ScanKeyInit(&keys[1], Anum_pg_depend_refobjid, BTEqualStrategyNumber,
				F_OIDEQ, ObjectIdGetDatum(object));
	scan = systable_beginscan(catalog, DependReferenceIndexId, true, NULL, 2,
							  keys);
	while (!found && HeapTupleIsValid(tuple = systable_getnext(scan)))
	{
		Form_pg_depend dependent = (Form_pg_depend) GETSTRUCT(tuple);
		Oid owner = table_of_dependent(dependent);

		if (callers != NULL && dependent->classid == ProcedureRelationId)
			*callers = list_append_unique_oid(*callers, dependent->objid);
		found = OidIsValid(owner) && is_or_inherits_from(owner, table);
	}
	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
	return found;
}

/*
 * Also finds calls through functions that the planner may inline.  pg_depend
 * knows what these call only if their body is not a string.
 */
static bool
hierarchy_calls(Oid table, Oid function)
{
	List *functions = list_make1_oid(function);

	for (int i = 0; i < list_length(functions); i++)
	{
		if (hierarchy_depends_on(table, ProcedureRelationId,
								 list_nth_oid(functions, i), &functions))
			return true;
	}
	return false;
}

/* A quick test. If it fails, own_table_facts() finds no call that is needed. */
bool
table_has_expressions(PlannerInfo *root, RelOptInfo *rel)
{
	Relation table = table_open(planner_rt_fetch(rel->relid, root)->relid, NoLock);
	bool found = rel->part_scheme != NULL || usable_checks(rel, table) != NULL;
	ListCell *cell;

	table_close(table, NoLock);
	foreach (cell, rel->indexlist)
	{
		IndexOptInfo *index = lfirst(cell);

		found |= index->indexprs != NIL || index->indpred != NIL;
	}
	return found;
}

/* Looks at the table's own indexes, partition key and constraints. */
TableFacts
own_table_facts(PlannerInfo *root, RelOptInfo *rel, Var *column, Expr *operand)
{
	RangeTblEntry *rte = planner_rt_fetch(rel->relid, root);
	Relation table = table_open(rte->relid, NoLock);
	List *indexes = RelationGetIndexList(table);
	TableFacts facts = {0};
	ListCell *cell;

	operand = (Expr *) as_in_catalog((Node *) operand, NULL);

	/* Before 16, rel->indexlist leaves out the indexes of a partitioned table. */
	foreach (cell, indexes)
	{
		Relation index = index_open(lfirst_oid(cell), rte->rellockmode);

		examine_index(index, column, operand, &facts);
		index_close(index, NoLock);
	}
	if (rte->relkind == RELKIND_PARTITIONED_TABLE)
		examine_partition_key(RelationGetPartitionKey(table), column, operand,
							  &facts);
	if (IsA(operand, FuncExpr))
		examine_checks(usable_checks(rel, table), operand, &facts);
	table_close(table, NoLock);
	return facts;
}

/* Also looks for a decoder in what the table's children have. */
TableFacts
table_facts(PlannerInfo *root, RelOptInfo *rel, Var *column, Expr *operand)
{
	RangeTblEntry *rte = planner_rt_fetch(rel->relid, root);
	TableFacts facts = own_table_facts(root, rel, column, operand);

	if (!facts.operand_needed && IsA(operand, FuncExpr) && rte->inh)
		facts.operand_needed = hierarchy_calls(rte->relid,
											   ((FuncExpr *) operand)->funcid);
	return facts;
}

/* Do the table's partitions leave no room for a value beyond this upper or lower limit? */
bool
partitions_end_within(RelOptInfo *rel, Var *column, Datum limit, bool upper)
{
	PartitionScheme scheme = rel->part_scheme;
	PartitionBoundInfo bounds = rel->boundinfo;
	Var *key;
	int end;
	int order;

	if (scheme == NULL || bounds == NULL ||
		scheme->strategy != PARTITION_STRATEGY_RANGE ||
		partition_bound_has_default(bounds))
		return false;
	key = column_of(linitial(rel->partexprs[0]), rel->relid);
	if (key == NULL || key->varattno != column->varattno ||
		scheme->partopfamily[0] != btree_family(getBaseType(column->vartype)))
		return false;

	end = upper ? bounds->ndatums - 1 : 0;
	if (bounds->kind[end][0] != PARTITION_RANGE_DATUM_VALUE)
		return false;
	order = DatumGetInt32(
		FunctionCall2(&scheme->partsupfunc[0], bounds->datums[end][0], limit));
	return upper ? order <= 0 : order >= 0;
}

/* postgres_fdw sends calls of the extensions that this option names. */
static bool
server_is_sent_decoders(Oid server)
{
	ForeignServer *found = GetForeignServerExtended(server, FSV_MISSING_OK);
	ListCell *cell;

	if (found == NULL)
		return false;
	foreach (cell, found->options)
	{
		DefElem *option = lfirst(cell);

		if (strcmp(option->defname, "extensions") == 0)
			return strstr(strVal(option->arg), "idgen") != NULL;
	}
	return false;
}

/*
 * Is this table, or one below it, on a foreign server that is sent the
 * decoders? That server may have an index on them.
 */
bool
server_may_run_decoders(PlannerInfo *root, RelOptInfo *rel)
{
	RangeTblEntry *rte = planner_rt_fetch(rel->relid, root);
	Relation catalog;
	SysScanDesc scan;
	HeapTuple tuple;
	bool found = false;

	if (!rte->inh)
		return OidIsValid(rel->serverid) &&
			   server_is_sent_decoders(rel->serverid);

	catalog = table_open(ForeignServerRelationId, AccessShareLock);
	scan = systable_beginscan(catalog, InvalidOid, false, NULL, 0, NULL);
	while (!found && HeapTupleIsValid(tuple = systable_getnext(scan)))
	{
		Oid server = ((Form_pg_foreign_server) GETSTRUCT(tuple))->oid;

		found = server_is_sent_decoders(server) &&
				hierarchy_depends_on(rte->relid, ForeignServerRelationId,
									 server, NULL);
	}
	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
	return found;
}

/* Citus lists its tables in the first column of pg_dist_partition. */
bool
is_citus_table(Oid table)
{
	Oid index = get_relname_relid("pg_dist_partition_logical_relid_index",
								  PG_CATALOG_NAMESPACE);
	Relation catalog;
	ScanKeyData key;
	SysScanDesc scan;
	bool found;

	if (!OidIsValid(index))
		return false;

	catalog = table_open(IndexGetRelation(index, false), AccessShareLock);
	ScanKeyInit(&key, 1, BTEqualStrategyNumber, F_OIDEQ, ObjectIdGetDatum(table));
	scan = systable_beginscan(catalog, index, true, NULL, 1, &key);
	found = HeapTupleIsValid(systable_getnext(scan));
	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
	return found;
}
