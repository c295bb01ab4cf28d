/*
 * guc_placeholder.h
 *		What the server holds for an idgen.* name until the setting is defined.
 */
#ifndef IDGEN_GUC_PLACEHOLDER_H
#define IDGEN_GUC_PLACEHOLDER_H

#include "utils/guc_tables.h"

typedef struct config_string Placeholder;

extern List *find_placeholders(void);
extern const char *placeholder_bad_set(const Placeholder *holder);
extern void placeholder_keep_resets(Placeholder *holder);

#endif /* IDGEN_GUC_PLACEHOLDER_H */
