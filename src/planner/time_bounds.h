/*
 * time_bounds.h
 *		The ID at which a comparison with a time turns from false to true.
 */
#ifndef IDGEN_PLANNER_TIME_BOUNDS_H
#define IDGEN_PLANNER_TIME_BOUNDS_H

extern int64 longest_unit_usecs(Datum name);

#endif /* IDGEN_PLANNER_TIME_BOUNDS_H */
