// idgen through Drizzle, and drizzle-kit's push and pull.
'use strict';

const { spawnSync } = require('child_process');
const fs = require('fs');
const os = require('os');
const path = require('path');
const { eq } = require('drizzle-orm');
const { drizzle } = require('drizzle-orm/node-postgres');
const { require: requireTypeScript } = require('tsx/cjs/api');
const { client, runConnected } = require('./connection');
const {
  ITEMS, checkFailsWithIdgenInPublic, checkOrm, countFoundAgain, installInOwnSchema, tablesChangedBy,
} = require('./orm');
const { check } = require('./report');

const KIT = path.join(path.dirname(require.resolve('drizzle-kit')), 'bin.cjs');
const SCHEMA = fs.readFileSync(require.resolve('./drizzle_schema'), 'utf8');

const db = drizzle(client);
const project = fs.mkdtempSync(path.join(os.tmpdir(), 'drizzle-'));

function write(name, text) {
  fs.writeFileSync(path.join(project, name), text);
  return path.join(project, name);
}

// Returns what it prints, since its exit status is 0 even after an SQL error.
async function kit(...args) {
  const { stdout, stderr } = spawnSync(process.execPath, [KIT, ...args], { cwd: project, encoding: 'utf8' });
  return stdout + stderr;
}

function push(schema) {
  write('schema.ts', schema);
  return kit('push', '--force');
}

const queriesOn = (tables) => ({
  insert: async (name, rows) => (await db.insert(tables[name]).values(rows).returning()).map((row) => row.id),
  find: async (name, key) => (await db.select().from(tables[name]).where(eq(tables[name].id, key)))[0],
});

// An empty URL leaves everything to the PG* variables.
function configure() {
  write('drizzle.config.json', JSON.stringify({
    dialect: 'postgresql', schema: 'schema.ts', out: 'pulled', dbCredentials: { url: 'postgres://' },
  }));
}

async function pushed() {
  await checkOrm({
    migrate: () => push(SCHEMA),
    rebuild: () => push('').then(() => push(SCHEMA)),
    ...queriesOn(require('./drizzle_schema')),
  });
  check('push says that nothing is left to do', /No changes detected/.test(await push(SCHEMA)), true);
  check('a layout without its cast is drift',
    await tablesChangedBy(() => push(SCHEMA.replace('::idgen.snowflake_layout', ''))), ['posts']);
}

async function pulled() {
  await kit('pull');
  const schema = fs.readFileSync(path.join(project, 'pulled', 'schema.ts'), 'utf8');
  const load = (name, text) => queriesOn(requireTypeScript(write(name, text), __filename));
  const asPulled = load('as_pulled.ts', schema);
  const corrected = load('corrected.ts', schema.replace(/bigint[(]{ mode: "number"/g, 'bigint({ mode: "bigint"'));

  check('pushing what was pulled changes nothing', /No changes detected/.test(await push(schema)), true);
  check('as pulled, most 64-bit keys miss their rows',
    await countFoundAgain(asPulled, 'orders') < ITEMS.length / 2, true);
  check('as pulled, js53 keys find theirs', await countFoundAgain(asPulled, 'posts'), ITEMS.length);
  check('in the mode "bigint", 64-bit keys do too', await countFoundAgain(corrected, 'orders'), ITEMS.length);
}

async function onSearchPath() {
  await client.query(`ALTER DATABASE ${client.database} SET search_path = public, idgen`);
  check('with idgen on the search path, every qualified default is drift',
    await tablesChangedBy(() => push(SCHEMA)), ['events', 'orders', 'posts']);
}

runConnected(
  configure, () => checkFailsWithIdgenInPublic('push', () => push('')), installInOwnSchema, pushed, pulled,
  onSearchPath, () => fs.rmSync(project, { recursive: true }));
