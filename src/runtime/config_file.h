/*
 * config_file.h
 *		What the configuration files say about idgen.
 */
#ifndef IDGEN_CONFIG_FILE_H
#define IDGEN_CONFIG_FILE_H

#include "nodes/pg_list.h"

extern bool is_idgen_name(const char *name);
extern List *config_file_entries(void);

#endif /* IDGEN_CONFIG_FILE_H */
