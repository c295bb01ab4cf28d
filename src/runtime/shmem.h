/*
 * shmem.h
 *		Shared memory that needs no preloading.
 */
#ifndef IDGEN_SHMEM_H
#define IDGEN_SHMEM_H

#include "port/atomics.h"

/*
 * After an upgrade, backends of two releases share these areas.  So an area's
 * name, size and layout never change once released.  New state gets a new area,
 * at the end of this list and with a name in shmem.c.
 */
typedef enum SharedArea
{
	AREA_CLOCK,
	AREA_COUNTERS,
	AREA_RESERVATION_CACHE,
	AREA_FLAKE_WORKER,
	AREA_UUID_CLOCK,
	AREA_SEQUENCER,
	AREA_BORROWED_LEAD,
	AREA_LEASES,
	AREA_EVENTS,
	AREA_DRAW,
	AREA_UUID_NODE_CLOCK,

	NUM_SHARED_AREAS
} SharedArea;

extern void shmem_reserve(void);
extern void *shmem_attach(SharedArea area, Size size, void (*initialize)(void *));

/* For an area of nothing but pg_atomic_uint64, which all start as 0. */
#define shmem_words(area, type)                                                \
	((type *) shmem_attach(area, sizeof(type), NULL))

#endif /* IDGEN_SHMEM_H */
