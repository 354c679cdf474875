/**
 * Keeps the class under test from writing files, starting programs and using the network. Start at
 * Sandbox.
 */
package statewalk.agent.sandbox;
