// The faults that proxy.mjs plants in the apps with a login. A model chose them before any check was run, on pages
// that a plain run with seed 1 visits. A fault that is missed stays as it is.
// They share one server, so those that can leave a mark on an app's data come last.

/**
 * `request` matches "METHOD PATH". `edit` changes the text of the reply, and `status` replaces its 200.
 * With `isSwallowed` the app never gets the request, and the browser gets the app's last redirect for such a write.
 * @typedef {{ request: RegExp, edit?: (text: string) => string, status?: number, isSwallowed?: boolean }} Tampering
 * @typedef {{ name: string, subject: string, effect: string } & Tampering} Fault
 */

/** @type {(subject: string, name: string, effect: string, tampering: Tampering) => Fault} */
const fault = (subject, name, effect, tampering) => ({ name: `${subject}-${name}`, subject, effect, ...tampering });

export const FAULTS = [
  fault("gitea", "count", "The Issues tab of the repository counts one too many.", {
    request: /^GET \/walker\/shop(\/|$)/,
    edit: (page) => page.replace(/(item" href="\/walker\/shop\/issues">(?:(?!<\/a>).)*small label">)(\d+)/s,
      (_, before, count) => before + (Number(count) + 1)),
  }),
  fault("gitea", "row", "The user's list of pull requests lacks its row.", {
    request: /^GET \/pulls$/,
    edit: (page) => page.replace(/(id="issue-list"[^>]*>)\s*<div class="flex-item">.*?\n\t\t<\/div>/s, "$1"),
  }),
  fault("gitea", "link", "The Users tab of Explore leads to the organizations.", {
    request: /^GET \/explore\//,
    edit: (page) => page.replace('item" href="/explore/users"', 'item" href="/explore/organizations"'),
  }),
  fault("gitea", "status", "The milestones look the same, and come with status 404.", {
    request: /^GET \/milestones$/,
    status: 404,
  }),
  fault("gitea", "save", "The repository's settings are said to be updated, and are not.", {
    request: /^POST \/walker\/shop\/settings$/,
    isSwallowed: true,
  }),

  fault("wagtail", "date", 'The list of users gives each last login as "Invalid Date".', {
    request: /^GET \/admin\/users\/(results\/)?$/,
    edit: (page) => page.replace(/(<time class="w-human-readable-date__date"[^>]*>)[^<]*/g, "$1Invalid Date"),
  }),
  fault("wagtail", "label", "The form for a new user shows a translation key in place of Email.", {
    request: /^(GET|POST) \/admin\/users\/new\/$/,
    edit: (page) => page.replace(/(id="id_email-label">\s*)Email/, "$1users.form.email"),
  }),
  fault("wagtail", "button", "The Add redirect button is missing.", {
    request: /^GET \/admin\/redirects\/$/,
    edit: (page) => page.replace(/<a href="\/admin\/redirects\/add\/" class="w-header-button.*?<\/a>/s, ""),
  }),
  fault("wagtail", "create", "A new user is said to be created, and is not.", {
    request: /^POST \/admin\/users\/new\/$/,
    isSwallowed: true,
  }),
  fault("wagtail", "delete", "A user is said to be deleted, and stays.", {
    request: /^POST \/admin\/users\/delete\/\d+\/$/,
    isSwallowed: true,
  }),

  fault("nodered", "palette", "The delay node is missing from the palette.", {
    request: /^GET \/nodes$/,
    edit: (nodes) => nodes.replace(/<!-- --- \[red-module:node-red\/delay\].*?(?=<!-- --- \[red-module:)/s, ""),
  }),
  fault("nodered", "notice", 'Restarting the flows gives the notice "undefined".', {
    request: /^GET \/locales\/editor$/,
    edit: (messages) => messages.replace("Successfully restarted flows", "undefined"),
  }),
  fault("nodered", "inject", "The inject button says that its node is not deployed.", {
    request: /^POST \/inject\//,
    status: 404,
  }),
  fault("nodered", "rename", "A flow keeps its old name after it is renamed.", {
    request: /^GET \/red\/red\.min\.js$/,
    edit: (script) => script.replace("e.changes.label=o.label,e.changed=!0,o.label=t", "e.changes.label=o.label,e.changed=!0"),
  }),
  fault("nodered", "name", "The debug node of the saved flow has lost its name.", {
    request: /^GET \/flows$/,
    edit: (flows) => flows.replace('"name":"Log"', '"name":""'),
  }),
];
