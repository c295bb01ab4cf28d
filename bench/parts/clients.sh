# shellcheck shell=bash
# Single-row inserts from 1 to 32 clients (about 2 minutes).

# pgbench logs each transaction's microseconds in the third column.
part_clients() {
	local round clients key log=$SANDBOX/latency
	sql -c 'CREATE TABLE client_runs (round int, clients int, key text, tps float8, p99_ms float8)'
	for round in 1 2 3 4 5; do
		for clients in 1 2 8 32; do
			for key in $(keys | if ((round % 2)); then cat; else tac; fi); do
				sql -c "CALL recreate_target('$key')"
				pgbench --no-vacuum --protocol=prepared --client="$clients" --time=1 \
					--log --log-prefix="$log" --file=- >/dev/null <<<'INSERT INTO target (n) VALUES (1)'
				cut -d ' ' -f 3 "$log".* | sort -n | awk -v run="$round,$clients,$key" \
					'{ us[NR] = $1 } END { print run "," NR "," us[int(NR * 0.99)] / 1000 }' |
					sql -c 'COPY client_runs FROM STDIN (FORMAT csv)'
				rm "$log".*
			done
		done
	done
	sql -f bench/clients.sql
}
