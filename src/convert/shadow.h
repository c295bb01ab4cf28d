/*
 * shadow.h
 *		The wide copy of a table that an online conversion keeps.  See README.
 */
#ifndef IDGEN_SHADOW_H
#define IDGEN_SHADOW_H

#include "storage/itemptr.h"
#include "utils/rel.h"

#include "catalog/access.h"

typedef enum ShadowPart
{
	PART_ROWS,
	PART_MAP,
	PART_LOG,
	NUM_PARTS
} ShadowPart;

/* The arguments of the table's trigger, one for each field. */
typedef struct ShadowState
{
	Oid parts[NUM_PARTS];
	Oid part_files[NUM_PARTS];
	Oid table_file;
	BlockNumber pages; /* of the table, when the logging began */
	uint32 is_live;
	TransactionId made_by; /* the xmin of the trigger's row */
	BlockNumber marker_page;
	uint32 marker_offset;
} ShadowState;

#define NUM_STATE_FIELDS ((int) (sizeof(ShadowState) / sizeof(uint32)))

typedef struct Shadow
{
	Relation table;
	Relation parts[NUM_PARTS];
	Oid trigger;
	ShadowState state;
	SavedRole caller; /* from begin_work() to end_work() */
} Shadow;

/* The map and the log both have these columns. */
enum
{
	ENTRY_KEY = 1,
	ENTRY_XMIN,
	ENTRY_DATA,
	NUM_ENTRY_COLUMNS = ENTRY_DATA
};

/* A row version on some page of the table, and where its copy is. */
typedef struct Place
{
	TransactionId xmin;
	OffsetNumber offset;
	ItemPointerData copy;
} Place;

/* shadow.c */
extern char *part_name(ShadowPart part, Oid table);
extern bool is_shadow_trigger(const Trigger *trigger);
extern void read_trigger(Shadow *shadow, Relation table, const Trigger *trigger);
extern bool find_trigger(Shadow *shadow, Relation table);
extern bool open_part(Shadow *shadow, ShadowPart part, LOCKMODE mode);
extern void close_parts(Shadow *shadow, LOCKMODE mode);
extern bool same_columns(TupleDesc table, TupleDesc shadow, bool may_be_wider);
extern Datum relation_options(Oid relid);
extern bool same_options(Datum a, Datum b);
extern Relation open_owned_table(Oid relid, LOCKMODE mode);
extern void begin_work(Shadow *shadow, Oid relid, LOCKMODE mode);
extern void end_work(Shadow *shadow);
extern void require_step(const Shadow *shadow, bool is_ready, const char *cause);

/* shadow_parts.c */
extern void set_trigger(Shadow *shadow, bool is_live, FunctionCallInfo fcinfo);
extern void drop_object(Oid catalog, Oid object);
extern void hide_in(Oid relid, Oid schema);

/* shadow_map.c */
extern int64 tid_key(ItemPointer tid);
extern ItemPointerData add_entry(Relation part, int64 key, TransactionId xmin,
								 const void *data, Size size);
extern void map_page(Shadow *shadow, BlockNumber page, const Place *places,
					 int count);
extern void map_row(Shadow *shadow, ItemPointer tid, const Place *place);
extern bool find_copy(Shadow *shadow, ItemPointer tid, TransactionId xmin,
					  ItemPointer copy);
extern BlockNumber pages_copied(Shadow *shadow);
extern void add_mark(Shadow *shadow, TransactionId mark);
extern bool has_mark(Shadow *shadow, TransactionId mark);

/* The shadow has missed a write, or has been compared since it went live. */
#define MARK_SPOILED InvalidTransactionId
#define MARK_VERIFIED(shadow) ((shadow)->state.made_by)

/* shadow_verify.c */
extern bool is_older_than_all_snapshots(Shadow *shadow);

#endif /* IDGEN_SHADOW_H */
