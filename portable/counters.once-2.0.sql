-- The counters' marks, which counters.sql explains, and the sequences behind lastval().

CREATE SEQUENCE @schema@.idgen_portable_mark_1ms MINVALUE 0;
COMMENT ON SEQUENCE @schema@.idgen_portable_mark_1ms IS 'internal: the newest tick, in Unix nanoseconds';
CREATE SEQUENCE @schema@.idgen_portable_mark_10ms MINVALUE 0;
COMMENT ON SEQUENCE @schema@.idgen_portable_mark_10ms IS 'internal: the newest tick, in Unix nanoseconds';
CREATE SEQUENCE @schema@.idgen_portable_mark_100ms MINVALUE 0;
COMMENT ON SEQUENCE @schema@.idgen_portable_mark_100ms IS 'internal: the newest tick, in Unix nanoseconds';
CREATE SEQUENCE @schema@.idgen_portable_mark_1000ms MINVALUE 0;
COMMENT ON SEQUENCE @schema@.idgen_portable_mark_1000ms IS 'internal: the newest tick, in Unix nanoseconds';

CREATE SEQUENCE @schema@.idgen_portable_last_default MINVALUE 0 CYCLE;
COMMENT ON SEQUENCE @schema@.idgen_portable_last_default IS 'internal: what lastval() reports after an ID of the default layout';
CREATE SEQUENCE @schema@.idgen_portable_last_js53 MINVALUE 0 CYCLE;
COMMENT ON SEQUENCE @schema@.idgen_portable_last_js53 IS 'internal: what lastval() reports after an ID of js53';
CREATE SEQUENCE @schema@.idgen_portable_last_other MINVALUE 0 CYCLE;
COMMENT ON SEQUENCE @schema@.idgen_portable_last_other IS 'internal: what lastval() reports after an ID of another layout';
