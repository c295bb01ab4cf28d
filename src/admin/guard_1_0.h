/*
 * guard_1_0.h
 *		Protecting a database that has not been updated from version 1.0.
 */
#ifndef IDGEN_GUARD_1_0_H
#define IDGEN_GUARD_1_0_H

extern void guard_1_0_install(void);

#endif /* IDGEN_GUARD_1_0_H */
