/*
 * turn_lock.h
 *		A lock for work that one backend does on behalf of all.
 *
 * It is a heavyweight lock, because a wait for that can be cancelled and an
 * error releases it.  Give it a page's tag.  Citus runs one transaction in
 * several backends of a server, and takes a wait of one for another for a
 * deadlock, except with kinds of lock that are never held for long.
 */
#ifndef IDGEN_TURN_LOCK_H
#define IDGEN_TURN_LOCK_H

#include "storage/lock.h"
#include "utils/guc.h"

/*
 * Returns false if that would mean waiting and "wait" is false.  To the user
 * this is no wait for a lock, any more than a commit is, so lock_timeout must
 * not end it.
 */
static inline bool
take_turn(const LOCKTAG *tag, bool wait)
{
	int level;

	if (LockAcquire(tag, ExclusiveLock, false, true) != LOCKACQUIRE_NOT_AVAIL)
		return true;
	if (!wait)
		return false;

	level = NewGUCNestLevel();
	(void) set_config_option("lock_timeout", "0", PGC_USERSET, PGC_S_SESSION,
							 GUC_ACTION_SAVE, true, 0, false);
	(void) LockAcquire(tag, ExclusiveLock, false, false);
	AtEOXact_GUC(true, level);
	return true;
}

#endif /* IDGEN_TURN_LOCK_H */
