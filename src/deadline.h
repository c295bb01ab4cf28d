/*
 * deadline.h
 *		Running code that may fail or hang, and living on.
 */
#ifndef IDGEN_DEADLINE_H
#define IDGEN_DEADLINE_H

typedef struct Attempt
{
	bool timed_out;
	ErrorData *error; /* NULL on success */
} Attempt;

extern Attempt deadline_attempt(int timeout_ms, void (*work)(void *), void *arg);
extern long deadline_remaining_ms(void);

#endif /* IDGEN_DEADLINE_H */
