/*
 * admin_compat.h
 *		What differs between PostgreSQL 14 and 18 for the files of this folder.
 */
#ifndef IDGEN_ADMIN_COMPAT_H
#define IDGEN_ADMIN_COMPAT_H

/* Before 16, every member of a role may SET ROLE to it. */
#if PG_VERSION_NUM < 160000
#define member_can_set_role(member, role) is_member_of_role(member, role)
#endif

#endif /* IDGEN_ADMIN_COMPAT_H */
