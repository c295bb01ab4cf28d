// The checks that every JavaScript ORM goes through.
//
// Each ORM declares the tables in DEFAULTS, with a key "id" and a text "item".
'use strict';

const { client, column, value } = require('./connection');
const { check } = require('./report');

// As PostgreSQL prints them.
const DEFAULTS = {
  events: 'idgen.flake_generate()',
  orders: 'idgen.snowflake_generate()',
  posts: "idgen.snowflake_generate('js53'::idgen.snowflake_layout)",
};

// Inserted at once, these get keys closer together than a JavaScript number can tell apart.
const ITEMS = Array.from({ length: 200 }, (_, i) => `item ${i}`);

const installInOwnSchema = () => client.query(process.env.OWN_SCHEMA_SQL);

// The message of what an action throws or returns.
const outcomeOf = (action) => action().then(String, (error) => error.message);

async function checkFailsWithIdgenInPublic(name, action) {
  await client.query('CREATE EXTENSION idgen');
  check(`with idgen in public, ${name} tries to drop its objects`,
    /cannot drop .* because extension idgen requires it/.test(await outcomeOf(action)), true);
  await client.query('DROP EXTENSION idgen');
}

// The tables whose columns or defaults an action writes anew, even if to the same effect.
async function tablesChangedBy(action) {
  const versions = () => column(`
    SELECT concat_ws(' ', relname, attname, pg_attribute.xmin, pg_attrdef.oid)
    FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
      LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
    WHERE relname = ANY ($1) AND attname = 'id' ORDER BY relname`, Object.keys(DEFAULTS));
  const before = await versions();
  await action();
  return (await versions()).filter((version) => !before.includes(version)).map((version) => version.split(' ')[0]);
}

// How many of ITEMS are found again by the keys that inserting them returned.
async function countFoundAgain(orm, table) {
  const keys = await orm.insert(table, ITEMS.map((item) => ({ item })));
  let found = 0;
  for (const [i, key] of keys.entries()) {
    const row = await orm.find(table, key);
    found += row && row.item === ITEMS[i] ? 1 : 0;
  }
  return found;
}

async function checkTables(orm, when) {
  for (const [table, expression] of Object.entries(DEFAULTS)) {
    check(`${when}, ${table} has its default`, await value(
      "SELECT column_default FROM information_schema.columns WHERE table_name = $1 AND column_name = 'id'", table),
    expression);
    check(`${when}, ${table} is empty`, await value(`SELECT count(*)::int FROM ${table}`), 0);
    check(`${when}, the keys of ${table} find their rows`, await countFoundAgain(orm, table), ITEMS.length);
  }
}

// "orm" has these functions:
//
//   migrate()            brings the database up to the declared tables
//   rebuild()            drops all that the tool manages, and creates it again
//   insert(table, rows)  returns the new keys
//   find(table, key)     returns the row, if there is one
async function checkOrm(orm) {
  await orm.migrate();
  await checkTables(orm, 'after a migration');
  check('a second migration changes no key', await tablesChangedBy(orm.migrate), []);

  const reservation = () => value('SELECT reserved_until FROM idgen.idgen_status');
  const before = await reservation();
  await orm.rebuild();
  check('a rebuild keeps the reservation', [before !== null, await reservation()], [true, before]);
  await checkTables(orm, 'after a rebuild');
}

module.exports = {
  ITEMS, checkFailsWithIdgenInPublic, checkOrm, countFoundAgain, installInOwnSchema, outcomeOf, tablesChangedBy,
};
