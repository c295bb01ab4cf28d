/*
 * access.h
 *		Working on a relation with the rights of its owner.
 */
#ifndef IDGEN_ACCESS_H
#define IDGEN_ACCESS_H

/* What to go back to after working as another role. */
typedef struct SavedRole
{
	Oid user;
	int security_context;
	int guc_level;
} SavedRole;

extern Oid require_owner(Oid relid);
extern SavedRole become_role(Oid role);
extern void restore_role(SavedRole saved);

#endif /* IDGEN_ACCESS_H */
