package statewalk.agent.model;

import java.lang.reflect.*;
import java.nio.file.Path;
import java.util.*;
import javax.lang.model.SourceVersion;
import statewalk.agent.loading.*;
import statewalk.agent.model.Sequence.Statement;
import statewalk.agent.model.Types.Concrete;
import statewalk.agent.model.Value.Element;
import statewalk.agent.model.Value.Invocation;
import statewalk.agent.model.Value.Items;
import statewalk.agent.model.Value.Variable;

/** Writes values and statements as Java that compiles, and that calls the very same members. */
public final class Printer {
  /** The names that lambdas and laws use, and the first parts of packages' names. */
  private static final Set<String> RESERVED =
      Set.of("x y it each count copy bytes before java javax org com net io".split(" "));

  private final Types types;

  /** It leaves out what only the compiler needs, which comes and goes with overloads. */
  private final boolean isBare;

  private final Map<Integer, String> names = new HashMap<>();

  public Printer(Types types) {
    this(types, false);
  }

  private Printer(Types types, boolean isBare) {
    this.types = types;
    this.isBare = isBare;
  }

  public static Printer bare(Types types) {
    return new Printer(types, true);
  }

  /** A result gets a name if it is used later, or is one of the {@code kept}. */
  List<String> print(Sequence sequence, Collection<Variable> kept) {
    List<String> lines = new ArrayList<>();
    for (Statement statement : sequence.statements) {
      Variable variable = statement.variable();
      boolean isNamed =
          kept.contains(variable) || sequence.uses(variable) || !isCall(statement.operation());
      lines.add(isNamed ? declare(statement) : print(statement.value()) + ";");
    }
    return lines;
  }

  /** The steps of a finding: each statement, with the signature of its operation. */
  public List<Map<String, String>> steps(Sequence sequence, Collection<Variable> kept) {
    List<Map<String, String>> steps = new ArrayList<>();
    for (String label : print(sequence, kept)) {
      steps.add(Map.of("signature", sequence.get(steps.size()).signature(), "label", label));
    }
    return steps;
  }

  /** Whether it is a method. The operation may be null. */
  public static boolean isCall(Operation operation) {
    return operation != null && operation.member instanceof Method;
  }

  public String declare(Statement statement) {
    Value value = statement.value();
    Concrete type = statement.variable().type();
    String source = print(value);
    names.put(statement.variable().id(), freeName(type.raw()));
    boolean isInferred = !(value instanceof Stub) && type.equals(value.type());
    String name = print(statement.variable());
    return (isInferred ? "var" : types.name(type)) + " " + name + " = " + source + ";";
  }

  public String print(Value value) {
    if (value instanceof Variable variable) {
      return names.get(variable.id());
    } else if (value instanceof Invocation call) {
      return ofInvocation(call);
    } else if (value instanceof Items items) {
      return ofItems(items, false);
    } else if (value instanceof Element element) {
      return print(element.array()) + "[" + element.index() + "]";
    } else if (value instanceof Stub stub) {
      return stub.isLambda() ? ofLambda(stub) : ofAnonymous(stub);
    }
    return value.constant() instanceof Class<?> type
        ? types.name(type) + ".class"
        : value.isNull() ? "null" : Literals.source(value.constant());
  }

  /** What follows the receiver, such as {@code push(1)}. */
  public String ofMethod(Invocation call) {
    Operation operation = call.operation();
    return types.angled(operation.typeArguments) + operation.name() + listed(argumentsOf(call));
  }

  private String ofInvocation(Invocation call) {
    Operation operation = call.operation();
    Concrete owner = operation.owner;
    if (operation.member instanceof Constructor<?>) {
      List<String> arguments = argumentsOf(call);
      if (!Members.isInner(owner.raw())) {
        return "new " + types.name(owner) + listed(arguments);
      }
      // Reflection takes the outer object as a first argument, and Java does not.
      String inner = owner.raw().getSimpleName() + types.angled(owner.arguments());
      return "(" + arguments.remove(0) + ").new " + inner + listed(arguments);
    }
    Class<?> declarer = operation.member.getDeclaringClass();
    String target =
        call.receiver() instanceof Items items
            ? ofItems(items, true)
            : call.receiver() != null
                ? ofOperand(call.receiver())
                : types.name(ClassFinder.isPublic(declarer) ? declarer : owner.raw());
    return target + "." + (operation.member instanceof Field ? operation.name() : ofMethod(call));
  }

  private String ofOperand(Value receiver) {
    return receiver instanceof Stub ? "(" + typed(receiver) + ")" : print(receiver);
  }

  private List<String> argumentsOf(Invocation call) {
    Operation operation = call.operation();
    List<Value> arguments = call.arguments();
    List<Concrete> casts = isBare || arguments.isEmpty() ? null : castsFor(call);
    List<String> sources = new ArrayList<>();
    for (int index = 0; index < arguments.size(); index++) {
      Value argument = arguments.get(index);
      Concrete parameter = (casts == null ? operation.parameters : casts).get(index);
      var declared = operation.declaredParameters()[index];
      boolean isExact = Overloads.typeOf(argument) == parameter.raw();
      // A bare null would be taken for one of the variable arguments.
      if ((casts != null && !isExact) || (argument.isNull() && declared.isVarArgs() && !isBare)) {
        boolean isItsOwn = argument instanceof Stub && argument.type().raw() == parameter.raw();
        sources.add(cast(parameter, isItsOwn ? print(argument) : typed(argument)));
      } else {
        boolean isInferred = declared.getParameterizedType() instanceof TypeVariable;
        sources.add(isInferred ? typed(argument) : within(parameter, argument));
      }
    }
    // The one use of variable arguments that is written as such.
    sources.removeIf(source -> operation.owner.raw() == Path.class && source.endsWith("[] {}"));
    return sources;
  }

  /** The types that the arguments must have for the call to mean its member, unless they do. */
  private List<Concrete> castsFor(Invocation call) {
    Operation operation = call.operation();
    Executable member = (Executable) operation.member;
    Concrete owner = call.receiver() == null ? operation.owner : call.receiver().type();
    Overloads overloads = Overloads.of(operation, owner, types);
    if (overloads.means(
        member, call.arguments().stream().<Class<?>>map(Overloads::typeOf).toList())) {
      return null;
    }
    return overloads.means(operation)
        ? operation.parameters
        : overloads.parametersOf(member).stream().map(Concrete::of).toList();
  }

  private String ofItems(Items items, boolean isReceiver) {
    Concrete element = items.type().argument(0);
    List<Value> parts = items.parts();
    if (!items.type().raw().isArray()) {
      // A lone array would be taken for the elements, and a receiver has no type to infer from.
      boolean isSpelledOut = !isBare && (isReceiver || element.raw().isArray());
      String arguments = isSpelledOut ? types.angled(List.of(element)) : "";
      return "java.util.List."
          + arguments
          + "of"
          + listed(parts.stream().map(this::typed).toList());
    }
    String start = "new " + types.name(element.raw());
    boolean isBlank =
        parts.stream().allMatch(part -> Byte.valueOf((byte) 0).equals(part.constant()));
    if (element.raw() == byte.class && isBlank && !parts.isEmpty()) {
      return start + "[" + parts.size() + "]";
    }
    List<String> sources = parts.stream().map(this::typed).toList();
    return start + "[] {" + String.join(", ", sources) + "}";
  }

  private String ofLambda(Stub lambda) {
    Method method = Stub.openMethods(lambda.type().raw()).get(0);
    List<String> parameters = new ArrayList<>();
    for (int index = 0; index < method.getParameterCount(); index++) {
      boolean compares = lambda.type().raw() == Comparator.class;
      parameters.add(compares ? "xy".substring(index, index + 1) : "x" + index);
    }
    Value answer = lambda.answerOf(method);
    // A lambda within a lambda may not use the same names.
    String body = answer == null ? "{}" : typed(answer);
    return listed(parameters) + " -> " + (isBare ? body : renamedWithin(body));
  }

  private static String renamedWithin(String body) {
    return body.replaceAll("\\b(x\\d*|y)(_*)(?=(, \\w+)*\\) ->)", "$1$2_");
  }

  private String ofAnonymous(Stub stub) {
    Types context = types.inside(stub.type());
    StringJoiner source = new StringJoiner(" ", "new " + types.name(stub.type()) + "() { ", " }");
    for (Method method : Stub.openMethods(stub.type().raw())) {
      List<String> parameters = new ArrayList<>();
      for (var type : method.getGenericParameterTypes()) {
        parameters.add(types.name(context.erase(type)) + " p" + parameters.size());
      }
      Value answer = stub.answerOf(method);
      String result = types.name(context.erase(method.getGenericReturnType()));
      String body = answer == null ? " {}" : " { return " + typed(answer) + "; }";
      source.add("public " + result + " " + method.getName() + listed(parameters) + body);
    }
    return source.toString();
  }

  /** For a place that may not say which interface a lambda is of. */
  private String typed(Value value) {
    return within(null, value);
  }

  private String within(Concrete context, Value value) {
    boolean isUnclear =
        value instanceof Stub stub
            && stub.isLambda()
            && (context == null || context.raw() != value.type().raw());
    return isUnclear && !isBare ? cast(value.type(), print(value)) : print(value);
  }

  private String cast(Concrete type, String source) {
    return "(" + types.name(type) + ") " + (source.startsWith("-") ? "(" + source + ")" : source);
  }

  private static String listed(List<String> sources) {
    return "(" + String.join(", ", sources) + ")";
  }

  /** {@code lruMap} for the first LRUMap, {@code other} for the second, and then numbers. */
  private String freeName(Class<?> type) {
    String simple = type.getSimpleName();
    int capitals = (int) simple.chars().takeWhile(Character::isUpperCase).count();
    int head = capitals > 1 && capitals < simple.length() ? capitals - 1 : capitals;
    String stem = simple.substring(0, head).toLowerCase(Locale.ROOT) + simple.substring(head);
    if (type.isArray() || type.isPrimitive() || type == String.class) {
      stem = type.isArray() ? "array" : type.isPrimitive() ? "value" : "text";
    } else if (stem.equals(simple)
        || !SourceVersion.isName(stem)
        || RESERVED.contains(stem)
        || stem.equals(types.homePackage().split("\\.")[0])) {
      stem = "subject";
    }
    String name = names.containsValue(stem) && !Loader.isJdk(type) ? "other" : stem;
    for (int number = 2; names.containsValue(name); number++) {
      name = stem + number;
    }
    return name;
  }
}
