# frozen_string_literal: true

# An old Rails application, with integer keys and no foreign keys, is converted
# and then used. clients.pl explains the output.

require 'active_record'
require 'stringio'
require 'tempfile'

ActiveRecord::Base.establish_connection(adapter: 'postgresql', database: ENV.fetch('PGDATABASE'))
ActiveRecord::Migration.verbose = false
ActiveRecord::SchemaDumper.ignore_tables = [/^idgen_/, 'sequencer_ranges']
DB = ActiveRecord::Base.connection

ActiveRecord::Schema.define do
  enable_extension 'idgen'
  create_table(:users, id: :serial) { |t| t.text :name }
  create_table(:issues, id: :serial) { |t| t.integer :author_id, :votes, index: true }
  create_table(:comments, id: :serial) { |t| t.references :subject, polymorphic: true, type: :integer }
  create_join_table :issues, :users, column_options: { type: :integer }
end

class User < ActiveRecord::Base; end

# An issue refers to users in two ways, neither of which the database knows.
class Issue < ActiveRecord::Base
  belongs_to :author, class_name: 'User'
  has_and_belongs_to_many :users
  has_many :comments, as: :subject
end

# A comment may be about a row of any table.
class Comment < ActiveRecord::Base
  belongs_to :subject, polymorphic: true
end

def check(name, actual, expected)
  puts [name, actual.inspect, expected.inspect].join("\t")
end

def report_issue(name)
  user = User.create!(name: name)
  Issue.create!(author: user, users: [user], comments: [Comment.new], votes: 3).id
end

def read_issue(id)
  issue = Issue.find(id)
  [issue.author.name, issue.users.map(&:name), issue.comments.first.subject == issue, issue.votes]
end

# As a restart of the application would.
def run_steps(arguments)
  steps = DB.select_values("SELECT statement FROM snowflake_convert_schema(#{arguments}) ORDER BY step")
  steps.each { |statement| DB.execute(statement) }
  DB.reconnect!
  DB.schema_cache.clear!
  ActiveRecord::Base.descendants.each(&:reset_column_information)
end

def refusal
  DB.execute("SELECT snowflake_convert('users', 'id', dry_run => false)")
rescue ActiveRecord::StatementInvalid => e
  e.message.scan(/public\.\w+\.\w+/)
end

def schema
  ActiveRecord::SchemaDumper.dump(DB, StringIO.new).string
end

old = report_issue('ann')
check 'one key alone is refused', refusal, %w[public.comments.subject_id public.issues_users.user_id]

run_steps "'public', widen_only => true"
check 'once it is wide, the sequence goes on', report_issue('bob'), old + 1

run_steps "'public'"
new = report_issue('cat')
check 'after the switch, keys are Snowflake IDs', new > 2**52, true
check 'a new issue has its associations', read_issue(new), ['cat', ['cat'], true, 3]
check 'and so has an old one', read_issue(old), ['ann', ['ann'], true, 3]
check 'other integers stay', Issue.columns_hash['votes'].sql_type, 'integer'

DB.reset_pk_sequence!('users')
check 'a reset of sequences does no harm', read_issue(report_issue('dan')).first, 'dan'

Tempfile.create(['schema', '.rb']) do |file|
  dumped = schema
  File.write(file.path, dumped)
  load file.path
  check 'schema.rb loads into the same schema', schema, dumped
  check 'in which keys are Snowflake IDs', report_issue('eve') > new, true
end
