/*
 * layout_check.h
 *		Noticing that a column is decoded with a layout that is not its own.
 */
#ifndef IDGEN_LAYOUT_CHECK_H
#define IDGEN_LAYOUT_CHECK_H

extern void layout_check_define_settings(void);
extern void layout_check_install_hooks(void);

#endif /* IDGEN_LAYOUT_CHECK_H */
