/** What can be called (ApiModel), and sequences of calls (Sequence) as data and as Java source. */
package statewalk.agent.model;
