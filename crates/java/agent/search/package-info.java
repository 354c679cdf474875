/** The coverage-guided search, which plans its own sequences. Start at Search. */
package statewalk.agent.search;
