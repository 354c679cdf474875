// The screens of Android itself, in the form of each API level.

import { button, column, label, row } from "./widgets.mjs";

/** @import { App, Screen } from "./phone.mjs" */

/**
 * @param {number} api
 * @param {string} permission
 * @param {(isGranted: boolean) => void} answer
 * @returns {Screen & {component: string}}
 */
export function permissionDialog(api, permission, answer) {
  const owner = api < 29 ? "packageinstaller" : "permissioncontroller";
  const activity = `com.android.${api < 30 ? "packageinstaller" : owner}.permission.ui.GrantPermissionsActivity`;
  /** @param {string} name */
  const id = (name) => ({ id: `com.android.${owner}:id/permission_${name}` });
  const deny = button(api < 31 ? "Deny" : "Don’t allow", () => answer(false), id("deny_button"));
  const choices =
    api < 30
      ? row(deny, button("Allow", () => answer(true), id("allow_button")))
      : column(
          button("While using the app", () => answer(true), id("allow_foreground_only_button")),
          button("Only this time", () => answer(true), id("allow_one_time_button")),
          deny,
        );
  return {
    name: "permission",
    // Builds with Google's apps have their own twin, whose widgets keep the plain package's ids.
    component: `${api % 2 ? "com.google.android" : "com.android"}.${owner}/${activity}`,
    content: column(label(`Allow the app to use the ${permission}?`, id("message")), choices),
    onBack: () => api >= 30 && answer(false),
  };
}

/**
 * @param {number} api
 * @param {string} process
 * @param {() => void} close
 * @returns {Screen}
 */
export function crashDialog(api, process, close) {
  const content =
    api < 24
      ? column(label("Unfortunately, the app has stopped.", { id: "android:id/message" }), button("OK", close, { id: "android:id/button1" }))
      : column(label("The app keeps stopping", { id: "android:id/alertTitle" }), button("Close app", close, { id: "android:id/aerr_close" }));
  return { name: "crash dialog", window: `Application Error: ${process}`, content, onBack: () => api >= 24 && close() };
}

/**
 * @param {number} api
 * @param {string} process
 * @param {() => void} close
 * @param {() => void} wait
 * @returns {Screen}
 */
export function notRespondingDialog(api, process, close, wait) {
  const choices =
    api < 24
      ? [button("Wait", wait, { id: "android:id/button2" }), button("OK", close, { id: "android:id/button1" })]
      : [button("Close app", close, { id: "android:id/aerr_close" }), button("Wait", wait, { id: "android:id/aerr_wait" })];
  const content = column(label("The app isn't responding", { id: "android:id/alertTitle" }), ...choices);
  return { name: "ANR dialog", window: `Application Not Responding: ${process}`, content, onBack() {} };
}

/** @type {(api: number) => Screen} */
export const lockScreen = (api) => ({
  name: "lock screen",
  window: api < 30 ? "StatusBar" : "NotificationShade",
  content: column(label("Swipe up to open")),
  onBack() {},
});

/** @type {(name: string, ...buttons: string[]) => import("./phone.mjs").Activity} */
const inert = (name, ...buttons) => () => () => ({ name, content: column(label(name), ...buttons.map((text) => button(text, () => {}))) });

/** @type {App} */
export const launcher = { package: "com.android.launcher3", activities: { ".Launcher": inert("launcher", "Phone", "Browser") } };

/** @type {App} */
export const dialer = {
  package: "com.android.dialer",
  activities: { "com.android.incallui.InCallActivity": inert("incoming call", "Answer", "Decline") },
};

/** @type {App} */
export const browser = {
  package: "com.android.browser",
  activities: { ".BrowserActivity": inert("browser", "Buy now") },
  links: { "https:": ".BrowserActivity" },
};
