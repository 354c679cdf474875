/** Runs the sequences of the exhaustive walk, which statewalk plans. Start at Prober. */
package statewalk.agent.walk;
