/*
 * coordinator_try.h
 *		The time limit of the coordinator_try() that is running.
 */
#ifndef IDGEN_COORDINATOR_TRY_H
#define IDGEN_COORDINATOR_TRY_H

#include "cluster/deadline.h"

extern Deadline coordinator_deadline(void);
extern void coordinator_timed_out(char *cause);

#endif /* IDGEN_COORDINATOR_TRY_H */
