/*
 * options.h
 *		Lists of libpq options.
 *
 * Options are lists of DefElems with string values.  As in a connection string,
 * the last value of a name is the one that counts.
 */
#ifndef IDGEN_LIBPQ_OPTIONS_H
#define IDGEN_LIBPQ_OPTIONS_H

#include "nodes/pg_list.h"

extern List *options_add(List *options, const char *name, const char *value);
extern const char *options_get(List *options, const char *name);
extern char *options_to_conninfo(List *options);
extern List *options_with_defaults(List *options);

#endif /* IDGEN_LIBPQ_OPTIONS_H */
