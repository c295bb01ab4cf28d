/*
 * timed_subxact.h
 *		Running code that may fail or hang, and living on.
 */
#ifndef IDGEN_TIMED_SUBXACT_H
#define IDGEN_TIMED_SUBXACT_H

typedef struct TimedResult
{
	bool timed_out;
	ErrorData *error; /* NULL on success */
} TimedResult;

extern TimedResult run_with_timeout(int timeout_ms, void (*work)(void *),
									void *arg);
extern long deadline_remaining_ms(void);

#endif /* IDGEN_TIMED_SUBXACT_H */
