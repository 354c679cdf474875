// The everyday jobs of each app, and how its own data shows that they were done.

import { readJson, run } from "../runner/index.mjs";
import { countInFlows, examplesIn } from "./flows.mjs";

/**
 * A job is done once its count is higher than in the fresh data.
 * @typedef {Record<string, number>} Counts
 * @typedef {(data: string, installed: string) => Promise<() => Promise<Counts>>} Judge It is given the folders of the fresh data and of the app.
 */

const QUERY = `import json, sqlite3, sys
database = sqlite3.connect(f"file:{sys.argv[1]}?mode=ro", uri=True)
print(json.dumps({job: database.execute("SELECT " + sql).fetchone()[0] for job, sql in json.loads(sys.argv[2]).items()}))`;

/** @param {string} file @param {Record<string, string>} jobs An SQL expression for each count. @returns {Judge} */
const inSqlite = (file, jobs) => async (data) => {
  // A version manager's python3 is a shell script, which would cost more than the query.
  const python = (await run(["python3", "-c", "import sys; print(sys.executable)"], { capture: true })).printed.trim();
  return async () => JSON.parse((await run([python, "-IS", "-c", QUERY, `${data}/${file}`, JSON.stringify(jobs)], { capture: true })).printed);
};

/** The counter of ids also remembers the rows that were deleted again. @param {string} table */
const lastId = (table) => `(SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = '${table}')`;
/** @param {string} from What follows FROM. */
const rows = (from) => `(SELECT count(*) FROM ${from})`;

// The numbers are Gitea's CommentType and ActionType.
const gitea = inSqlite("gitea.db", {
  "new issue": `${lastId("issue")} - ${lastId("pull_request")}`,
  comment: rows("comment WHERE type IN (0, 21, 22) AND content != ''"),
  // A new repository may come with a set of labels.
  label: `${lastId("issue_label")} + ${rows(`label LEFT JOIN repository ON repository.id = repo_id
    WHERE label.created_unix > coalesce(repository.created_unix, 0) + 1 AND label.id > 7`)}`,
  milestone: lastId("milestone"),
  release: rows("release WHERE NOT is_tag"),
  project: lastId("project"),
  repository: lastId("repository"),
  // Only an organisation has teams, and it starts with one.
  organisation: lastId("team"),
  // A new repository, a new branch, a merge and a rebase push commits too. "Add hi.txt" is the recipe's.
  commit: rows(`action, json_each(iif(json_valid(content), content, '{}'), '$.Commits') WHERE op_type = 5
    AND rtrim(json_extract(value, '$.Message'), char(10)) NOT IN ('Initial commit', 'Add hi.txt')
    AND json_extract(value, '$.Message') NOT GLOB 'Merge *'
    AND json_extract(value, '$.Sha1') NOT IN (SELECT merged_commit_id FROM pull_request WHERE has_merged)`),
  merge: rows("pull_request WHERE has_merged"),
  close: rows("comment WHERE type = 2"),
  star: lastId("star"),
});

const wagtail = inSqlite("db.sqlite3", {
  "new page": lastId("wagtailcore_page"),
  publish: rows("wagtailcore_pagelogentry WHERE action = 'wagtail.publish'"),
  "add a block": rows("wagtailcore_revision WHERE json_array_length(json_extract(content, '$.body')) > 0"),
  "new image": lastId("wagtailimages_image"),
  document: lastId("wagtaildocs_document"),
  user: lastId("auth_user"),
  group: lastId("auth_group"),
  collection: lastId("wagtailcore_collection"),
  // Wagtail adds a redirect by itself when a page is moved or gets another slug.
  redirect: rows("wagtailredirects_redirect WHERE NOT automatically_created"),
});

/** Node-RED replaces this file in one step at each deploy. @type {Judge} */
async function nodered(data, installed) {
  const [seeded, examples] = [readJson(`${data}/flows.json`), examplesIn(`${installed}/node_modules/@node-red/nodes/examples`)];
  return async () => countInFlows(readJson(`${data}/flows.json`) ?? seeded, seeded, examples);
}

// Roundup retires rows, and deletes none. Status 8 is "resolved".
const roundup = inSqlite("tracker/db/db", {
  "new issue": rows("_issue"),
  comment: rows("issue__journal WHERE action = 'set' AND params LIKE '%messages%+%'"),
  attachment: rows("issue_files"),
  assign: rows("_issue WHERE _assignedto IS NOT NULL"),
  resolve: rows("_issue WHERE _status = 8"),
  "new keyword": rows("_keyword"),
  "apply a keyword": rows("issue_keyword"),
  "saved search": rows("_query"),
  user: rows("_user"),
});

/** The seeded rows that differ from their copies, which movies.py makes. @param {string} table @param {string[]} columns */
const edited = (table, columns) => rows(`${table} AS now JOIN seeded_${table} AS seeded USING (id)
  WHERE ${columns.map((column) => `now.${column} IS NOT seeded.${column}`).join(" OR ")}`);

// The columns are those that saving an untouched form leaves as they are.
const piccolo = inSqlite("movies.sqlite", {
  "new movie": lastId("movie"),
  "new director": lastId("director"),
  "new studio": rows("studio WHERE pk NOT IN (SELECT pk FROM seeded_studio)"),
  "new ticket": lastId("ticket"),
  "edited movie": edited("movie", ["name", "rating", "director", "oscar_nominations", "won_oscar", "release_date", "barcode", "genre", "studio"]),
  "edited director": edited("director", ["name", "gender"]),
  picture: `${rows("director WHERE photo != ''")} + ${rows("movie WHERE poster != '' OR screenshots != '[]'")}`,
  delete: [["movie", "id"], ["director", "id"], ["studio", "pk"], ["ticket", "id"]]
    .map(([table, key]) => rows(`seeded_${table} WHERE ${key} NOT IN (SELECT ${key} FROM ${table})`)).join(" + "),
});

/** @type {Record<string, Judge>} */
export const JUDGES = { gitea, wagtail, nodered, roundup, piccolo };
