/** Reads and rewrites class files, for which JDK 17 has no API. Start at ClassFile. */
package statewalk.agent.bytecode;
