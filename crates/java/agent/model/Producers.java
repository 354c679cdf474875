package statewalk.agent.model;

import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.stream.Stream;
import statewalk.agent.loading.*;
import statewalk.agent.model.Types.Concrete;

/** Finds the ways to get an object: its own creators, its subtypes', builders and factories. */
final class Producers {
  private static final int MAX_PER_TYPE = 200;
  private static final int MAX_INSTANTIATIONS = 64;

  /** For the JDK's interfaces that {@link Containers} has nothing for. */
  private static final List<Class<?>> JDK_IMPLEMENTATIONS =
      List.of(ConcurrentHashMap.class, ConcurrentSkipListMap.class, LinkedBlockingDeque.class);

  private final ApiModel api;
  private final ClassIndex index;

  Producers(ApiModel api, ClassIndex index) {
    this.api = api;
    this.index = index;
  }

  List<Operation> find(Concrete type) {
    Class<?> raw = type.raw();
    List<Operation> found = new ArrayList<>();
    if (!ClassFinder.isPublic(raw)) {
      return found;
    } else if (Loader.isJdk(raw) && raw != api.subject.raw()) {
      // The JDK's other objects could open sockets or start threads.
      Stream.concat(Stream.of(raw), JDK_IMPLEMENTATIONS.stream())
          .filter(
              kind ->
                  raw.isAssignableFrom(kind) && (kind.isEnum() || Containers.isCollection(kind)))
          .forEach(kind -> addFrom(kind, type, false, found));
      return found;
    }
    addFrom(raw, type, false, found);
    boolean hasConstructor = found.stream().anyMatch(own -> own.member instanceof Constructor<?>);
    if (!hasConstructor && !raw.isEnum()) {
      Set<Class<?>> others = new LinkedHashSet<>(index.subtypesOf(raw));
      others.addAll(index.suppliersOf(raw));
      others.remove(raw);
      // An instance method is worth its receiver only if it is a builder's, or the only way.
      for (Class<?> other : others) {
        addFrom(other, type, other.getName().contains("Builder"), found);
      }
      for (Class<?> other : found.isEmpty() ? others : Set.<Class<?>>of()) {
        addFrom(other, type, !raw.isAssignableFrom(other), found);
      }
    }
    return found;
  }

  private void addFrom(
      Class<?> owner, Concrete wanted, boolean withMethods, List<Operation> found) {
    try {
      Set<Member> members = new LinkedHashSet<>(Members.creators(owner));
      members.addAll(owner.isEnum() ? List.of() : Members.staticMethods(owner));
      members.addAll(withMethods ? Members.instanceMethods(owner) : List.of());
      members.addAll(Members.constants(owner));
      for (Member member : members) {
        Class<?> result =
            member instanceof Method method
                ? method.getReturnType()
                : member instanceof Field field ? field.getType() : owner;
        if (wanted.raw().isAssignableFrom(result) && found.size() < MAX_PER_TYPE) {
          instantiations(member, owner, wanted)
              .filter(own -> api.types.isAssignable(own.result, wanted) && api.isCallable(own))
              .findFirst()
              .ifPresent(found::add);
        }
      }
    } catch (LinkageError | TypeNotPresentException optionalDependency) {
      // Then a user could not call them either.
    }
  }

  /** The member, with each choice of its variables among the arguments of the wanted type. */
  private Stream<Operation> instantiations(Member member, Class<?> owner, Concrete wanted) {
    Types types = api.types;
    boolean isStatic = Modifier.isStatic(member.getModifiers());
    TypeVariable<?>[] variables =
        !isStatic
            ? owner.getTypeParameters()
            : member instanceof Method method ? method.getTypeParameters() : new TypeVariable<?>[0];
    List<List<Concrete>> choices = new ArrayList<>();
    for (TypeVariable<?> variable : variables) {
      choices.add(
          Stream.concat(wanted.arguments().stream(), Stream.of(types.resolve(variable)))
              .distinct()
              .toList());
    }
    return Tuples.product(choices, Integer.MAX_VALUE, MAX_INSTANTIATIONS).stream()
        .filter(chosen -> types.allows(variables, chosen))
        .map(
            chosen ->
                isStatic
                    ? new Operation(member, Concrete.of(owner), chosen, types)
                    : Operation.spelledOut(member, new Concrete(owner, chosen), types));
  }
}
