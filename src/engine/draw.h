/*
 * draw.h
 *		The random number that sets this run of the server apart.
 */
#ifndef IDGEN_DRAW_H
#define IDGEN_DRAW_H

extern int64 draw_choice(int64 choices, uint32 resets);
extern uint32 draw_first_sequence(uint64 tick, int sequence_bits, uint32 resets);
extern void draw_log_worker(int worker_bits, int worker);

#endif /* IDGEN_DRAW_H */
