/*
 * shared_area.h
 *		Shared memory that needs no preloading.
 */
#ifndef IDGEN_SHARED_AREA_H
#define IDGEN_SHARED_AREA_H

typedef enum SharedArea
{
	AREA_CLOCK,
	AREA_COUNTERS,
	AREA_LEDGER,
	AREA_FLAKE_WORKER,
	AREA_UUID_CLOCK,
	AREA_SEQUENCER,
	NUM_SHARED_AREAS
} SharedArea;

extern void shared_area_preload(void);
extern void *shared_area_attach(SharedArea area, Size size,
								void (*initialize)(void *));

#endif /* IDGEN_SHARED_AREA_H */
