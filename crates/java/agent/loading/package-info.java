/**
 * Finds and loads the user's classes, with a repeatable clock and with branch counters. Start at
 * Loader.
 */
package statewalk.agent.loading;
