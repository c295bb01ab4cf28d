/*
 * run_as_owner.h
 *		Running a statement on a table with the rights of the table's owner.
 */
#ifndef IDGEN_RUN_AS_OWNER_H
#define IDGEN_RUN_AS_OWNER_H

extern Oid relation_owner(Oid relid);
extern int execute_as_owner(Oid relid, const char *statement, bool read_only,
							int extra_context);

#endif /* IDGEN_RUN_AS_OWNER_H */
