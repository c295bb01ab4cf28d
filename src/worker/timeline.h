/*
 * timeline.h
 *		A small number that changes with every promotion.
 */
#ifndef IDGEN_TIMELINE_H
#define IDGEN_TIMELINE_H

#define TURNS 4

extern int timeline_turn(void);

#endif /* IDGEN_TIMELINE_H */
