/*
 * derived_worker.h
 *		A worker ID that follows from the Citus group and the timeline.
 */
#ifndef IDGEN_DERIVED_WORKER_H
#define IDGEN_DERIVED_WORKER_H

#include "format/snowflake/layout.h"

#define NO_CITUS (-1)

extern int citus_group(void);
extern bool derived_worker_find(const Layout *layout, int *worker);
extern int derived_worker(const Layout *layout);

#endif /* IDGEN_DERIVED_WORKER_H */
