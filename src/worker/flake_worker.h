/*
 * flake_worker.h
 *		The worker of this server's flakes, as idgen.flake_worker chooses it.
 */
#ifndef IDGEN_FLAKE_WORKER_H
#define IDGEN_FLAKE_WORKER_H

#include "utils/inet.h"

/*
 * If the settings give no usable worker, the first returns false and the second
 * fails.  Both work on a standby.
 */
extern bool flake_worker_find(macaddr *worker);
extern void flake_worker_current(macaddr *worker);

extern void flake_worker_forget_random(void);

#endif /* IDGEN_FLAKE_WORKER_H */
