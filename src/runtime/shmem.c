/*
 * shmem.c
 *		Shared memory that needs no preloading.
 *
 * Each area is a pinned DSM segment, made by the first backend that asks for
 * it.  It lasts until the server stops or restarts after a crash.
 *
 * From PostgreSQL 17 the DSM registry finds the segments.  Before that their
 * handles live in the main segment, guarded by AddinShmemInitLock.  Nothing
 * more goes there: a library loaded late gets only the spare room, which one
 * overflow of the lock table cuts to a few kB.
 */
#include "postgres.h"

#include "compat.h"

#include "storage/dsm.h"
#include "storage/lwlock.h"
#include "storage/shmem.h"

#include "runtime/shmem.h"

static const char *const area_names[NUM_SHARED_AREAS] = {
	[AREA_CLOCK] = "idgen 0",
	[AREA_COUNTERS] = "idgen 1",
	[AREA_RESERVATION_CACHE] = "idgen 2",
	[AREA_FLAKE_WORKER] = "idgen 3",
	[AREA_UUID_CLOCK] = "idgen 4",
	[AREA_SEQUENCER] = "idgen 5",
	[AREA_BORROWED_LEAD] = "idgen borrowed lead",
	[AREA_LEASES] = "idgen leases",
	[AREA_EVENTS] = "idgen events",
	[AREA_DRAW] = "idgen draw",
	[AREA_UUID_NODE_CLOCK] = "idgen UUID node clock",
};

#ifdef HAVE_DSM_REGISTRY

void
shmem_reserve(void)
{
}

static void *
map_area(SharedArea area, Size size, void (*initialize)(void *))
{
	bool found;

	return GetNamedDSMSegment(area_names[area], size, initialize, &found);
}

#else

/*
 * The server refuses to find an entry by another size than it was made with,
 * and the last release's backends have these two.
 */
#define NUM_FIRST_AREAS (AREA_SEQUENCER + 1)
#define MAX_LATER_AREAS 32

StaticAssertDecl(NUM_SHARED_AREAS <= NUM_FIRST_AREAS + MAX_LATER_AREAS,
				 "too many shared areas");

static void
hint_at_preloading(void *arg)
{
	errhint("Add idgen to shared_preload_libraries and restart the server.");
}

/* Caller holds AddinShmemInitLock. */
static dsm_handle *
find_entry(const char *name, int count)
{
	ErrorContextCallback context = {.previous = error_context_stack,
									.callback = hint_at_preloading};
	dsm_handle *handles;
	bool found;

	error_context_stack = &context;
	handles = ShmemInitStruct(name, count * sizeof(dsm_handle), &found);
	error_context_stack = context.previous;

	if (!found)
		for (int i = 0; i < count; i++)
			handles[i] = DSM_HANDLE_INVALID;
	return handles;
}

static dsm_handle *
find_handle(SharedArea area)
{
	if (area < NUM_FIRST_AREAS)
		return &find_entry("idgen", NUM_FIRST_AREAS)[area];
	return &find_entry("idgen later areas",
					   MAX_LATER_AREAS)[area - NUM_FIRST_AREAS];
}

/*
 * When preloaded, place the handles before anything can use up the spare room.
 * They are too small to need a request of their own.
 */
void
shmem_reserve(void)
{
	LWLockAcquire(AddinShmemInitLock, LW_EXCLUSIVE);
	for (int area = 0; area < NUM_SHARED_AREAS; area++)
		find_handle(area);
	LWLockRelease(AddinShmemInitLock);
}

static void *
map_area(SharedArea area, Size size, void (*initialize)(void *))
{
	dsm_handle *handle;
	dsm_segment *segment;

	LWLockAcquire(AddinShmemInitLock, LW_EXCLUSIVE);
	handle = find_handle(area);
	if (*handle == DSM_HANDLE_INVALID)
	{
		segment = dsm_create(size, 0);
		initialize(dsm_segment_address(segment));
		dsm_pin_segment(segment);
		*handle = dsm_segment_handle(segment);
	}
	else if ((segment = dsm_attach(*handle)) == NULL)
		elog(ERROR, "could not map shared area \"%s\"", area_names[area]);
	dsm_pin_mapping(segment);
	LWLockRelease(AddinShmemInitLock);

	return dsm_segment_address(segment);
}

#endif /* HAVE_DSM_REGISTRY */

/* The registry does not tell an initializer the size. */
static Size attaching_size;

static void
zero_words(void *area)
{
	for (Size i = 0; i < attaching_size / sizeof(pg_atomic_uint64); i++)
		pg_atomic_init_u64((pg_atomic_uint64 *) area + i, 0);
}

/*
 * Returns the address of an area, valid for the rest of this backend's life.
 *
 * One backend per run of the server calls "initialize", under an LWLock and on
 * memory that need not be zeroed.  It must not fail.
 */
void *
shmem_attach(SharedArea area, Size size, void (*initialize)(void *))
{
	static void *addresses[NUM_SHARED_AREAS];

	if (unlikely(addresses[area] == NULL))
	{
		attaching_size = size;
		addresses[area] = map_area(area, size,
								   initialize ? initialize : zero_words);
	}
	return addresses[area];
}
