/*
 * hook.h
 *		Where the planner calls us.
 */
#ifndef IDGEN_PLANNER_HOOK_H
#define IDGEN_PLANNER_HOOK_H

extern void planner_define_settings(void);
extern void planner_hook_install(void);

#endif /* IDGEN_PLANNER_HOOK_H */
