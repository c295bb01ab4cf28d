/*
 * table_facts.h
 *		What a table gains or loses if a comparison is rewritten.
 */
#ifndef IDGEN_PLANNER_TABLE_FACTS_H
#define IDGEN_PLANNER_TABLE_FACTS_H

#include "nodes/pathnodes.h"

/*
 * The "operand" is what the query compares, such as snowflake_time(id) or
 * id::uuid, and the "column" is the ID within it.
 */
typedef struct TableFacts
{
	bool column_indexed;
	bool column_leads_index;
	bool column_partitions; /* it is in the partition key */
	bool operand_leads_index;
	bool operand_needed; /* by an index, a partition key or a constraint */
} TableFacts;

extern bool table_has_expressions(PlannerInfo *root, RelOptInfo *rel);
extern TableFacts own_table_facts(PlannerInfo *root, RelOptInfo *rel,
								  Var *column, Expr *operand);
extern TableFacts table_facts(PlannerInfo *root, RelOptInfo *rel, Var *column,
							  Expr *operand);
extern bool partitions_end_within(RelOptInfo *rel, Var *column, Datum limit,
								  bool upper);
extern bool server_may_run_decoders(PlannerInfo *root, RelOptInfo *rel);
extern bool is_citus_table(Oid table);

#endif /* IDGEN_PLANNER_TABLE_FACTS_H */
