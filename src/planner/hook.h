/*
 * hook.h
 *		Where the planner calls us.
 */
#ifndef IDGEN_PLANNER_HOOK_H
#define IDGEN_PLANNER_HOOK_H

extern void time_index_define_settings(void);
extern void time_index_install_hooks(void);

#endif /* IDGEN_PLANNER_HOOK_H */
