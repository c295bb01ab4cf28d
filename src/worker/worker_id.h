/*
 * worker_id.h
 *		Which worker Snowflake IDs and flakes get.
 */
#ifndef IDGEN_WORKER_ID_H
#define IDGEN_WORKER_ID_H

#include "engine/reservation.h"
#include "format/snowflake/layout.h"

#define TURNS 4 /* see timeline.c */

typedef enum WorkerSource
{
	SOURCE_SETTING,
	SOURCE_LEASED,
	SOURCE_DERIVED
} WorkerSource;

/* A worker for one layout, and the ID times that it may be used for. */
typedef struct WorkerView
{
	uint64 version; /* void once configuration_version differs */
	int worker;
	int64 since_ms;
	int64 until_ms;
	uint32 resets; /* the reservation cache's generation */

	/* Only for a lease; see LeaseRef. */
	pg_atomic_uint32 *shared_generation;
	uint32 generation;
} WorkerView;

extern WorkerSource worker_source(void);
extern WorkerView worker_view_for(const Layout *layout, int64 id_ms);
extern int derived_worker(const Layout *layout, uint32 resets, bool missing_ok);
extern int timeline_turn(void);
extern bool flake_worker_find(uint64 *worker, bool missing_ok);
extern void flake_worker_forget_random(void);

/*
 * May the worker go with the value that generator_next() has just issued?  Ask
 * afterwards: its compare-and-swap orders this check after any change before
 * it.
 */
static inline bool
worker_view_holds(const WorkerView *view)
{
	return view->resets == my_reservation.generation &&
		   (view->shared_generation == NULL ||
			view->generation == pg_atomic_read_u32(view->shared_generation));
}

#endif /* IDGEN_WORKER_ID_H */
