// Shorthand for apps and activities that show one screen.

import { column, label } from "../system/widgets.mjs";

/** @import { Activity, App, Phone, Screen } from "../system/phone.mjs" */
/** @import { Widget } from "../system/widgets.mjs" */

/**
 * @param {string} name Its heading too.
 * @param {(phone: Phone) => Widget[]} [widgets]
 * @param {(phone: Phone) => Partial<Screen>} [more]
 * @returns {Activity}
 */
export const page = (name, widgets, more) => (phone) => () => ({ name, content: column(label(name), ...(widgets?.(phone) ?? [])), ...more?.(phone) });

/**
 * @param {string} name The last part of its package.
 * @param {Activity} main
 * @param {Record<string, Activity>} [others]
 * @returns {App}
 */
export const app = (name, main, others) => ({ package: `com.example.${name}`, activities: { ".MainActivity": main, ...others } });
