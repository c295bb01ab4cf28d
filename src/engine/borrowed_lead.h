/*
 * borrowed_lead.h
 *		Telling a lead that was borrowed from a step back of the clock.
 */
#ifndef IDGEN_BORROWED_LEAD_H
#define IDGEN_BORROWED_LEAD_H

extern void borrowed_lead_note(int64 until_ms, int64 now_ms);
extern int64 borrowed_lead_origin_ms(int64 time_ms);
extern void borrowed_lead_forget(void);

#endif /* IDGEN_BORROWED_LEAD_H */
