/*
 * extension_lookup.h
 *		Finding idgen's own objects, and setting its sequences.
 */
#ifndef IDGEN_EXTENSION_LOOKUP_H
#define IDGEN_EXTENSION_LOOKUP_H

extern const char *extension_version(void);
extern Oid extension_sequence(const char *name);
extern void extension_setval(Oid sequence, int64 value);
extern const char *supported_name(Oid function, const char *support_name);
extern bool sorts_as_uuid(Oid type);
extern Oid function_in_schema(Oid schema, const char *name, int nargs,
							  const Oid *types);

/* The bounds count as decoders. */
#define decoder_name(function) supported_name(function, "idgen_decoder_support")
#define generator_name(function) supported_name(function, "idgen_copy_support")

#endif /* IDGEN_EXTENSION_LOOKUP_H */
