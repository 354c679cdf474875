package statewalk.agent.search;

import java.lang.reflect.Modifier;
import java.util.*;
import statewalk.agent.exec.*;
import statewalk.agent.exec.Execution.Ending;
import statewalk.agent.loading.Branches;
import statewalk.agent.model.*;
import statewalk.agent.oracle.Triage;
import statewalk.agent.wire.*;

/** The coverage-guided search: it mutates the sequences that have reached a goal, to reach more. */
public final class Search {
  /**
   * The search ends after this many tries without progress, plus more for each operation and open
   * branch.
   */
  private static final int PATIENCE = 8000;

  private static final int PATIENCE_PER_OPERATION = 150;
  private static final int PATIENCE_PER_OPEN_BRANCH = 2500;
  private static final int MAX_PATIENCE = 400_000;

  /** Each operation is called this often before anything is varied. */
  private static final int FIRST_ROUNDS = 6;

  /** How much longer a round may take, so that no class of a package is left half tried. */
  private static final long GRACE_NANOS = 2_000_000_000L;

  private static final int TRIES_PER_CHECK_OF_CONTRACTS = 24;

  public final Corpus corpus;
  public final Goals goals;
  private final Runner runner;
  private final ApiModel api;
  private final Mutator mutator;
  private final Triage triage;
  private final Random random;
  private final boolean isResumed;
  private final boolean hasMethods;
  private long tries;
  private long calls;
  private long triesAtLastProgress;
  private long patience = PATIENCE;
  private boolean hasObject;
  private boolean hasTestedAny;
  private String refusal = "what it needs could not be made";

  /** The corpus as statewalk has it. */
  private Set<String> reportedCorpus = new HashSet<>();

  private Map<Sequence, String> texts = new IdentityHashMap<>();

  /** Resumes from the {@code known} sequences. The same ones always lead to the same tries. */
  public Search(Runner runner, List<String> known) {
    this.runner = runner;
    api = runner.env.api();
    random = new Random(known.hashCode());
    triage = new Triage(runner);
    goals = new Goals(runner, triage::seemsValid);
    corpus = new Corpus(goals, random);
    mutator = new Mutator(runner.env, random);
    reportedCorpus.addAll(known);
    isResumed = !known.isEmpty();
    hasMethods = mutator.operations.stream().anyMatch(Printer::isCall);
    api.parseAll(known).forEach(this::play);
  }

  /** Searches until the time or the calls are used up, or there is something to report. */
  public Map<String, ?> proceed(long nanos, long maxCalls) {
    long deadline = System.nanoTime() + nanos;
    long triesBefore = tries;
    long callsBefore = calls;
    boolean isSpent = false;
    while (!isSpent
        && !isSaturated()
        && !triage.hasSuspects()
        && System.nanoTime() < deadline + (hasCalledEach() ? 0 : GRACE_NANOS)) {
      Sequence sequence = next();
      isSpent = calls - callsBefore + sequence.size() > maxCalls;
      if (!isSpent) {
        attempt(sequence, true);
      }
    }
    runner.env.restore();
    Map<String, Object> report = new HashMap<>(changesToCorpus());
    report.putAll(Map.of("sequences", tries - triesBefore, "calls", calls - callsBefore));
    report.putAll(
        Map.of("branches", Branches.ownBranches().count(), "covered", goals.countOwnBranches()));
    report.putAll(Map.of("is_saturated", isSaturated(), "is_spent", isSpent));
    report.put("suspects", triage.takeSuspects());
    report.put("obstacle", obstacle());
    return report;
  }

  /** One more try, which may add to the corpus, but in which no faults are looked for. */
  public Execution tryNext() {
    return attempt(next(), false);
  }

  /** Whether each operation has had its turns since this search began. */
  public boolean hasTriedEach() {
    return tries >= 2L * mutator.operations.size();
  }

  /** Runs the sequence for the corpus, and notes the objects that it makes. */
  private Execution play(Sequence sequence) {
    Execution execution = goals.play(sequence, corpus);
    for (int index = 0; index < execution.countReturned(); index++) {
      Object result = execution.results.get(index);
      Operation operation = sequence.get(index).operation();
      hasObject |= api.subject.raw().isInstance(result);
      if (operation != null && !goals.isForeignReceiver(result)) {
        mutator.generator.givingOwnObjects.add(operation.member);
      }
    }
    return execution;
  }

  private boolean hasCalledEach() {
    return isResumed || hasTriedEach();
  }

  private boolean isSaturated() {
    if (tries - triesAtLastProgress >= patience) {
      patience = PATIENCE + (long) PATIENCE_PER_OPERATION * mutator.operations.size();
      patience += (long) PATIENCE_PER_OPEN_BRANCH * corpus.openBranches();
      // Try longer before giving up on a class that is still untested.
      patience *= obstacle() == null ? 1 : 10;
      patience = Math.min(MAX_PATIENCE, Math.max(patience, triesAtLastProgress));
    }
    return tries - triesAtLastProgress >= patience;
  }

  private Sequence next() {
    Sequence sequence = generate();
    return Mutator.isTooLong(sequence) ? mutator.fresh() : sequence;
  }

  private Sequence generate() {
    int choice = random.nextInt(100);
    if (corpus.isEmpty()
        || choice < 12
        || tries < (long) FIRST_ROUNDS * mutator.operations.size()) {
      return mutator.fresh();
    }
    Corpus.Entry entry = corpus.choose();
    if (choice < 20 && entry.hasReturned) {
      // With several objects, the laws between them can be checked.
      Sequence donor = choice < 14 ? entry.sequence : corpus.any().sequence;
      return choice < 16
          ? entry.sequence.then(mutator.vary(donor, true, null)).then(donor)
          : Mutator.splice(entry.sequence, donor);
    }
    return mutator.vary(entry.sequence, entry.hasReturned, entry.approach);
  }

  private Execution attempt(Sequence wanted, boolean seeksFaults) {
    Sequence sequence = runner.isTooCostly(wanted) ? Sequence.EMPTY : wanted;
    tries++;
    long progress = corpus.progress();
    long started = System.nanoTime();
    Execution execution = play(sequence);
    long nanos = System.nanoTime() - started;
    calls += execution.statements.size();
    if (execution.statements.isEmpty()) {
      return execution;
    }
    Operation last = execution.last().operation();
    hasTestedAny |=
        (execution.hasReturned() || execution.ending == Ending.THREW)
            && !UnusableException.isMissingClass(execution.thrown)
            && (Printer.isCall(last) ? goals.isAboutTheClass(execution) : !hasMethods);
    boolean isNew = corpus.progress() > progress;
    if (isNew) {
      triesAtLastProgress = tries;
      runner.env.checkAllStaticsNext();
      execution.results.forEach(mutator.primitives::learn);
    }
    if (isNew || tries % TRIES_PER_CHECK_OF_CONTRACTS == 1) {
      int returned = execution.countReturned();
      execution.statements.subList(0, returned).forEach(mutator.generator::learnFrom);
    }
    if (!execution.hasReturned()) {
      noteRefusal(execution);
    }
    if (seeksFaults && !execution.hasReturned()) {
      triage.consider(execution);
    } else if (seeksFaults && (isNew || tries % TRIES_PER_CHECK_OF_CONTRACTS == 0)) {
      triage.checkContracts(execution);
    }
    runner.noteTime(sequence, nanos);
    return execution;
  }

  private void noteRefusal(Execution execution) {
    if (!(hasObject && hasTestedAny) && !execution.sequence().has(Value::isNull)) {
      String what = execution.last().signature();
      boolean isAboutIt =
          hasObject
              || !needsObject()
              || (execution.ending != Ending.UNPREPARED
                  && execution.last().variable().type().is(api.subject.raw()));
      refusal =
          !isAboutIt
              ? refusal
              : execution.ending == Ending.VOID || execution.thrown == null
                  ? what + " was refused or given up"
                  : what + " threw " + Fault.textOf(execution.thrown);
    }
  }

  private boolean needsObject() {
    return mutator.operations.stream()
        .anyMatch(own -> own.hasReceiver() && !Modifier.isAbstract(own.member.getModifiers()));
  }

  /** Why the class has not really been tested, or null. */
  public String obstacle() {
    if (!hasCalledEach()) {
      return "the run ended before each of its methods had been called";
    } else if (needsObject() && !hasObject) {
      return "no object of it could be made: " + refusal;
    }
    return hasTestedAny ? null : "none of its methods could be run: " + refusal;
  }

  private Map<String, ?> changesToCorpus() {
    Map<Sequence, String> current = new IdentityHashMap<>();
    for (Sequence sequence : corpus.sequences()) {
      String known = texts.get(sequence);
      current.put(sequence, known == null ? api.sourceOf(sequence) : known);
    }
    Set<String> now = new HashSet<>(current.values());
    List<String> added = now.stream().filter(text -> !reportedCorpus.contains(text)).toList();
    List<String> dropped = reportedCorpus.stream().filter(text -> !now.contains(text)).toList();
    texts = current;
    reportedCorpus = now;
    return Map.of("added", added, "dropped", dropped);
  }
}
