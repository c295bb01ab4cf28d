/*
 * uuid_clock.h
 *		The rising time of UUID versions 7, 1 and 6.
 */
#ifndef IDGEN_UUID_CLOCK_H
#define IDGEN_UUID_CLOCK_H

#define NSECS_PER_MS 1000000

/*
 * Version 7's counter has this many bits of fraction beyond the payload's 12,
 * and they open the low word.  With 12 alone, more than four million UUIDs a
 * second, which one backend can make, would run ahead of the clock.
 */
#define V7_EXTRA_BITS 4

extern uint64 uuid_clock_next_v7(void);
extern uint64 uuid_clock_next_ticks(void);
extern uint64 uuid_clock_next_node_ticks(void);
extern void uuid_clock_rewind(int lead_ms);

/* Milliseconds as a fixed-point number: method 3 of RFC 9562, section 6.2. */
static inline uint64
with_fraction(uint64 ms, uint64 ns, int bits)
{
	return ms << bits | (ns << bits) / NSECS_PER_MS;
}

#endif /* IDGEN_UUID_CLOCK_H */
