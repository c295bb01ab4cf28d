/*
 * uuid_generate.h
 *		What idgen_reset() does to UUIDs.
 */
#ifndef IDGEN_UUID_GENERATE_H
#define IDGEN_UUID_GENERATE_H

extern void uuid_clock_rewind(int lead_ms);

#endif /* IDGEN_UUID_GENERATE_H */
