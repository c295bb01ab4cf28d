/*
 * time_bounds.h
 *		What the functions that plans call share, with each other and with the planner.
 */
#ifndef IDGEN_PLANNER_TIME_BOUNDS_H
#define IDGEN_PLANNER_TIME_BOUNDS_H

/* time_bounds.c */
extern void parse_bound_operator(Datum name, bool *less, bool *or_equal);

/* rounding.c */
extern int64 longest_unit_usecs(Datum name);

#endif /* IDGEN_PLANNER_TIME_BOUNDS_H */
