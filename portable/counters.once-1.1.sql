-- The counters, one for each length of tick; counters.sql explains them.

CREATE SEQUENCE @schema@.idgen_portable_counter_1ms INCREMENT 4398046511104 MINVALUE 0;
COMMENT ON SEQUENCE @schema@.idgen_portable_counter_1ms IS 'internal: the newest tick, and the IDs taken from it';
CREATE SEQUENCE @schema@.idgen_portable_counter_10ms INCREMENT 4398046511104 MINVALUE 0;
COMMENT ON SEQUENCE @schema@.idgen_portable_counter_10ms IS 'internal: the newest tick, and the IDs taken from it';
CREATE SEQUENCE @schema@.idgen_portable_counter_100ms INCREMENT 4398046511104 MINVALUE 0;
COMMENT ON SEQUENCE @schema@.idgen_portable_counter_100ms IS 'internal: the newest tick, and the IDs taken from it';
CREATE SEQUENCE @schema@.idgen_portable_counter_1000ms INCREMENT 4398046511104 MINVALUE 0;
COMMENT ON SEQUENCE @schema@.idgen_portable_counter_1000ms IS 'internal: the newest tick, and the IDs taken from it';

-- Any role could take an advisory lock, and autovacuum would lock a table.
CREATE VIEW @schema@.idgen_portable_lock AS SELECT;
COMMENT ON VIEW @schema@.idgen_portable_lock IS 'internal: locked while a counter moves to another tick';
