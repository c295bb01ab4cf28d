
# New partitions, and rows that leave the default partition, under logical replication.

use strict;
use warnings;

use IdgenNode;
use Test::More;

my $publisher = IdgenNode->create('publisher', init => [ allows_streaming => 'logical' ], conf => 'fsync = off');
my $subscriber = IdgenNode->create('subscriber', conf => "fsync = off\nwal_retrieve_retry_interval = 100ms");
my @both = ($publisher, $subscriber);

sub create_month
{
	my ($table, $month) = @_;
	return "SELECT idgen_create_partitions('$table', '2025-$month-01Z', '2025-$month-02Z', '1 month')";
}

sub fill_month
{
	my ($table, $month) = @_;
	return "INSERT INTO $table SELECT snowflake_min('2025-$month-15Z', 'default') + n, n FROM generate_series(1, 100) AS n";
}

sub await_copy
{
	return $subscriber->await("SELECT bool_and(srsubstate = 'r') FROM pg_subscription_rel");
}

# Everything that the publisher did before has arrived once this row has.
sub arrives
{
	my ($table, $name) = @_;
	my $marker = $publisher->sql("INSERT INTO $table VALUES (snowflake_generate(), 0) RETURNING id");
	my $rows = "SELECT count(*), md5(string_agg(id || ' ' || n, ',' ORDER BY id)) FROM $table";

	$subscriber->await("SELECT EXISTS (SELECT FROM $table WHERE id = $marker)");
	is($subscriber->sql($rows), $publisher->sql($rows), $name);
	return;
}

for my $table (qw(by_root by_leaf))
{
	$_->sql(
		"CREATE TABLE $table (id bigint DEFAULT snowflake_generate(), n int) PARTITION BY RANGE (id);
		 CREATE TABLE ${table}_rest PARTITION OF $table DEFAULT;
		 ALTER TABLE $table REPLICA IDENTITY FULL") for @both;
	$publisher->sql(fill_month($table, '01'));
}
$publisher->sql(
	'CREATE ROLE copier LOGIN REPLICATION;
	 GRANT SELECT ON ALL TABLES IN SCHEMA public TO copier;
	 ALTER TABLE by_leaf ENABLE ROW LEVEL SECURITY;
	 CREATE POLICY copy_all ON by_leaf TO copier USING (true);
	 CREATE PUBLICATION roots FOR TABLE by_root WITH (publish_via_partition_root);
	 CREATE PUBLICATION leaves FOR TABLE by_leaf');
$subscriber->sql("CREATE SUBSCRIPTION copy CONNECTION '@{[ $publisher->connstr ]} dbname=postgres user=copier' PUBLICATION roots, leaves");
await_copy();

like($publisher->error_of(create_month('by_leaf', '01')),
	qr/55000.*publication leaves/s, 'rows stay in a default partition that is published as a table of its own');
like($subscriber->error_of(create_month('by_leaf', '01')), qr/55000.*a subscription/s, 'and in one that is subscribed to');

$_->sql(create_month('by_leaf', '02')) for @both;
$publisher->sql(fill_month('by_leaf', '02'));
$subscriber->sql('ALTER SUBSCRIPTION copy REFRESH PUBLICATION');
await_copy();
$publisher->sql('UPDATE by_leaf_p2025_02 SET n = -n WHERE n < 10; DELETE FROM by_leaf_p2025_02 WHERE n > 90');
arrives('by_leaf', 'a new partition is copied under row security, and its updates and deletes follow without a key');

$publisher->sql("INSERT INTO by_leaf VALUES (snowflake_min(now(), 'default'), 0)");
is($publisher->error_of('BEGIN; ' . $publisher->sql("SELECT hint FROM idgen_check() WHERE subject = 'public.by_leaf'")),
	'', "the check's hint begins after the rows that cannot move");

like($publisher->error_of(create_month('by_root', '01')),
	qr/55000.*replica identity, which public.by_root_rest lacks/s, 'rows do not move if a subscriber could not find them');
$_->sql('ALTER TABLE by_root_rest REPLICA IDENTITY FULL') for @both;

$publisher->sql("ALTER PUBLICATION roots SET (publish = 'insert')");
like($publisher->error_of(create_month('by_root', '01')), qr/55000.*publication roots sends only one/s, 'nor if it would get half of that');
$publisher->sql("ALTER PUBLICATION roots SET (publish = 'insert, update, delete')");

my @wider = ('FOR ALL TABLES', 'FOR TABLE by_root_rest WITH (publish_via_partition_root)');
push @wider, 'FOR TABLES IN SCHEMA public' if $publisher->major >= 15;
for my $tables (@wider)
{
	like($publisher->error_of("BEGIN; CREATE PUBLICATION another $tables; " . create_month('by_root', '01')),
		qr/55000.*publication another/s, "nor under a publication $tables");
}

$_->sql(create_month('by_root', '01')) for $subscriber, $publisher;
$subscriber->sql('ALTER SUBSCRIPTION copy REFRESH PUBLICATION');
$publisher->sql('UPDATE by_root SET n = -n WHERE n < 10');
arrives('by_root', 'through the root, both ends move their rows and stay equal');
is($subscriber->sql('SELECT count(*) FROM by_root_p2025_01'), 100, 'in the new partition');

done_testing();
