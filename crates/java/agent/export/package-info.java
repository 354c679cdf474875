/** Writes JUnit tests from the search's sequences, and validates them. Start at Exporter. */
package statewalk.agent.export;
