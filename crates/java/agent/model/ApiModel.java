package statewalk.agent.model;

import java.lang.reflect.Executable;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.*;
import java.util.function.Function;
import java.util.regex.Pattern;
import statewalk.agent.loading.*;
import statewalk.agent.model.Types.Concrete;
import statewalk.agent.wire.*;

/**
 * The operations that a user can call: those of the class under test, of the objects that it
 * returns, and those that make its arguments.
 */
public final class ApiModel {
  public final Concrete subject;
  public final Types types;
  public final Parser parser;
  public final Pools pools;
  public final OwnCode ownCode;

  /** The methods of the classes that --generators names. */
  final List<Method> suppliers = new ArrayList<>();

  private final List<Pattern> skipped;
  private final Producers producers;
  private final Map<Concrete, List<Operation>> methods = new HashMap<>();
  private final Map<Concrete, List<Operation>> producing = new HashMap<>();

  public ApiModel(
      Class<?> type, Loader loader, Options options, Function<Value, OptionalLong> trial) {
    types = new Types(Loader.isJdk(type) ? "" : type.getPackageName());
    subject = types.instantiate(type);
    ownCode = new OwnCode(type);
    skipped = options.skipped().stream().map(ApiModel::glob).toList();
    parser = new Parser(types, loader);
    pools = new Pools(subject, types, parser, trial);
    producers = new Producers(this, new ClassIndex(loader, options, type));
    for (String generator : options.generators()) {
      suppliers.addAll(suppliersIn(ClassFinder.find(generator, loader, options)));
    }
    suppliers.forEach(pools::addGenerator);
  }

  /** Whether no pattern of --skip matches. */
  public boolean allows(String name, String signature) {
    return skipped.stream()
        .noneMatch(
            pattern -> pattern.matcher(name).matches() || pattern.matcher(signature).matches());
  }

  public boolean isSkipped(Value value) {
    return value instanceof Value.Invocation call
        && !allows(call.operation().name(), call.operation().signature);
  }

  public List<Map<String, String>> stepsOf(Sequence sequence) {
    return new Printer(types).steps(sequence, List.of());
  }

  /** On one line, as statewalk stores it. */
  public String sourceOf(Sequence sequence) {
    return String.join(" ", new Printer(types).print(sequence, List.of()));
  }

  /** Leaves out the sequences that are skipped, or no longer compile against the classes. */
  public List<Sequence> parseAll(List<String> sources) {
    List<Sequence> sequences = new ArrayList<>();
    for (String source : sources) {
      try {
        sequences.add(parser.sequence(source));
      } catch (Parser.Unreadable outdated) {
        // What it reached is searched for again.
      }
    }
    sequences.removeIf(sequence -> sequence.has(this::isSkipped));
    return sequences;
  }

  /**
   * Whether faults in objects of this class are reported by this run, and not by a run of that
   * class.
   */
  public boolean isResponsibleFor(Class<?> type) {
    return subject.raw().isAssignableFrom(type)
        || ownCode.includes(type.getName())
        || !(Loader.isJdk(type) || ClassFinder.isPublic(type));
  }

  /** Its constructors, constants and static methods. A program's {@code main} is none of them. */
  public List<Operation> entryPoints() {
    Class<?> type = subject.raw();
    if (!ClassFinder.isPublic(type)) {
      return List.of();
    }
    List<Member> creators = Members.creators(type);
    List<Operation> all = new ArrayList<>();
    creators.forEach(creator -> all.add(pools.creator(creator, subject)));
    for (Method method : Members.staticMethods(type)) {
      boolean isOwn = ownCode.includes(method.getDeclaringClass().getName());
      if (isOwn && !creators.contains(method) && !method.getName().equals("main")) {
        try {
          all.add(Operation.spelledOut(method, Concrete.of(type), types));
        } catch (TypeNotPresentException optionalDependency) {
          // Then a user could not call it either.
        }
      }
    }
    all.removeIf(operation -> !isCallable(operation));
    return all;
  }

  /**
   * The instance methods, without those that do not test the user's code, such as Object's or
   * Throwable's.
   */
  public List<Operation> methodsOf(Concrete type) {
    return methods.computeIfAbsent(type, this::findMethods);
  }

  /** The operations that give a value of the type, wherever they are declared. */
  public List<Operation> producersOf(Concrete type) {
    return producing.computeIfAbsent(type, producers::find);
  }

  /** Whether --skip allows the operation, and a call of it can be written in Java. */
  boolean isCallable(Operation operation) {
    return allows(operation.name(), operation.signature)
        && operation.parameters.stream().allMatch(Concrete::isDenotable)
        && operation.typeArguments.stream().allMatch(Concrete::isDenotable)
        && (!(operation.member instanceof Executable)
            || Overloads.of(operation, operation.owner, types).means(operation));
  }

  public void requireAnythingToCall() {
    Class<?> type = subject.raw();
    if (!ClassFinder.isPublic(type)) {
      throw new UnusableException(
          type.getName() + " is not public. Walk a class that is, or supply one with --generators");
    } else if (!entryPoints().isEmpty() || !producersOf(subject).isEmpty() || hasCodeToStub()) {
      return;
    }
    String cause =
        type.isInterface()
            ? "is an interface that nothing public implements"
            : Modifier.isAbstract(type.getModifiers())
                ? "is abstract, and nothing public extends it"
                : "has no constructor or static method that may be called, and no class gives one";
    throw UnusableException.outOfReach(
        type.getName() + " " + cause + ". Supply one with --generators");
  }

  private boolean hasCodeToStub() {
    return Stub.canImplement(subject.raw())
        && methodsOf(subject).stream()
            .anyMatch(own -> !Modifier.isAbstract(own.member.getModifiers()));
  }

  private List<Operation> findMethods(Concrete type) {
    List<Operation> found = new ArrayList<>();
    if (!ClassFinder.isPublic(type.raw()) || type.raw().isArray()) {
      return found;
    }
    try {
      for (Method method : Members.instanceMethods(type.raw())) {
        Class<?> owner = method.getDeclaringClass();
        boolean isBasic =
            Loader.isJdk(owner)
                && !owner.isInterface()
                && !owner.getName().matches("java\\.(util|io)\\..*");
        boolean isOwn = owner == subject.raw();
        if (isOwn || !(isBasic || method.getName().equals("parallelStream"))) {
          found.add(Operation.spelledOut(method, type, types));
        }
      }
    } catch (LinkageError | TypeNotPresentException optionalDependency) {
      // Then a user could not call them either.
    }
    found.removeIf(operation -> !isCallable(operation));
    return found;
  }

  private static List<Method> suppliersIn(Class<?> generator) {
    List<Method> methods =
        Members.staticMethods(generator).stream()
            .filter(method -> method.getParameterCount() == 0)
            .filter(method -> method.getReturnType() != void.class && method.trySetAccessible())
            .toList();
    if (methods.isEmpty()) {
      throw new UnusableException(
          "the generators class "
              + generator.getName()
              + " has no public static method that takes nothing and returns a value. Add one");
    }
    return methods;
  }

  private static Pattern glob(String pattern) {
    String loose =
        Pattern.quote(pattern.replace(" ", "")).replace("*", "\\E.*\\Q").replace(",", ",\\E ?\\Q");
    return Pattern.compile(loose);
  }
}
