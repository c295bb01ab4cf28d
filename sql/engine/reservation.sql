COMMENT ON SEQUENCE idgen_reservation IS
	'a time that no Snowflake or Flake ID of this database has reached; kept by idgen, and shown in idgen_status';
