/*
 * hierarchy.h
 *		What a table, or any partition or child below it, makes use of.
 */
#ifndef IDGEN_PLANNER_HIERARCHY_H
#define IDGEN_PLANNER_HIERARCHY_H

#include "nodes/pg_list.h"

extern bool hierarchy_depends_on(Oid table, Oid class, Oid object, List **callers);
extern bool hierarchy_calls(Oid table, Oid function, bool read_bodies);

#endif /* IDGEN_PLANNER_HIERARCHY_H */
