/**
 * Decides what is a bug. An exception passes ExceptionOracle (was it deliberate?), CallerBlame (did
 * an argument cause it?) and Preconditions (a failure or a warning?). Objects pass ContractChecker.
 * Start at Triage.
 */
package statewalk.agent.oracle;
