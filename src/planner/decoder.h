/*
 * decoder.h
 *		The functions that read a field of an ID, as the planner knows them.
 */
#ifndef IDGEN_PLANNER_DECODER_H
#define IDGEN_PLANNER_DECODER_H

#include "format/snowflake/layout.h"

#define FIELD_MASK(field) (1 << (field))

typedef struct Decoder
{
	const char *name;
	const char *bound_name;	 /* in time_bounds.c, if it gives the ID's time */
	int layout_fields;		 /* a FIELD_MASK of each Snowflake field it reads */
	bool null_within_bounds; /* IDs without a time lie among those with one */
} Decoder;

extern const Decoder *identify_decoder(Oid function);
extern bool is_bound_function(Oid function);

#endif /* IDGEN_PLANNER_DECODER_H */
