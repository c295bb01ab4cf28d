/*
 * layout_check.h
 *		When layouts are compared; see idgen.check_layouts.
 */
#ifndef IDGEN_LAYOUT_CHECK_H
#define IDGEN_LAYOUT_CHECK_H

extern void layout_check_define_settings(void);
extern void layout_check_install_hooks(void);

#endif /* IDGEN_LAYOUT_CHECK_H */
