/*
 * registry_name.h
 *		Names of sequencers and nodes.
 */
#ifndef IDGEN_REGISTRY_NAME_H
#define IDGEN_REGISTRY_NAME_H

extern char *registry_name(const text *given);

#endif /* IDGEN_REGISTRY_NAME_H */
