// idgen through Prisma's client and db push, on its engines that need no download.
'use strict';

const { spawn } = require('child_process');
const fs = require('fs');
const os = require('os');
const path = require('path');
const { PrismaPg } = require('@prisma/adapter-pg');
const { runConnected } = require('./connection');
const { checkOrm, installInOwnSchema, tablesChangedBy } = require('./orm');
const { check } = require('./report');

const MODELS = `
model orders {
  id   BigInt  @id @default(dbgenerated("idgen.snowflake_generate()"))
  item String?
}
model posts {
  id   BigInt  @id @default(dbgenerated("idgen.snowflake_generate('js53'::idgen.snowflake_layout)"))
  item String?
}
model events {
  id   String  @id @default(dbgenerated("idgen.flake_generate()")) @db.Uuid
  item String?
}`;

const HEADER = `
datasource db {
  provider = "postgresql"
  url      = "postgresql://"
}
generator client {
  provider   = "prisma-client-js"
  engineType = "client"
  output     = "client"
}`;

// The adapter cannot read the catalogs' types name (19) and "char" (18), so it is told that they are text.
const CONFIG = `
const { PrismaPg } = require('@prisma/adapter-pg');
const { Result } = require('pg');
const { addFields } = Result.prototype;
const AS_TEXT = { 18: 25, 19: 25, 1003: 1009 };
Result.prototype.addFields = function (fields) {
  addFields.call(this, fields.map((f) => ({ ...f, dataTypeID: AS_TEXT[f.dataTypeID] || f.dataTypeID })));
};
module.exports = { experimental: { adapter: true }, engine: 'js', adapter: async () => new PrismaPg({}) };`;

const project = fs.mkdtempSync(path.join(os.tmpdir(), 'prisma-'));
let db;

// The variables keep it from asking any other host for news or engines. It lingers
// for a minute after it has reported success, so it is stopped then.
async function prisma(models, ...args) {
  fs.writeFileSync(path.join(project, 'schema.prisma'), HEADER + models);
  const child = spawn(process.execPath, [require.resolve('prisma/build/index.js'), ...args], {
    cwd: project,
    env: { ...process.env, CHECKPOINT_DISABLE: '1', PRISMA_ENGINES_MIRROR: 'http://127.0.0.1:1' },
  });
  let output = '';
  child.stderr.on('data', (text) => { output += text; });
  for await (const text of child.stdout) {
    output += text;
    if (/in sync with|Generated Prisma Client/.test(output)) {
      child.kill('SIGKILL');
      return;
    }
  }
  throw new Error(output);
}

const push = (models) => prisma(models, 'db', 'push', '--accept-data-loss', '--skip-generate');

async function generate() {
  fs.symlinkSync(process.env.NODE_PATH, path.join(project, 'node_modules'));
  fs.writeFileSync(path.join(project, 'prisma.config.js'), CONFIG);
  await prisma(MODELS, 'generate');
  const { PrismaClient } = require(path.join(project, 'client'));
  db = new PrismaClient({ adapter: new PrismaPg({}) });
}

async function pushed() {
  await checkOrm({
    migrate: () => push(MODELS),
    rebuild: () => push('').then(() => push(MODELS)),
    insert: async (table, data) => (await db[table].createManyAndReturn({ data })).map((row) => row.id),
    find: (table, id) => db[table].findUnique({ where: { id } }),
  });
  check('a layout without its cast is drift',
    await tablesChangedBy(() => push(MODELS.replace('::idgen.snowflake_layout', ''))), ['posts']);
}

runConnected(
  generate, installInOwnSchema, pushed, () => db.$disconnect(), () => fs.rmSync(project, { recursive: true }));
