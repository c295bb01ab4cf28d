/*
 * extension_lookup.h
 *		Finding objects that belong to an extension.
 */
#ifndef IDGEN_EXTENSION_LOOKUP_H
#define IDGEN_EXTENSION_LOOKUP_H

extern const char *extension_version(void);
extern Oid extension_relation(const char *name);
extern bool is_idgen_c_function(Oid function);
extern Oid function_in_schema(Oid schema, const char *name, int nargs,
							  const Oid *types);

#endif /* IDGEN_EXTENSION_LOOKUP_H */
