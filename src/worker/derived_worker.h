/*
 * derived_worker.h
 *		A worker ID that needs no setting and no coordinator.
 */
#ifndef IDGEN_DERIVED_WORKER_H
#define IDGEN_DERIVED_WORKER_H

#include "format/snowflake/layout.h"

/*
 * If the Citus group does not fit, the first returns false and the second
 * fails.  Neither is for use on a standby.
 */
extern bool derived_worker_find(const Layout *layout, uint32 resets, int *worker);
extern int derived_worker(const Layout *layout, uint32 resets);

#endif /* IDGEN_DERIVED_WORKER_H */
