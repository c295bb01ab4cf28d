/*
 * shmem.h
 *		Shared memory that needs no preloading.
 */
#ifndef IDGEN_SHMEM_H
#define IDGEN_SHMEM_H

typedef enum SharedArea
{
	AREA_CLOCK,
	AREA_COUNTERS,
	AREA_RESERVATION_CACHE,
	AREA_FLAKE_WORKER,
	AREA_UUID_CLOCK,
	AREA_SEQUENCER,
	NUM_SHARED_AREAS
} SharedArea;

extern void shmem_preload(void);
extern void *shmem_attach(SharedArea area, Size size, void (*initialize)(void *));

#endif /* IDGEN_SHMEM_H */
