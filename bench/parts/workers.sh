# shellcheck shell=bash
# A derived and a leased worker beside a set one, and whom a slow extension of
# the lease holds up (about a minute). ROUNDS shortens the first.

# slow_calls LABEL OPTIONS: four clients draw for 10 seconds. pgbench logs each
# call's microseconds in the third column, of which the seventh were its own lag.
slow_calls() {
	local log=$SANDBOX/calls
	PGOPTIONS=$2 pgbench --no-vacuum --client=4 --jobs=4 --rate=2000 --time=10 \
		--log --log-prefix="$log" --file=- >/dev/null <<<'SELECT snowflake_nextval()'
	awk -v label="$1" '$3 - $7 > 200000 { slow++ }
		END { print label ": " slow + 0 " of " NR " calls took over 200 ms" }' "$log".*
	rm "$log".*
}

part_workers() {
	sql --set rounds="${ROUNDS:-201}" -f bench/workers.sql

	# Each extension now takes 300 ms, and leaves a row to count.
	sql <<-'END'
		SET idgen.worker_id = -1;
		SELECT FROM idgen_reset(dry_run => false) \g /dev/null
		CREATE TABLE extensions (worker int);
		CREATE FUNCTION slow_extension() RETURNS trigger LANGUAGE plpgsql AS
			'BEGIN PERFORM pg_sleep(0.3); INSERT INTO public.extensions VALUES (NEW.worker); RETURN NEW; END';
		CREATE TRIGGER slow AFTER UPDATE ON idgen_worker_leases FOR EACH ROW EXECUTE FUNCTION slow_extension();
		ALTER TABLE idgen_worker_leases ENABLE ALWAYS TRIGGER slow;
	END
	slow_calls set ''
	slow_calls leased '-c idgen.worker_id=-1 -c idgen.lease=2s'
	sql --tuples-only --no-align -c "SELECT 'The lease was extended ' || count(*) || ' times.' FROM extensions" \
		-c 'DROP FUNCTION slow_extension CASCADE'
}
