# frozen_string_literal: true

# idgen through ActiveRecord: migrations, schema.rb and fixtures. clients.pl
# explains the output.

require 'active_record'
require 'active_record/fixtures'
require 'stringio'
require 'tmpdir'

ActiveRecord::Base.establish_connection(adapter: 'postgresql', database: ENV.fetch('PGDATABASE'))
ActiveRecord::Migration.verbose = false
ActiveRecord::SchemaDumper.ignore_tables = [/^idgen_/, 'sequencer_ranges']
DB = ActiveRecord::Base.connection

class Order < ActiveRecord::Base; end
class Event < ActiveRecord::Base; end

def check(name, actual, expected)
  puts [name, actual.inspect, expected.inspect].join("\t")
end

def schema
  ActiveRecord::SchemaDumper.dump(DB, StringIO.new).string
end

def worker_of(order)
  Order.where(id: order.id).pick(Arel.sql("snowflake_worker(id, 'js53')"))
end

# Returns the class of the error, if there is one.
def load_fixtures(directory, table)
  File.write("#{directory}/#{table}.yml", "first:\n  item: tea\n")
  ActiveRecord::FixtureSet.create_fixtures(directory, [table])
  nil
rescue ActiveRecord::StatementInvalid => e
  e.cause.class
end

ActiveRecord::Schema.define do
  enable_extension 'idgen'
  create_table(:orders, id: :bigint, default: -> { "snowflake_generate('js53')" }) { |t| t.text :item }
  create_table(:events, id: :uuid, default: -> { 'flake_generate()' }) { |t| t.text :item }
  create_table(:tokens, id: :uuid, default: -> { 'uuid_v7()' })
end

Dir.mktmpdir do |directory|
  dumped = schema
  File.write("#{directory}/schema.rb", dumped)
  DB.execute('DROP TABLE orders, events, tokens; DROP EXTENSION idgen')
  load "#{directory}/schema.rb"
  check 'schema.rb keeps the defaults', dumped.scan(/default: -> \{ "\(?(\w+)/).flatten,
        %w[flake_generate snowflake_generate uuid_v7]
  check 'and loads into the same schema', schema, dumped

  check 'create gets a Snowflake key', worker_of(Order.create!), 7
  ids = Order.insert_all!([{ item: 'jam' }, { item: 'oil' }]).rows.flatten
  check 'insert_all gets the keys', Order.find(ids).map(&:item), %w[jam oil]
  check 'a flake in a uuid column finds its row', Event.find(Event.create!(item: 'paid').id).item, 'paid'

  check 'fixtures load', %w[orders events].map { |table| load_fixtures(directory, table) }, [nil, nil]
  check 'and are found by label', Order.find(ActiveRecord::FixtureSet.identify(:first)).item, 'tea'
  check 'keys go on after them', worker_of(Order.create!), 7

  DB.create_table(:sales, id: :bigint, default: -> { 'snowflake_nextval()' }) { |t| t.text :item }
  check 'fixtures take snowflake_nextval() for a sequence', load_fixtures(directory, 'sales'), PG::UndefinedTable
end

# What rake db:truncate_all does.
DB.execute("SELECT sequencer_create('tickets', start => 501)")
DB.truncate_tables(*DB.tables)
check 'truncating every table empties those of the application', Order.count, 0
check "and keeps the coordinator's records", DB.select_values('SELECT granted_through FROM idgen_sequencers'), [500]

DB.execute('CREATE TABLE logs (id flake PRIMARY KEY DEFAULT flake_generate(), parent flake)')
Log = Class.new(ActiveRecord::Base)
warnings = $stderr = StringIO.new
check 'schema.rb cannot hold a flake column', schema.include?('Could not dump table "logs"'), true
check 'which a model reads as a string', Log.find(Log.create!(parent: '8mwEUwfHiUoYBkARvO').id).parent,
      '8mwEUwfHiUoYBkARvO'
$stderr = STDERR
check 'with a warning', warnings.string.include?('unknown OID'), true

DB.execute("DROP EXTENSION idgen CASCADE; #{ENV.fetch('OWN_SCHEMA_SQL')}")
check "schema.rb forgets an extension's own schema", schema[/enable_extension "idgen.*/], 'enable_extension "idgen"'
