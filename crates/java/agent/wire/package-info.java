/** The channel to statewalk, and the messages that it carries. Start at Wire. */
package statewalk.agent.wire;
