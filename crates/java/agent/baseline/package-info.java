/**
 * Chooses the sequences of a baseline (ExampleSelector), and records their outcomes
 * (BaselineExecutor).
 */
package statewalk.agent.baseline;
