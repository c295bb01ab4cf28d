/*
 * layout.h
 *		Snowflake layouts: which bits of an ID mean what.
 */
#ifndef IDGEN_LAYOUT_H
#define IDGEN_LAYOUT_H

#include "nodes/primnodes.h"

#include "format/tick.h"

#define LAYOUT_MAX_BITS 63

/* These values are part of the binary format. */
typedef enum LayoutField
{
	FIELD_DATACENTER,
	FIELD_WORKER,
	FIELD_SEQUENCE,
	FIELD_TIME,
	NUM_FIELDS
} LayoutField;

/*
 * A snowflake_layout, in memory and on disk.  It has no padding and one
 * spelling for each layout, so equal layouts have equal bytes.
 */
typedef struct Layout
{
	int64 epoch_ms;
	uint8 unit;				 /* a TickUnit */
	uint8 bits[NUM_FIELDS];	 /* 0 for a field it lacks */
	uint8 shift[FIELD_TIME]; /* likewise; time lies above all the others */
} Layout;

StaticAssertDecl(sizeof(Layout) == 16, "snowflake_layout is declared as 16 bytes");

typedef struct LayoutPreset
{
	const char *name; /* NULL ends the list */
	Layout layout;
} LayoutPreset;

extern const LayoutPreset layout_presets[];

#define DEFAULT_LAYOUT (&layout_presets[0].layout)
#define JS53_LAYOUT (&layout_presets[1].layout)

#define PG_GETARG_LAYOUT(n) ((const Layout *) PG_GETARG_POINTER(n))

/* layout.c */
extern const char *const layout_field_names[NUM_FIELDS + 1]; /* NULL ends it */
extern const char *layout_add_field(Layout *layout, LayoutField field, int bits);
extern const char *layout_validate(const Layout *layout);
extern int layout_order(const Layout *layout, LayoutField fields[NUM_FIELDS]);
extern int64 layout_starts_ms(const Layout *layout);
extern int64 layout_ends_ms(const Layout *layout);
extern char *layout_fields_text(const Layout *layout);
extern const char *layout_text(const Layout *layout);

/* layout_parse.c */
extern bool layout_parse(const char *text, Layout *layout, Node *escontext);

/* layout_epoch.c */
extern const char *layout_parse_epoch(const char *text, int64 *epoch_ms);

/* NULL unless the argument is a constant. */
static inline const Layout *
constant_layout(const Node *argument)
{
	if (!IsA(argument, Const) || ((const Const *) argument)->constisnull)
		return NULL;
	return (const Layout *) DatumGetPointer(((const Const *) argument)->constvalue);
}

static inline bool
layout_equal(const Layout *a, const Layout *b)
{
	return memcmp(a, b, sizeof(Layout)) == 0;
}

static inline int
layout_shift(const Layout *layout, LayoutField field)
{
	if (field != FIELD_TIME)
		return layout->shift[field];
	return layout->bits[FIELD_DATACENTER] + layout->bits[FIELD_WORKER] +
		   layout->bits[FIELD_SEQUENCE];
}

static inline int
layout_total_bits(const Layout *layout)
{
	return layout_shift(layout, FIELD_TIME) + layout->bits[FIELD_TIME];
}

/* The largest value of a field; 0 if the layout lacks it. */
static inline int64
layout_max(const Layout *layout, LayoutField field)
{
	return (INT64CONST(1) << layout->bits[field]) - 1;
}

/*
 * The smallest ID of the layout, which is the first of a tick.
 *
 * Our own two presets begin some days after their epochs, so that a serial key
 * is no ID of either, and a js53 ID is none of "default".  Every other layout
 * begins at 0, as in the system that it comes from.
 */
static inline int64
layout_first_id(const Layout *layout)
{
	if (layout_equal(layout, DEFAULT_LAYOUT))
		return INT64CONST(1) << 52;
	return layout_equal(layout, JS53_LAYOUT) ? INT64CONST(1) << 40 : 0;
}

/* The tick of that ID, counted from the epoch. */
static inline int64
layout_first_tick(const Layout *layout)
{
	return layout_first_id(layout) >> layout_shift(layout, FIELD_TIME);
}

/* Is this number an ID of the layout? */
static inline bool
layout_holds(const Layout *layout, int64 id)
{
	return id >= layout_first_id(layout) && id >> layout_total_bits(layout) == 0;
}

static inline int64
layout_extract(const Layout *layout, LayoutField field, int64 id)
{
	return (id >> layout_shift(layout, field)) & layout_max(layout, field);
}

/* Every value must fit its field.  "ticks" counts from the layout's epoch. */
static inline int64
layout_pack(const Layout *layout, int64 ticks, int64 datacenter, int64 worker,
			int64 sequence)
{
	return ticks << layout_shift(layout, FIELD_TIME) |
		   datacenter << layout->shift[FIELD_DATACENTER] |
		   worker << layout->shift[FIELD_WORKER] |
		   sequence << layout->shift[FIELD_SEQUENCE];
}

#endif /* IDGEN_LAYOUT_H */
