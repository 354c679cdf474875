package statewalk.agent.diff;

import java.util.*;
import statewalk.agent.baseline.*;
import statewalk.agent.exec.*;
import statewalk.agent.loading.ChangedMethods;
import statewalk.agent.model.*;
import statewalk.agent.model.Sequence.Statement;
import statewalk.agent.search.Search;

/**
 * Gives the sequences to run on both builds, as the examples of a baseline are written. Besides the
 * corpus, these are many variations that run changed code, since a wrong formula takes no branch of
 * its own. The limits are guesses.
 */
public final class Sampler {
  private static final int MAX_TRIES = 20_000;
  private static final int MAX_VARIATIONS = 1500;
  private static final int MAX_OBSERVERS = 3;
  private static final int MAX_SIMPLER = 100;

  private final Runner runner;
  private final ApiModel api;
  private final Search search;
  private final Observers observers;
  private final Set<String> examples = new LinkedHashSet<>();
  private final Set<ChangedMethods.Method> ran = new HashSet<>();
  private final Set<Sequence> given = Collections.newSetFromMap(new IdentityHashMap<>());

  public Sampler(Runner runner, List<String> corpus) {
    this.runner = runner;
    api = runner.env.api();
    search = new Search(runner, corpus);
    observers = new Observers(runner);
  }

  /** More examples, in about this long. Also says which changed methods have run meanwhile. */
  public Map<String, ?> sample(long nanos) {
    long deadline = System.nanoTime() + nanos;
    examples.clear();
    ran.clear();
    List<Sequence> variations = vary(deadline - nanos / 2);
    List<Sequence> reached = search.corpus.sequences().stream().filter(given::add).toList();
    reached.forEach(this::addWithPrefixes);
    addObserved(reached, (System.nanoTime() + deadline) / 2);
    addObserved(variations, deadline);
    ranChangedCode();
    runner.env.restore();
    Map<String, Object> reply = new HashMap<>();
    reply.put("examples", examples);
    reply.put("ran", ran.stream().map(ChangedMethods.Method::describe).toList());
    reply.put("obstacle", search.obstacle());
    return reply;
  }

  /** The examples that are one step simpler than this sequence. */
  public static List<String> simplify(Runner runner, String source) {
    ApiModel api = runner.env.api();
    List<Sequence> simpler = new ArrayList<>();
    for (Sequence sequence : api.parseAll(List.of(source))) {
      // As each is refused, all that are offered derive from the sequence itself.
      Shrinker.shrink(runner, sequence, MAX_SIMPLER, candidate -> !simpler.add(candidate));
    }
    runner.env.restore();
    simpler.removeIf(sequence -> sequence.last().operation() == null || Misuse.isIn(sequence));
    return simpler.stream().map(sequence -> ExampleSelector.keyOf(sequence, api)).toList();
  }

  /** The changed methods that the sequence runs, but for static initialisers, which run once. */
  public static List<String> trace(Runner runner, String source) {
    List<Sequence> parsed = runner.env.api().parseAll(List.of(source));
    runner.env.instrumenter.takeChangedMethodsRun();
    parsed.forEach(runner::run);
    Set<ChangedMethods.Method> ran = runner.env.instrumenter.takeChangedMethodsRun();
    runner.env.restore();
    return ran.stream().filter(it -> !it.isInitialiser()).map(it -> it.name()).toList();
  }

  private List<Sequence> vary(long deadline) {
    List<Sequence> variations = new ArrayList<>();
    ranChangedCode();
    for (int tries = 0; tries < MAX_TRIES; tries++) {
      if (System.nanoTime() > deadline && search.hasTriedEach()) {
        break;
      }
      Execution execution = search.tryNext();
      if (ranChangedCode() && execution.counts()) {
        variations.add(execution.sequence());
      }
    }
    // The first tries are the plainest, and time may not allow for all.
    Collections.shuffle(variations, new Random(0));
    return variations.subList(0, Math.min(variations.size(), MAX_VARIATIONS));
  }

  private boolean ranChangedCode() {
    Set<ChangedMethods.Method> latest = runner.env.instrumenter.takeChangedMethodsRun();
    ran.addAll(latest);
    return !latest.isEmpty();
  }

  /** Adds each with the calls that show what its last one has changed. */
  private void addObserved(List<Sequence> sequences, long deadline) {
    for (int index = 0; index < sequences.size() && System.nanoTime() < deadline; index++) {
      if (addWithPrefixes(sequences.get(index))) {
        Sequence example = observers.withOutputs(sequences.get(index));
        for (Statement observer : observers.after(example, MAX_OBSERVERS)) {
          examples.add(ExampleSelector.keyOf(example.plus(observer), api));
        }
      }
    }
  }

  /**
   * Only the last call of an example is compared, so each call gets one. Returns whether the whole
   * sequence is one.
   */
  private boolean addWithPrefixes(Sequence sequence) {
    Execution execution = runner.begin();
    int added = 0;
    for (int size = 1; size <= sequence.size() && execution.hasReturned(); size++) {
      Sequence prefix = sequence.first(size);
      runner.perform(execution, prefix.last());
      if (ExampleSelector.isExample(prefix, execution, search.goals)) {
        examples.add(ExampleSelector.keyOf(prefix, api));
        added = size;
      }
    }
    return added > 0 && added == sequence.size();
  }
}
