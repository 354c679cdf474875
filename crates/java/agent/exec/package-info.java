/**
 * Runs sequences, undoes their effects, and fingerprints states. Start at Runner and Environment.
 */
package statewalk.agent.exec;
