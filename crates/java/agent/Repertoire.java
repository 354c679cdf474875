package statewalk.agent;

import java.lang.reflect.Executable;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Stream;
import statewalk.agent.Call.Operation;
import statewalk.agent.Types.Concrete;

/** What a test may call: the class's operations, and those of the views and iterators it gives. */
final class Repertoire {
  private static final List<Class<?>> VIEWS =
      List.of(Collection.class, Iterator.class, Enumeration.class, Map.class, Map.Entry.class);

  /**
   * An operation with the values for each of its parameters.
   *
   * @param index its place among the creators, or among the methods of its receiver's type
   * @param isOwn it is an operation of the class under test
   * @param gives the type of its result
   */
  record Action(
      int index,
      Member member,
      String signature,
      boolean creates,
      boolean isOwn,
      boolean mayBlock,
      List<Slot> slots,
      Concrete gives) {}

  /** A parameter. An argument {@code needsCast} if it could mean another overload. */
  record Slot(Concrete type, List<Value> values, boolean needsCast) {}

  private final Catalog catalog;
  private final Types types;
  private final Concrete subject;
  private final Pools pools;
  private final List<Action> creators = new ArrayList<>();
  private final Map<Concrete, List<Action>> methods = new HashMap<>();

  Repertoire(Catalog catalog, Options options, Function<Value, OptionalLong> trial) {
    this.catalog = catalog;
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    Class<?> type = ClassFinder.find(options.subject(), loader, options);
    types = Types.seenFrom(Loader.isJdk(type) ? "" : type.getPackageName());
    subject = types.instantiate(type);
    pools = new Pools(subject, types, trial);
    for (String generator : options.generators()) {
      Members.staticMethods(ClassFinder.find(generator, loader, options)).stream()
          .filter(method -> method.getParameterCount() == 0 && method.getReturnType() != void.class)
          .filter(Method::trySetAccessible)
          .forEach(pools::addGenerator);
    }
    List<Member> makers = Members.creators(type);
    List<Method> all = Members.instanceMethods(type);
    List<Action> own = new ArrayList<>();
    for (Operation operation : catalog.calls().stream().map(Call::operation).distinct().toList()) {
      if (operation.creates()) {
        add(creators, operation.member(), makers, null);
      } else {
        add(own, operation.member(), all, subject);
      }
    }
    methods.put(subject, own);
  }

  Concrete subject() {
    return subject;
  }

  Types types() {
    return types;
  }

  List<Action> creators() {
    return creators;
  }

  String creation(Action creator, List<Value> arguments) {
    return pools.creation(creator.member(), subject, arguments);
  }

  /** Empty unless it is the class, a part of it or a view: others were not offered for calling. */
  List<Action> methodsOf(Concrete type) {
    List<Action> actions = methods.get(type);
    if (actions == null) {
      actions = new ArrayList<>();
      methods.put(type, actions);
      List<Method> all = isFollowed(type.raw()) ? Members.instanceMethods(type.raw()) : List.of();
      for (Method method : all) {
        if (method.getDeclaringClass() != Object.class
            && !method.getName().matches("stream|parallelStream|spliterator")
            && catalog.allows(method.getName(), Members.signature(method, Class::getSimpleName))
            && method.trySetAccessible()) {
          add(actions, method, all, type);
        }
      }
    }
    return actions;
  }

  private boolean isFollowed(Class<?> type) {
    boolean isPart = type.getNestHost() == subject.raw().getNestHost() && !type.isEnum();
    return ClassFinder.isPublic(type)
        && (isPart || VIEWS.stream().anyMatch(view -> view.isAssignableFrom(type)));
  }

  /** The receiver is null for a creator. */
  private void add(
      List<Action> actions, Member member, List<? extends Member> siblings, Concrete receiver) {
    Types context = receiver == null ? pools.contextOf(member, subject) : types.inside(receiver);
    Parameter[] parameters =
        member instanceof Executable executable ? executable.getParameters() : new Parameter[0];
    List<Slot> slots = new ArrayList<>();
    for (Parameter parameter : parameters) {
      Concrete type = context.resolve(parameter.getParameterizedType());
      List<Value> values = new ArrayList<>(pools.forParameter(parameter, context));
      if (values.isEmpty()) {
        return;
      }
      if (member.getName().equals("equals")) {
        values.addAll(pools.likeTheSubject());
      } else {
        values.addAll(Variety.beyond(values, type));
      }
      if (receiver == null && slots.isEmpty() && Members.isInner(subject.raw())) {
        values.remove(Value.NULL);
      }
      boolean isText = values.get(0).source().startsWith("\"");
      boolean hasRival =
          rivalTypes(member, siblings, slots.size())
              .anyMatch(rival -> rival != parameter.getType() && !(isText && rival.isPrimitive()));
      slots.add(new Slot(type, values, !parameter.getType().isPrimitive() && hasRival));
    }
    actions.add(
        new Action(
            actions.size(),
            member,
            Members.signature(member, Class::getSimpleName),
            receiver == null,
            receiver == null || receiver.equals(subject),
            member instanceof Executable executable
                && List.of(executable.getExceptionTypes()).contains(InterruptedException.class),
            slots,
            receiver == null
                ? subject
                : context.resolve(((Method) member).getGenericReturnType())));
  }

  /** What the overloads with as many parameters take in one place. */
  private static Stream<Class<?>> rivalTypes(
      Member member, List<? extends Member> siblings, int place) {
    int count = ((Executable) member).getParameterCount();
    return siblings.stream()
        .filter(other -> other instanceof Executable && other.getName().equals(member.getName()))
        .map(other -> ((Executable) other).getParameterTypes())
        .filter(taken -> taken.length == count)
        .map(taken -> taken[place]);
  }
}
