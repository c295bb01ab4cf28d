/*
 * extension_lookup.h
 *		Finding idgen's own objects, and setting its sequences.
 */
#ifndef IDGEN_EXTENSION_LOOKUP_H
#define IDGEN_EXTENSION_LOOKUP_H

extern const char *extension_version(void);
extern Oid extension_sequence(const char *name);
extern void extension_setval(Oid sequence, int64 value);
extern const char *decoder_name(Oid function);
extern bool is_idgen_c_function(Oid function);
extern Oid function_in_schema(Oid schema, const char *name, int nargs,
							  const Oid *types);

#endif /* IDGEN_EXTENSION_LOOKUP_H */
