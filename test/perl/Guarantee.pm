
# What tests of the guarantee share: the generators that each must cover, the
# three clock policies, and "every ID is above all before it".

package Guarantee;

use strict;
use warnings;

use Exporter 'import';
use List::Util qw(max);
use Math::BigInt;
use Test::More;
use Time::HiRes qw(time);

our @EXPORT_OK = qw(
  @KINDS %POLICIES generate_sql time_sql ids_sql parse_ids take_ids
  newest_time lead_of ids_rise set_clock_before);

our @KINDS = qw(default js53 hazelcast flake);

# As PGOPTIONS.
our %POLICIES = (
	borrow => '',
	wait => '-c idgen.max_lead=0',
	fail => '-c idgen.max_lead=0 -c idgen.max_wait=0');

# An expression that makes an ID, as a numeric.
sub generate_sql
{
	my ($kind) = @_;
	return ($kind eq 'flake' ? 'flake_generate()' : "snowflake_nextval('$kind')") . '::numeric';
}

sub time_sql
{
	my ($kind, $id) = @_;
	return $kind eq 'flake' ? "flake_time(${id}::flake)" : "snowflake_time(${id}::bigint, '$kind')";
}

# A query that makes an ID of each kind, for parse_ids.
sub ids_sql
{
	return join(
		' UNION ALL ',
		map {
			    "SELECT '$_', id, extract(epoch FROM "
			  . time_sql($_, 'id')
			  . '), extract(epoch FROM clock_timestamp()) FROM (SELECT '
			  . generate_sql($_)
			  . ' AS id) AS made'
		} @KINDS) . ';';
}

# Returns {kind => {id, time, clock}}, where clock was read after making the ID.
sub parse_ids
{
	my ($output) = @_;
	my %ids;

	while ($output =~ /^(\w+)[|](\d+)[|]([\d.]+)[|]([\d.]+)$/gm)
	{
		$ids{$1} = { id => Math::BigInt->new($2), time => $3, clock => $4 };
	}
	BAIL_OUT("no IDs in: $output") if keys %ids != @KINDS;
	return \%ids;
}

sub take_ids
{
	my ($node, %where) = @_;
	return parse_ids($node->sql(ids_sql(), %where));
}

sub newest_time
{
	my ($ids) = @_;
	return max map { $_->{time} } values %$ids;
}

# Seconds by which the IDs lead the clock.
sub lead_of
{
	my ($ids) = @_;
	return max map { $_->{time} - $_->{clock} } values %$ids;
}

# Returns the later IDs.
sub ids_rise
{
	my ($before, $after, $name) = @_;

	local $Test::Builder::Level = $Test::Builder::Level + 1;    ## no critic (ProhibitPackageVars)
	cmp_ok($after->{$_}{id}, '>', $before->{$_}{id}, "$name: $_ rises") for @KINDS;
	return $after;
}

# Sets a running clock to some seconds, by default 5, before these IDs' time.
sub set_clock_before
{
	my ($node, $ids, $seconds) = @_;

	$node->set_clock(newest_time($ids) - ($seconds // 5) - time);
	return;
}

1;
