/**
 * Compares two builds: what differs in their class files (Survey), and which sequences may show a
 * difference in what they do (Sampler).
 */
package statewalk.agent.diff;
